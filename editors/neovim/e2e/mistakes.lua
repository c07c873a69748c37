local user = require("user")
local step, equal = user.step, user.equal

step("a missing server gets one message, however many files are opened", function()
  vim.lsp.config("assay", { cmd = { "no-such-assay", "serve" } })
  vim.cmd.edit("pricing.py")
  vim.cmd.edit("other.py")
  equal(#user.messages, 1)
  user.await_message("cannot find the program no-such-assay")
end)

step("commands and the health check give the same remedy", function()
  vim.cmd("Assay gate")
  user.await_message(":help assay-install")
  user.contains(user.doctor("no-such-assay"), "ERROR")
  equal(require("assay").status(), "")
end)

step("the help that it names opens", function()
  vim.cmd.help("assay-install")
  user.contains(vim.api.nvim_get_current_line(), "*assay-install*")
end)

step("a wrong word is named", function()
  vim.cmd("Assay gaet")
  user.await_message("there is no :Assay gaet. Use one of cancel, coverage,")
  vim.cmd("Assay coverage off")
  user.await_message('does not take "off"')
end)

step("each subcommand completes and has help", function()
  equal(vim.fn.getcompletion("Assay g", "cmdline"), { "gate", "generate" })
  equal(vim.fn.getcompletion("Assay coverage h", "cmdline"), { "hide" })
  local names = vim.fn.getcompletion("Assay ", "cmdline")
  equal(names, vim.split("cancel coverage discard doctor drop gate generate keep loop regression report run", " "))
  for _, name in ipairs(names) do
    vim.cmd.help(":Assay-" .. name)
    user.contains(vim.api.nvim_get_current_line(), ":Assay " .. name)
  end
end)
