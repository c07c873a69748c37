local capabilities = {
  experimental = { assayCoverage = true, assayViews = true },
  workspace = { codeLens = { refreshSupport = true } },
}

--- Sends a code action's or a lens's command the same way as :Assay does.
---@param command lsp.Command
---@param context lsp.HandlerContext
local function perform(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  require("assay.actions").perform(client, command.command, (command.arguments or {})[1])
end

local commands = {}
for _, name in pairs(require("assay.protocol").commands) do
  commands[name] = perform
end

---@type vim.lsp.Config
return {
  cmd = { require("assay.server").default_program(), "serve" },
  filetypes = { "go", "python", "typescript", "typescriptreact", "javascript", "javascriptreact" },
  root_dir = require("assay.server").root_dir,
  capabilities = capabilities,
  commands = commands,
  handlers = {
    ["workspace/applyEdit"] = require("assay.edits").apply_and_write,
    ["window/showDocument"] = require("assay.edits").show_beside,
    ["window/showMessage"] = require("assay.server").show_message,
    ["assay/status"] = require("assay.status").on_change,
    ["assay/report"] = require("assay.report").on_report,
    ["workspace/codeLens/refresh"] = require("assay.lenses").on_refresh,
    ["assay/coverageChanged"] = require("assay.coverage").on_change,
  },
}
