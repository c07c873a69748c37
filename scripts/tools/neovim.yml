# The globals that selene should expect in Neovim's Lua.
base: lua51
globals:
  vim:
    any: true
