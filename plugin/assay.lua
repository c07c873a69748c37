-- Neovim's plugin managers install a repository's root. This hands over to the
-- plugin, which is in editors/neovim.
local root = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h")
vim.opt.runtimepath:append(root .. "/editors/neovim")
dofile(root .. "/editors/neovim/plugin/assay.lua")
