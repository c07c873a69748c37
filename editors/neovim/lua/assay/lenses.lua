--- Neovim shows no code lens unless asked. 0.12 then keeps them fresh; 0.11 does not.
local M = {}

local automatic = vim.lsp.codelens.enable ~= nil

---@return boolean
local function wanted()
  return vim.g.assay_lenses ~= false and vim.g.assay_lenses ~= 0
end

---@param buf integer
function M.attach(buf)
  if not wanted() then
    return
  elseif automatic then
    vim.lsp.codelens.enable(true, { bufnr = buf })
    return
  end
  local function refresh()
    vim.lsp.codelens.refresh({ bufnr = buf })
  end
  vim.api.nvim_create_autocmd({ "BufEnter", "InsertLeave", "TextChanged" }, {
    group = vim.api.nvim_create_augroup("assay.lenses." .. buf, {}),
    buffer = buf,
    callback = refresh,
  })
  refresh()
end

---@type lsp.Handler
function M.on_refresh(err, params, context)
  if automatic then
    return vim.lsp.handlers[context.method](err, params, context)
  end
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  for buf in pairs(wanted() and client.attached_buffers or {}) do
    -- Not codelens.refresh, which drops a call while an older one is unanswered.
    local document = { textDocument = vim.lsp.util.make_text_document_params(buf) }
    client:request("textDocument/codeLens", document, vim.lsp.codelens.on_codelens, buf)
  end
  return vim.NIL
end

return M
