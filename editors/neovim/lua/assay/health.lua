--- :checkhealth assay, which shows `assay doctor` for each open project.
local M = {}

---@param check { name: string, status: string, value: string, reason?: string, remedy?: string }
local function report(check)
  local text = ("%s: %s%s"):format(check.name, check.value, check.reason and " (" .. check.reason .. ")" or "")
  if check.status == "ok" then
    vim.health.ok(text)
  else
    vim.health[check.status == "missing" and "error" or "warn"](text, check.remedy or {})
  end
end

---@param program string
---@param root string
local function examine(program, root)
  local settings = (vim.lsp.config.assay.settings or {}).assay or {}
  local argv = { program, "doctor", "--json", "--framework=" .. (settings.framework or "") }
  local result = vim.system(argv, { cwd = root, text = true }):wait(60000)
  local readable, diagnosis = pcall(vim.json.decode, result.stdout)
  if not readable then
    vim.health.start(root)
    return vim.health.error(result.stderr ~= "" and vim.trim(result.stderr) or "assay doctor gave no answer")
  end
  for _, project in ipairs(diagnosis.projects) do
    vim.health.start(("%s (%s)"):format(vim.fs.normalize(vim.fs.joinpath(root, project.root)), project.language))
    vim.iter(project.checks):each(report)
  end
  report(diagnosis.confinement)
end

function M.check()
  vim.health.start("server")
  local program, remedy = require("assay.server").program()
  if not program then
    return vim.health.error(remedy)
  end
  vim.health.ok(("%s at %s"):format(vim.trim(vim.system({ program, "version" }):wait(60000).stdout), program))
  local clients = vim.lsp.get_clients({ name = "assay" })
  if #clients == 0 then
    vim.health.info("It is not running. It starts with the first Go, Python, TypeScript or JavaScript file.")
    examine(program, vim.fn.getcwd())
  end
  for _, client in ipairs(clients) do
    examine(program, client.root_dir)
  end
end

return M
