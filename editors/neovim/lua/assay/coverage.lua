--- Coverage signs. They appear after :Assay coverage, and follow the server's data.
local M = {}

local namespace = vim.api.nvim_create_namespace("assay.coverage")
local shown = false

-- The shapes differ too, for those who cannot tell the colours apart.
local signs = {
  covered = { text = "▎", group = "AssayCovered", link = "DiagnosticOk" },
  uncovered = { text = "✗", group = "AssayUncovered", link = "DiagnosticError" },
}

for _, sign in pairs(signs) do
  vim.api.nvim_set_hl(0, sign.group, { link = sign.link, default = true })
end

---@param buf integer
---@param file? assay.LineCoverage
local function place(buf, file)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  for kind, sign in pairs(signs) do
    for _, line in ipairs(shown and file and file[kind] or {}) do
      if line <= vim.api.nvim_buf_line_count(buf) then
        -- Below the priority of diagnostics, which say more.
        local mark = { sign_text = sign.text, sign_hl_group = sign.group, priority = 5, invalidate = true }
        vim.api.nvim_buf_set_extmark(buf, namespace, line - 1, 0, mark)
      end
    end
  end
end

---@param client vim.lsp.Client
---@param buf integer
function M.draw(client, buf)
  if not shown then
    return place(buf)
  end
  client:request(require("assay.protocol").coverage, { uri = vim.uri_from_bufnr(buf) }, function(err, result)
    if not err and vim.api.nvim_buf_is_loaded(buf) then
      place(buf, result.files[1])
    end
  end, buf)
end

local group = vim.api.nvim_create_augroup("assay.coverage", {})
-- The server says nothing of an edit that the editor has made itself.
vim.api.nvim_create_autocmd({ "TextChanged", "InsertLeave" }, {
  group = group,
  callback = function(event)
    for _, client in ipairs(shown and vim.lsp.get_clients({ name = "assay", bufnr = event.buf }) or {}) do
      M.draw(client, event.buf)
    end
  end,
})

function M.on_change()
  for _, client in ipairs(vim.lsp.get_clients({ name = "assay" })) do
    for buf in pairs(client.attached_buffers) do
      M.draw(client, buf)
    end
  end
end

---@param show boolean
function M.show(show)
  shown = show
  M.on_change()
end

return M
