-- The daily path on a web application, in editors/testdata/flask.txtar.
local user = require("user")
local step, await, equal, contains, saved = user.step, user.await, user.equal, user.contains, user.saved

local source, tests = "shop/shipping.py", "tests/test_shipping.py"

local function go_to(file, text)
  vim.cmd("silent only | silent edit " .. file)
  await("the server has " .. file, function()
    return #vim.lsp.get_clients({ name = "assay", bufnr = 0 }) > 0
  end)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(text, "c") > 0, text .. " is not in " .. file)
  return vim.api.nvim_get_current_buf()
end

local function await_group(buf, line, kind, group)
  await(("line %d has %s"):format(line, group), function()
    return user.group_on(buf, line, kind) == group
  end)
end

local function await_status(text)
  await("the status is " .. text, function()
    return require("assay").status() == text
  end)
end

local function replace(old, new)
  vim.cmd(("silent %%s/%s/%s/ | silent write"):format(old, new))
end

step("a route's mark leads to tests, of which one is dropped and the rest are kept", function()
  local app = go_to("app.py", "def stock")
  user.await_marks(app, "untested-api", { 7 })
  user.take("Generate tests for stock")
  user.await_message("tests to tests/test_app.py")
  await_group(0, vim.fn.line("."), "line_hl_group", "AssayNewTest")
  assert(vim.fn.search("404") > 0, "no test expects 404")
  vim.cmd("Assay drop")
  user.await_message("Dropped")
  vim.cmd("Assay keep")
  user.await_message("Kept the new tests")
  await_group(0, 1, "line_hl_group", nil)
  equal({ saved("tests/test_app.py"):find("404"), saved("tests/test_app.py"):match("/stock/tea") }, { nil, "/stock/tea" })
  user.await_marks(app, "untested-api", {})
end)

step("a weak-test mark leads to a test and clears, and no formatter takes the undo", function()
  local before, buf = saved(tests), go_to(source, "total > 50")
  local formatter = vim.api.nvim_create_autocmd("BufWritePre", { command = "%s/^    /\\t/e" })
  user.take("Check the tests of shipping")
  user.await_marks(buf, "weak-test", { 2 })
  user.take("Add a test that catches this")
  user.await_message("New tests in " .. tests)
  user.await_marks(buf, "weak-test", {})
  contains(vim.api.nvim_get_current_line(), "def test_shipping")
  contains(saved(tests), "    assert shipping(50) == 4")
  vim.cmd("silent undo")
  equal(table.concat(vim.fn.getline(1, "$"), "\n"), before)
  user.await_marks(buf, "weak-test", { 2 })
  vim.api.nvim_del_autocmd(formatter)
  vim.cmd("silent redo | silent write")
end)

step("the signs move with an edit, and clear with the gap's mark", function()
  local buf = go_to(source, "bike")
  vim.cmd("Assay coverage")
  await_group(buf, 9, "sign_hl_group", "AssayUncovered")
  vim.api.nvim_buf_set_lines(buf, 0, 0, false, { "# In euros.", "" })
  vim.cmd("silent write")
  await_group(buf, 11, "sign_hl_group", "AssayUncovered")
  user.await_marks(buf, "coverage-gap", { 11 })
  user.take("Generate a test that covers this")
  user.await_marks(buf, "coverage-gap", {})
  await_group(buf, 11, "sign_hl_group", nil)
  equal(user.group_on(buf, 12, "sign_hl_group"), "AssayCovered")
  await_status("")
end)

step("a private function is refused by name", function()
  go_to(source, "def _abroad")
  vim.cmd("Assay generate")
  user.await_message("_abroad is not a public function")
end)

step("a refactor passes the gate, until the next edit", function()
  local commit = "git add -A && git -c user.name=test -c user.email=test@example.test commit -qm Tests"
  equal(vim.system({ "sh", "-c", commit }):wait().code, 0)
  go_to(source, "total > 50")
  replace("total > 50", "50 < total")
  vim.cmd("Assay gate")
  await_status("gate: passed")
  replace("return 4", "return 9")
  await_status("gate: out of date")
end)

step("generating on the broken function asks first", function()
  local before = saved(tests)
  vim.ui.select = function(items, options, choose)
    vim.notify(options.prompt)
    choose(items[2])
  end
  vim.fn.inputlist = function(lines)
    vim.notify(lines[1])
    return 2
  end
  vim.cmd("Assay generate shipping")
  await("it is answered", function()
    return table.concat(user.messages, "\n"):find("Is the change meant.*No test was written") ~= nil
  end)
  equal(saved(tests), before)
  go_to(source, "return 9")
  replace("return 9", "return 4")
end)

step("a folder's report leads to its suspected bug, and its tests can be discarded", function()
  vim.cmd("Assay generate shop/admin")
  user.await_message("Suspected bug")
  local written = vim.fn.expand("%:p")
  contains(saved(written), "first(")
  vim.cmd("Assay discard all")
  user.await_message("Discarded")
  equal(vim.uv.fs_stat(written), nil)
  vim.cmd("silent cfirst")
  contains(vim.api.nvim_get_current_line(), "names[0]")
end)
