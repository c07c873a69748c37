--- The :Assay command.
local M = {}

local actions = require("assay.actions")
local commands = require("assay.protocol").commands
local server = require("assay.server")

---@param work fun(client: vim.lsp.Client, argument: string)
---@return fun(argument: string)
local function with_client(work)
  return function(argument)
    local client = server.client()
    if client then
      work(client, argument)
    end
  end
end

---@param command string
---@return fun(argument: string)
local function in_buffer(command)
  return with_client(function(client, symbol)
    actions.perform_in_buffer(client, command, symbol)
  end)
end

--- A folder is told from a function's name by its slash.
---@param client vim.lsp.Client
---@param what string
local function generate(client, what)
  local path = vim.fs.abspath(vim.fs.normalize(what))
  if what == "--changed" then
    actions.perform(client, commands.generate, { changed = true })
  elseif (what == "." or what:find("/")) and vim.uv.fs_stat(path) then
    actions.perform(client, commands.generate, { uri = vim.uri_from_fname(vim.fs.normalize(path)) })
  else
    actions.perform_in_buffer(client, commands.generate, what)
  end
end

---@param answer string
---@return fun(argument: string)
local function review(answer)
  return with_client(function(client, word)
    if word == "all" then
      actions.perform(client, commands.review, { answer = answer })
    else
      actions.perform_in_buffer(client, commands.review, "", { answer = answer })
    end
  end)
end

local gate_flags = { ["--accept"] = "accept", ["--known-failures"] = "knownFailures", ["--refactor"] = "refactor" }

---@param client vim.lsp.Client
---@param words string Flags, and a branch or commit to compare with.
local function gate(client, words)
  local target = {}
  for word in words:gmatch("%S+") do
    if gate_flags[word] then
      target[gate_flags[word]] = true
    elseif vim.startswith(word, "-") and word ~= "--base" then
      return server.say((":Assay gate does not take %q. See :help :Assay-gate"):format(word), vim.log.levels.ERROR)
    else
      target.base = word
    end
  end
  actions.perform(client, commands.gate, target)
end

---@class assay.Subcommand
---@field run fun(argument: string)
---@field words? string[] What completion offers after the name.
---@field free? boolean Whether any other argument is allowed.

---@type table<string, assay.Subcommand>
local subcommands = {
  generate = { run = with_client(generate), words = { "%", "--changed", "." }, free = true },
  keep = { run = review("keep"), words = { "all" } },
  discard = { run = review("discard"), words = { "all" } },
  drop = { run = review("drop") },
  report = {
    run = with_client(function(client)
      actions.perform(client, commands.report)
    end),
  },
  regression = { run = in_buffer(commands.regression), free = true },
  run = { run = in_buffer(commands.run), words = { "%" }, free = true },
  coverage = {
    words = { "hide", "show" },
    run = with_client(function(client, word)
      if word == "" then
        actions.perform(client, commands.coverage)
      else
        require("assay.coverage").show(word == "show")
      end
    end),
  },
  gate = { run = with_client(gate), words = { "--accept", "--known-failures", "--refactor" }, free = true },
  loop = {
    free = true,
    run = with_client(function(client, goal)
      actions.perform(client, commands.loop, { goal = goal ~= "" and goal or nil })
    end),
  },
  doctor = {
    run = function()
      vim.cmd.checkhealth("assay")
    end,
  },
  cancel = { run = require("assay.running").cancel },
}

local names = vim.tbl_keys(subcommands)
table.sort(names)

---@param line string Everything after ":Assay".
function M.run(line)
  local name, argument = vim.trim(line):match("^(%S*)%s*(.*)$")
  local subcommand = subcommands[name]
  if not subcommand then
    server.say(("there is no :Assay %s. Use one of %s."):format(name, table.concat(names, ", ")), vim.log.levels.ERROR)
  elseif argument ~= "" and not subcommand.free and not vim.list_contains(subcommand.words or {}, argument) then
    server.say((":Assay %s does not take %q. See :help :Assay-%s"):format(name, argument, name), vim.log.levels.ERROR)
  else
    subcommand.run(argument)
  end
end

---@param lead string The word being completed.
---@param line string
---@return string[]
function M.complete(lead, line)
  local name = line:match("A%a*%s+(%S+)%s")
  local words = not name and names or subcommands[name] and subcommands[name].words or {}
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, words)
end

return M
