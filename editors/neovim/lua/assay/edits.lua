--- Receives the tests that the server writes.
local M = {}

--- Writes what an edit changed, because test runners read the disk. A buffer
--- that already had unsaved changes is left for the user to write.
---@param params lsp.ApplyWorkspaceEditParams
---@param context lsp.HandlerContext
---@return lsp.ApplyWorkspaceEditResult
function M.apply_and_write(_, params, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local uris = vim.tbl_keys(params.edit.changes or {})
  for _, change in ipairs(params.edit.documentChanges or {}) do
    if change.textDocument then
      table.insert(uris, change.textDocument.uri)
    end
  end
  local clean = vim.tbl_filter(function(buf)
    return not vim.bo[buf].modified
  end, vim.tbl_map(vim.uri_to_bufnr, uris))

  -- A formatter would change the user's own lines, and take the first undo.
  local ignored = vim.o.eventignore
  vim.opt.eventignore:append({ "BufWritePre", "BufWrite", "BufWritePost" })
  local applied, failure = pcall(function()
    vim.lsp.util.apply_workspace_edit(params.edit, client.offset_encoding)
    for _, buf in ipairs(clean) do
      vim.api.nvim_buf_call(buf, function()
        vim.cmd("silent update ++p")
      end)
    end
  end)
  vim.o.eventignore = ignored
  return { applied = applied, failureReason = failure }
end

--- Shows a test file where it is already visible, or else beside the source.
---@param params lsp.ShowDocumentParams
---@param context lsp.HandlerContext
---@return lsp.ShowDocumentResult
function M.show_beside(_, params, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local window = vim.fn.bufwinid(vim.uri_to_bufnr(params.uri))
  if window == -1 then
    vim.cmd(vim.api.nvim_win_get_width(0) >= 120 and "rightbelow vsplit" or "rightbelow split")
  else
    vim.api.nvim_set_current_win(window)
  end
  local location = { uri = params.uri, range = params.selection }
  local success = vim.lsp.util.show_document(location, client.offset_encoding, { focus = true })
  vim.fn.winrestview({ topline = math.max(vim.fn.line(".") - 4, 1) })
  return { success = success }
end

return M
