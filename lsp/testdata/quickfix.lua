-- Usage: nvim --clean --headless -n -l quickfix.lua ASSAY FILE SYMBOL [regression]
-- Waits for SYMBOL's mark, takes its quick fix, and waits for the mark to clear. With
-- "regression" it then changes the function, which is Python, and adds a regression test.
local assay, file, symbol = arg[1], arg[2], arg[3]

local function await(what, condition)
  assert(vim.wait(300000, condition, 10), "gave up waiting for " .. what)
end

local messages = {}
local config = {
  name = "assay",
  cmd = { assay, "serve" },
  root_dir = vim.fn.getcwd(),
  handlers = {
    ["window/showMessage"] = function(_, params)
      table.insert(messages, params.message)
    end,
  },
}
vim.api.nvim_create_autocmd("BufReadPost", {
  callback = function(event)
    vim.lsp.start(config, { bufnr = event.buf })
  end,
})
vim.cmd.edit(file)
local source = vim.api.nvim_get_current_buf()

await("the mark", function()
  return #vim.diagnostic.get(source) == 1
end)
local mark = vim.diagnostic.get(source)[1]
local marked = vim.api.nvim_buf_get_text(source, mark.lnum, mark.col, mark.end_lnum, mark.end_col, {})[1]
assert(mark.code == "untested-api" and marked == symbol, vim.inspect(mark))

vim.api.nvim_win_set_cursor(0, { mark.lnum + 1, mark.col })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title == "Generate tests for " .. symbol and action.kind == "quickfix"
  end,
})
await("the result", function()
  return #messages > 0
end)
assert(messages[1]:match("^Wrote"), messages[1])
await("the mark to clear", function()
  return #vim.diagnostic.get(source) == 0
end)

local shown = vim.api.nvim_buf_get_name(0)
assert(shown:match("test"), "the test file is not shown, but " .. shown)
local lines = vim.api.nvim_buf_get_lines(0, 0, -1, true)
assert(vim.deep_equal(vim.fn.readfile(shown), lines), "the file on disk differs from its buffer")
-- With a conflict this would wait for an answer, and write nothing.
vim.cmd("checktime | write")
assert(not vim.bo.modified, "the buffer could not be saved")

if arg[4] == "regression" then
  vim.api.nvim_set_current_buf(source)
  vim.api.nvim_buf_set_lines(source, 1, 1, true, { "    if n == 7777:", "        return 0" })
  vim.cmd.write()
  vim.api.nvim_win_set_cursor(0, { mark.lnum + 1, mark.col })
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == "Add regression test for " .. symbol
    end,
  })
  await("the regression test", function()
    return #messages > 1
  end)
  assert(messages[2]:match("^Wrote"), messages[2])
  assert(vim.fn.line("$") > #lines and vim.fn.getline("$") ~= "", "the test file did not grow cleanly")
  vim.cmd.write()
end

local client = vim.lsp.get_clients()[1]
client:stop()
await("the server to stop", function()
  return #vim.lsp.get_clients() == 0
end)
