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
  local function add(place, kind, text)
    local file = place.file ~= "" and vim.fs.joinpath(root, place.file) or nil
    table.insert(items, { filename = file, lnum = file and math.max(place.line, 1), type = kind, text = text })
  end
  for _, violation in ipairs(verdict.violations) do
    add(violation, "E", in_words(violation.reason) .. ": " .. violation.message)
  end
  for _, change in ipairs(verdict.expectations_changed) do
    local after = change.after ~= "" and change.after or "nothing"
    add(change, "W", ("changed expectation: %s -> %s"):format(change.before, after))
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
