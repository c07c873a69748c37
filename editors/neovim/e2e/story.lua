-- From an untested function to a passing gate, in editors/testdata/pytest.txtar.
local user = require("user")
local step, await, equal, contains = user.step, user.await, user.equal, user.contains

local tests = "tests/test_pricing.py"
vim.cmd.edit("pricing.py")
local source, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()

local function go_to(text)
  vim.api.nvim_set_current_win(window)
  assert(vim.fn.search(text, "cw") > 0, text .. " is not in the source")
end

local function saved(file)
  return vim.uv.fs_stat(file) and table.concat(vim.fn.readfile(file), "\n") or ""
end

--- Waits until the lines with a kind of mark are those given.
local function await_marks(code, lines)
  await(code .. " is on " .. vim.inspect(lines), function()
    local marked = {}
    for _, mark in ipairs(vim.diagnostic.get(source)) do
      marked[#marked + 1] = mark.code == code and mark.lnum + 1 or nil
    end
    table.sort(marked)
    return vim.deep_equal(marked, lines)
  end)
end

step("untested functions are marked", function()
  await_marks("untested-api", { 1, 9 })
end)

step("a command can be cancelled", function()
  vim.cmd("Assay generate with_tax")
  await("the status shows progress", function()
    return vim.startswith(require("assay").status(), "Generating tests")
  end)
  vim.cmd("Assay cancel")
  await("the server has answered", function()
    return vim.tbl_isempty(vim.lsp.get_clients({ name = "assay" })[1].requests)
  end)
  equal({ user.messages, saved(tests), require("assay").status() }, { { "assay: cancelled" }, "", "" })
end)

step("the quick fix writes tests to disk, and shows them beside the source", function()
  go_to("discount")
  vim.lsp.buf.code_action({ apply = true, context = { only = { "quickfix" } } })
  user.await_message("tests to " .. tests)
  contains(saved(tests), "discount(")
  equal({ vim.fn.expand("%:."), vim.bo.modified }, { tests, false })
  equal(vim.api.nvim_win_get_buf(window), source)
end)

step("the mark goes, and a lens counts the tests", function()
  await_marks("untested-api", { 9 })
  await("a lens counts tests", function()
    local lenses = vim.lsp.codelens.get(vim.fn.has("nvim-0.12") == 1 and { bufnr = source } or source)
    return vim.inspect(lenses):find('title = "[^"]*[1-9]%d* test') ~= nil
  end)
end)

step("unsaved work in the test file stays unsaved, and one undo takes the new tests out", function()
  local before = saved(tests)
  vim.api.nvim_buf_set_lines(0, 0, 0, false, { "# unsaved" })
  vim.bo.undolevels = vim.bo.undolevels -- Ends the undo step, as typing would.
  go_to("with_tax")
  vim.cmd("Assay generate")
  user.await_message(" to " .. tests)
  contains(table.concat(vim.fn.getline(1, "$"), "\n"), "with_tax(")
  equal({ saved(tests), #vim.api.nvim_list_wins() }, { before, 2 })
  vim.cmd("silent undo")
  equal(table.concat(vim.fn.getline(1, "$"), "\n"), "# unsaved\n" .. before)
  vim.cmd("silent edit!")
end)
