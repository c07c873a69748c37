--- Puts the report of the last run in the quickfix list.
local M = {}

local prefix = "assay: "

---@param report assay.Report
---@return vim.quickfix.entry[]
local function items_of(report)
  local items = {}
  for _, section in ipairs(report.sections) do
    for _, entry in ipairs(section.entries) do
      local parts = vim.tbl_filter(function(part)
        return part ~= ""
      end, { section.title, entry.label, (entry.text:gsub("\n", "; ")) })
      local file = entry.uri ~= "" and vim.uri_to_fname(entry.uri) or nil
      table.insert(items, { filename = file, lnum = file and math.max(entry.line, 1), text = table.concat(parts, ": ") })
    end
  end
  return items
end

--- Good news closes assay's own list, and leaves any other alone.
---@param report assay.Report
function M.on_report(_, report)
  local ours = vim.startswith(vim.fn.getqflist({ title = true }).title, prefix)
  local opens = report.reveal or report.attention
  if not (ours or opens) then
    return
  end
  local items = items_of(report)
  vim.fn.setqflist({}, ours and "r" or " ", { title = prefix .. report.title, items = items })
  local window = vim.api.nvim_get_current_win()
  vim.cmd(opens and #items > 0 and "botright copen " .. math.min(#items + 1, 10) or "cclose")
  if not report.reveal then
    pcall(vim.api.nvim_set_current_win, window)
  end
end

return M
