-- From an untested function to a passing gate, in editors/testdata/pytest.txtar.
local user = require("user")
local step, await, equal, contains, saved = user.step, user.await, user.equal, user.contains, user.saved

local tests = "tests/test_pricing.py"
vim.cmd.edit("pricing.py")
local source, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()

local function go_to(text)
  vim.api.nvim_set_current_win(window)
  assert(vim.fn.search(text, "cw") > 0, text .. " is not in the source")
end

local function await_marks(code, lines)
  user.await_marks(source, code, lines)
end

local function await_status(text)
  vim.api.nvim_set_current_win(window)
  await("the status is " .. text, function()
    return require("assay").status() == text
  end)
end

--- Stands a shell command in for the coding agent, with a judge that is always content.
local function use_agent(worker)
  local settings = { assay = { loop = { worker = worker, judge = [[echo '{"done": true, "reason": "GOAL_MET"}']] } } }
  vim.lsp.get_clients({ name = "assay" })[1]:notify("workspace/didChangeConfiguration", { settings = settings })
end

local function sign_on(line)
  return user.group_on(source, line, "sign_hl_group")
end

step("untested functions are marked", function()
  await_marks("untested-api", { 1, 9 })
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

step("a regression test is added from a call and its result", function()
  go_to("discount")
  user.answer({ "discount(...)", 'discount("GIFT5", 900)', "five hundred", "500" })
  vim.cmd("Assay regression")
  await("the test is saved", function()
    return saved(tests):find('discount("GIFT5", 900) == 500', 1, true) ~= nil
  end)
  await_status("")
end)

step("running the tests marks the one that fails", function()
  go_to("discount")
  user.messages = {}
  vim.cmd("Assay run")
  user.await_message("failed")
  await("the failing line is marked", function()
    return vim.iter(vim.diagnostic.get(vim.fn.bufnr(tests))):any(function(mark)
      return mark.code == "failing-test"
    end)
  end)
end)

step("the gate fails, and the quickfix list leads to the failing test", function()
  vim.cmd("Assay gate")
  await_status("gate: tests fail")
  vim.cmd("silent cfirst")
  equal(vim.fn.expand("%:."), tests)
  contains(vim.api.nvim_get_current_line(), "GIFT5")
  vim.api.nvim_win_set_buf(window, source)
end)

step("cancelling the loop ends its agent", function()
  use_agent("echo $$ >../agent; exec sleep 600")
  vim.cmd("Assay loop Wait")
  await("the agent runs", function()
    return saved("../agent") ~= ""
  end)
  contains(require("assay").status(), "loop")
  vim.cmd("Assay cancel")
  await("the agent is gone", function()
    return not vim.uv.kill(tonumber(saved("../agent")), 0)
  end)
  await_status("gate: tests fail")
end)

step("the loop's agent mends the bug, but writes no test of its own", function()
  local mend = [[sed 's/== "WELCOME"/in ("WELCOME", "GIFT5")/' pricing.py >../mended && cp ../mended pricing.py]]
  use_agent([[grep -qF 'Accept "GIFT5" | 100%' && ]] .. mend)
  vim.cmd([[Assay loop Accept "GIFT5" | 100%]])
  await_status("gate: no test changed")
  go_to("GIFT5")
end)

step("the gate passes on the whole change, and closes its list", function()
  vim.cmd("Assay gate")
  await_status("gate: passed")
  equal(vim.fn.getqflist({ winid = true }).winid, 0)
end)

step("coverage is shown as signs, which can be hidden", function()
  vim.cmd("Assay coverage")
  await("there are signs", function()
    return sign_on(3) ~= nil
  end)
  equal({ sign_on(3), sign_on(10) }, { "AssayCovered", "AssayUncovered" })
  vim.cmd("Assay coverage hide")
  equal(sign_on(3), nil)
end)

step("the doctor finds the project in order", function()
  local page = user.doctor("confinement")
  contains(page, "framework: pytest")
  assert(not page:find("ERROR"), page)
end)
