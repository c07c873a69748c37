local M = {}

--- Text for a status line: the work in progress, else the gate's last verdict, else "".
--- A percent sign is not escaped, which suits `%{...}`.
---@return string
function M.status()
  local client = vim.lsp.get_clients({ name = "assay", bufnr = 0 })[1]
  if not client then
    return ""
  end
  return require("assay.running").status(client) or require("assay.status").verdict(client)
end

return M
