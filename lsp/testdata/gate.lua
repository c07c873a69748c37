-- Usage: nvim --clean --headless -n -l gate.lua ASSAY FILE
-- Runs the gate on an untested change to FILE, then the loop, whose worker adds the test.
local assay, file = arg[1], arg[2]

local function await(what, condition)
  assert(vim.wait(300000, condition, 10), "gave up waiting for " .. what)
end

local messages = {}
vim.cmd.edit(file)
local client = vim.lsp.get_client_by_id(vim.lsp.start({
  name = "assay",
  cmd = { assay, "serve" },
  root_dir = vim.fn.getcwd(),
  handlers = {
    ["window/showMessage"] = function(_, params)
      table.insert(messages, params.message)
    end,
  },
}))
await("the server", function()
  return client.initialized
end)

local function execute(command, arguments, verdict)
  local reply = client:request_sync("workspace/executeCommand", { command = command, arguments = arguments }, 300000, 0)
  assert(reply and reply.result and reply.result.reason, vim.inspect(reply))
  await(verdict, function()
    return vim.startswith(messages[#messages] or "", verdict)
  end)
  return reply.result
end

local function violations()
  return vim.tbl_filter(function(mark)
    return mark.code == "gate-violation"
  end, vim.diagnostic.get(0))
end

assert(execute("assay.runGate", nil, "The gate failed: no test changed").done == false)
await("the mark", function()
  return #violations() > 0
end)
local function is_on_the_edit(mark)
  return mark.lnum == 1
end
assert(vim.iter(violations()):any(is_on_the_edit), vim.inspect(violations()))

local loop = {
  goal = "triple",
  worker = "sh worker.sh",
  judge = [[echo '{"done": true}']],
}
assert(execute("assay.runLoop", { loop }, "The gate passed").iters == 1)
await("the mark to clear", function()
  return #violations() == 0
end)
client:stop()
