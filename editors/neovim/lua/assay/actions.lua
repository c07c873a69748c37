--- What :Assay, the code actions and the lenses all do.
local M = {}

local commands = require("assay.protocol").commands
local running = require("assay.running")
local server = require("assay.server")

--- Asks until the server takes the answer, or the user backs out.
---@param client vim.lsp.Client
---@param input { prompt: string, default?: string }
---@param read fun(text: string): assay.Target, boolean The target with the answer, and whether it needs checking.
---@param go fun(target: assay.Target)
local function ask_checked(client, input, read, go)
  vim.ui.input(input, function(text)
    if not text then
      return
    end
    local target, needs_checking = read(vim.trim(text))
    if not needs_checking then
      return go(target)
    end
    running.start(client, commands.check_call, target, function(check)
      if check.problem == "" then
        return go(target)
      end
      server.say(check.problem, vim.log.levels.ERROR)
      ask_checked(client, { prompt = input.prompt, default = text }, read, go)
    end)
  end)
end

---@param client vim.lsp.Client
---@param target assay.Target
---@param go fun(target: assay.Target)
local function ask_for_outcome(client, target, go)
  if not target.call or target.call == "" then
    return go(target)
  end
  local prompt = ('What %s should return, or "raises NAME": '):format(target.call)
  ask_checked(client, { prompt = prompt }, function(outcome)
    local raises = outcome:match("^raises%s+(%S+)$") or outcome:match("^throws%s+(%S+)$")
    return vim.tbl_extend("force", target, { raises = raises, expect = not raises and outcome or nil }), not raises
  end, function(complete)
    return complete.expect ~= "" and go(complete)
  end)
end

--- Asks for the call that shows a bug, and for what it should do.
---@param client vim.lsp.Client
---@param target assay.Target
---@param go fun(target: assay.Target)
local function ask_for_regression(client, target, go)
  running.start(client, commands.check_call, target, function(check)
    if target.call and check.problem == "" then
      return ask_for_outcome(client, target, go)
    end
    local like = check.example ~= "" and ", such as " .. check.example or ""
    local prompt = ("Call of %s that shows the bug%s (empty pins what it does now): "):format(check.symbol, like)
    ask_checked(client, { prompt = prompt, default = target.call }, function(call)
      return vim.tbl_extend("force", target, { symbol = check.symbol, call = call }), call ~= ""
    end, function(called)
      ask_for_outcome(client, called, go)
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
    running.start(client, command, complete, function()
      if command == commands.loop then
        vim.cmd.checktime() -- Its agent edits files on disk.
      elseif command == commands.coverage then
        require("assay.coverage").show(true)
      end
    end)
  end
  if command == commands.regression and not (target.accept or target.expect or target.raises) then
    ask_for_regression(client, target, go)
  elseif command == commands.loop and not target.goal then
    ask_for_goal(target, go)
  else
    go(target)
  end
end

--- Runs a command on a symbol, on the file for "%", or for "" at the cursor.
---@param client vim.lsp.Client
---@param command string
---@param symbol string
---@param more? table Part of an assay.Target.
function M.perform_in_buffer(client, command, symbol, more)
  local buf = vim.api.nvim_get_current_buf()
  if not client.attached_buffers[buf] then
    return server.say("this needs a Go, Python, TypeScript or JavaScript file", vim.log.levels.ERROR)
  end
  local place = symbol == "" and { line = vim.fn.line(".") } or { symbol = symbol ~= "%" and symbol or nil }
  M.perform(client, command, vim.tbl_extend("error", { uri = vim.uri_from_bufnr(buf) }, place, more or {}))
end

return M
