--- Sends commands to the server, and tracks them so that they can be shown and cancelled.
local M = {}

---@class assay.Running
---@field client vim.lsp.Client
---@field token string
---@field request? integer
---@field cancelled? boolean
---@field title string
---@field percentage? integer

---@type assay.Running[]
local running = {}
local started = 0

vim.api.nvim_create_autocmd("LspProgress", {
  group = vim.api.nvim_create_augroup("assay.running", {}),
  callback = function(event)
    local step = event.data.params
    for _, work in ipairs(running) do
      if work.token == step.token then
        work.title, work.percentage = step.value.title or work.title, step.value.percentage
        if step.value.kind == "begin" then
          vim.api.nvim_echo({ { "assay: " .. work.title .. "... (:Assay cancel)" } }, false, {})
        end
        vim.cmd("redrawstatus!")
      end
    end
  end,
})

--- Calls `done` only on success. The server shows its own failures.
---@param client vim.lsp.Client
---@param command string
---@param target assay.Target
---@param done fun(result: table)
function M.start(client, command, target, done)
  started = started + 1
  local work = { client = client, token = "assay.nvim-" .. started, title = "Working" }
  local params = { command = command, arguments = { target }, workDoneToken = work.token }
  table.insert(running, work)
  work.request = select(
    2,
    client:request("workspace/executeCommand", params, function(err, result)
      running = vim.tbl_filter(function(other)
        return other ~= work
      end, running)
      if err and not work.cancelled then
        require("assay.server").say(err.message, vim.log.levels.ERROR)
      elseif not err and not (result and result.error) then
        done(result)
      end
      vim.cmd("redrawstatus!")
    end)
  )
end

function M.cancel()
  for _, work in ipairs(running) do
    work.cancelled = true
    if work.request then
      work.client:cancel_request(work.request)
    end
  end
  require("assay.server").say(#running > 0 and "cancelled" or "nothing is running")
  -- Neovim never calls the handler of a request that the server confirms as cancelled.
  running = {}
end

---@param client vim.lsp.Client
---@return string?
function M.status(client)
  for _, work in ipairs(running) do
    if work.client == client then
      return (work.percentage or 0) > 0 and ("%s %d%%"):format(work.title, work.percentage) or work.title
    end
  end
end

return M
