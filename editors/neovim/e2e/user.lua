--- What the scripts here share. editors/neovim_test.go runs them with `nvim -l`.
local M = { messages = {} }

--- Bounds one wait. It is only reached when something is broken.
local patience = tonumber(vim.env.E2E_PATIENCE_MS) or 300000

vim.notify = function(text)
  table.insert(M.messages, text)
end

function M.await(what, holds)
  assert(vim.wait(patience, holds, 20), "waited in vain until " .. what)
end

--- Waits for a message that contains text, and forgets the messages so far.
function M.await_message(text)
  M.await("a message says " .. text, function()
    return table.concat(M.messages, "\n"):find(text, 1, true) ~= nil
  end)
  M.messages = {}
end

function M.equal(got, want)
  assert(vim.deep_equal(got, want), ("got %s, want %s"):format(vim.inspect(got), vim.inspect(want)))
end

function M.contains(text, part)
  assert(text:find(part, 1, true), ("%q is not in:\n%s"):format(part, text))
end

function M.saved(file)
  return vim.uv.fs_stat(file) and table.concat(vim.fn.readfile(file), "\n") or ""
end

--- Waits until the lines of a buffer with a kind of mark are those given.
function M.await_marks(buf, code, lines)
  M.await(code .. " is on " .. vim.inspect(lines), function()
    local marked = {}
    for _, mark in ipairs(vim.diagnostic.get(buf)) do
      marked[#marked + 1] = mark.code == code and mark.lnum + 1 or nil
    end
    table.sort(marked)
    return vim.deep_equal(marked, lines)
  end)
end

--- Returns assay's highlight group of one kind on a line.
function M.group_on(buf, line, kind)
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buf, -1, 0, -1, { details = true })) do
    if mark[2] == line - 1 and vim.startswith(mark[4][kind] or "", "Assay") then
      return mark[4][kind]
    end
  end
end

--- Takes the code action at the cursor that has a title.
function M.take(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == title
    end,
  })
end

--- Queues the answers to the next prompts.
function M.answer(answers)
  vim.ui.input = function(_, confirm)
    confirm(table.remove(answers, 1))
  end
end

--- Runs :Assay doctor and returns its page.
function M.doctor(last_words)
  vim.cmd("Assay doctor")
  local page
  M.await("the report has " .. last_words, function()
    page = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
    return page:find(last_words, 1, true) ~= nil
  end)
  vim.cmd.bwipeout()
  return page
end

function M.step(name, work)
  io.write(name, "\n")
  local passed, failure = xpcall(work, debug.traceback)
  if not passed then
    local marks = vim.tbl_map(function(mark)
      return mark.message
    end, vim.diagnostic.get())
    error(("%s\nmessages: %s\nmarks: %s"):format(failure, vim.inspect(M.messages), vim.inspect(marks)), 0)
  end
end

return M
