--- Keeps the gate's last verdict for each project, and lists its violations.
local M = {}

local title = "assay gate"

---@type table<string, assay.Verdict>
local last = {}

---@param reason string
---@return string
local function in_words(reason)
  return (reason:lower():gsub("_", " "))
end

---@param root string
---@param verdict assay.Verdict
function M.record(root, verdict)
  last[root] = verdict
  local items = {}
  for _, violation in ipairs(verdict.violations) do
    local placed = violation.file ~= nil and violation.file ~= ""
    table.insert(items, {
      filename = placed and vim.fs.joinpath(root, violation.file) or nil,
      lnum = placed and math.max(violation.line or 1, 1) or nil,
      text = in_words(violation.reason) .. ": " .. violation.message,
      type = "E",
    })
  end
  -- A pass clears the gate's own list and leaves any other alone.
  local ours = vim.fn.getqflist({ title = true }).title == title
  if ours or #items > 0 then
    vim.fn.setqflist({}, ours and "r" or " ", { title = title, items = items })
    local window = vim.api.nvim_get_current_win()
    vim.cmd(#items > 0 and "botright copen " .. math.min(#items + 1, 10) or "cclose")
    pcall(vim.api.nvim_set_current_win, window)
  end
end

---@param root string
---@return string
function M.status(root)
  local verdict = last[root]
  if not verdict then
    return ""
  end
  return "gate: " .. (verdict.done and "passed" or in_words(verdict.reason))
end

return M
