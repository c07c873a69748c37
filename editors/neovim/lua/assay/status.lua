--- Shows the server's status: new tests are highlighted, and the gate's verdict is kept for a status line.
local M = {}

local namespace = vim.api.nvim_create_namespace("assay.review")
vim.api.nvim_set_hl(0, "AssayNewTest", { link = "DiffAdd", default = true })

---@type table<integer, assay.Status> By client.
local last = {}

---@param client vim.lsp.Client
---@param buf integer
function M.draw(client, buf)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  for _, review in ipairs(last[client.id] and last[client.id].reviews or {}) do
    for _, line in ipairs(vim.uri_to_fname(review.uri) == vim.api.nvim_buf_get_name(buf) and review.added or {}) do
      if line <= vim.api.nvim_buf_line_count(buf) then
        vim.api.nvim_buf_set_extmark(buf, namespace, line - 1, 0, { line_hl_group = "AssayNewTest" })
      end
    end
  end
end

---@param status assay.Status
---@param context lsp.HandlerContext
function M.on_change(_, status, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  last[client.id] = status
  for buf in pairs(client.attached_buffers) do
    M.draw(client, buf)
  end
  vim.cmd("redrawstatus!")
end

---@param client vim.lsp.Client
---@return string
function M.verdict(client)
  for _, verdict in ipairs(last[client.id] and last[client.id].verdicts or {}) do
    if vim.uri_to_fname(verdict.uri) == client.root_dir then
      return "gate: " .. (verdict.stale and "out of date" or verdict.words)
    end
  end
  return ""
end

return M
