if vim.g.loaded_assay then
  return
end
vim.g.loaded_assay = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("assay needs Neovim 0.11 or later", vim.log.levels.ERROR)
  return
end

vim.api.nvim_create_user_command("Assay", function(call)
  require("assay.command").run(call.args)
end, {
  nargs = "+",
  desc = "Generate and run tests, show coverage, or run the TDD gate",
  complete = function(lead, line)
    return require("assay.command").complete(lead, line)
  end,
})

local group = vim.api.nvim_create_augroup("assay", {})

if vim.g.assay_enable ~= false and vim.g.assay_enable ~= 0 then
  vim.lsp.enable("assay")
  vim.api.nvim_create_autocmd("FileType", {
    group = group,
    callback = function(event)
      require("assay.server").warn_if_missing(event.match)
    end,
  })
end

-- An autocommand, so that the user's own on_attach does not replace it.
vim.api.nvim_create_autocmd("LspAttach", {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "assay" then
      require("assay.lenses").attach(event.buf)
      require("assay.coverage").draw(client, event.buf)
      require("assay.status").draw(client, event.buf)
    end
  end,
})
