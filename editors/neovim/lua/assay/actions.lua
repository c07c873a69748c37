--- What :Assay, the code actions and the lenses all do.
local M = {}

local commands = require("assay.protocol").commands
local server = require("assay.server")

--- Asks for the call that shows a bug, and for what it should do.
---@param target assay.Target
---@param go fun(target: assay.Target)
local function ask_for_regression(target, go)
  local prompt = ("Call of %s that shows the bug (empty pins what it does now): "):format(target.symbol)
  vim.ui.input({ prompt = prompt }, function(call)
    if call == nil then
      return
    elseif vim.trim(call) == "" then
      return go(target)
    end
    vim.ui.input({ prompt = 'Expected result, or "raises NAME": ' }, function(outcome)
      if outcome and vim.trim(outcome) ~= "" then
        local raises = outcome:match("^%s*raises%s+(%S+)%s*$") or outcome:match("^%s*throws%s+(%S+)%s*$")
        go(vim.tbl_extend("force", target, { call = call, raises = raises, expect = not raises and outcome or nil }))
      end
    end)
  end)
end

---@param target assay.Target
---@param go fun(target: assay.Target)
local function ask_for_goal(target, go)
  vim.ui.input({ prompt = "What should the agent build, test first? " }, function(goal)
    if goal and vim.trim(goal) ~= "" then
      go(vim.tbl_extend("force", target, { goal = goal }))
    end
  end)
end

--- Runs a server command, first asking for whatever its target lacks.
---@param client vim.lsp.Client
---@param command string
---@param given? table Part of an assay.Target. Without a uri it is the project.
function M.perform(client, command, given)
  local target = vim.tbl_extend("keep", given or {}, { uri = vim.uri_from_fname(client.root_dir) })
  local function go(complete)
    require("assay.running").start(client, command, complete, function(result)
      if command == commands.gate or command == commands.loop then
        vim.cmd.checktime() -- The loop's agent edits files on disk.
        require("assay.verdict").record(client.root_dir, result)
      elseif command == commands.coverage then
        require("assay.coverage").show(true)
      end
    end)
  end
  if command == commands.regression and not target.symbol then
    server.say("put the cursor in a public function to add a regression test", vim.log.levels.ERROR)
  elseif command == commands.regression and not target.call then
    ask_for_regression(target, go)
  elseif command == commands.loop and not target.goal then
    ask_for_goal(target, go)
  else
    go(target)
  end
end

--- Runs a command on a symbol, on the file for "%", or for "" on what the
--- server's own code action names at the cursor.
---@param client vim.lsp.Client
---@param command string
---@param symbol string
function M.perform_in_buffer(client, command, symbol)
  local buf = vim.api.nvim_get_current_buf()
  local file = { uri = vim.uri_from_bufnr(buf) }
  if not client.attached_buffers[buf] then
    return server.say("this needs a Go, Python, TypeScript or JavaScript file", vim.log.levels.ERROR)
  elseif symbol ~= "" then
    return M.perform(client, command, { uri = file.uri, symbol = symbol ~= "%" and symbol or nil })
  end
  local params = vim.lsp.util.make_range_params(0, client.offset_encoding)
  params.context = { diagnostics = {} }
  client:request("textDocument/codeAction", params, function(_, offers)
    local offer = vim.iter(offers or {}):find(function(action)
      return action.command.command == command
    end)
    M.perform(client, command, offer and offer.command.arguments[1] or file)
  end, buf)
end

return M
