--- Finds the program, the project and the running client.
local M = {}

local manifests = { "assay.toml", "go.work", "go.mod", "pyproject.toml", "setup.py", "setup.cfg", "package.json" }

---@param text string
---@param level? integer
function M.say(text, level)
  vim.notify("assay: " .. text, level or vim.log.levels.INFO)
end

--- Neovim's own handler wraps each message in the server's name and the level.
---@param params lsp.ShowMessageParams
function M.show_message(_, params)
  M.say(params.message, ({ vim.log.levels.ERROR, vim.log.levels.WARN })[params.type])
end

--- Prefers a program that was built in the plugin's own checkout, as its version matches.
---@return string
function M.default_program()
  local checkout = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h:h:h")
  local built = checkout .. "/assay"
  return vim.fn.executable(built) == 1 and built or "assay"
end

--- Returns the configured program, or nil and what to do about it.
---@return string? program
---@return string? remedy
function M.program()
  local cmd = vim.lsp.config.assay.cmd
  local name = type(cmd) == "table" and cmd[1] or M.default_program()
  if vim.fn.executable(name) == 1 then
    return vim.fn.exepath(name)
  end
  return nil, ("cannot find the program %s. Put assay on PATH or set its path: see :help assay-install"):format(name)
end

--- The repository comes first, so that one server sees all of a monorepo.
---@param buf integer
---@return string
function M.root(buf)
  local file = vim.api.nvim_buf_get_name(buf)
  return vim.fs.root(buf, ".git") or vim.fs.root(buf, manifests) or (file ~= "" and vim.fs.dirname(file)) or "."
end

---@param buf integer
---@param start fun(root: string)
function M.root_dir(buf, start)
  -- Other plugins' buffers, such as a file's old version, have a URL for a name.
  if vim.api.nvim_buf_get_name(buf) ~= "" and vim.startswith(vim.uri_from_bufnr(buf), "file://") then
    start(M.root(buf))
  end
end

--- Says once that the program is missing, which Neovim would only log.
---@param filetype string
function M.warn_if_missing(filetype)
  local config = vim.lsp.config.assay
  if type(config.cmd) == "table" and vim.list_contains(config.filetypes or {}, filetype) then
    local _, remedy = M.program()
    if remedy then
      vim.notify_once("assay: " .. remedy, vim.log.levels.WARN)
    end
  end
end

--- Returns the current buffer's client or, from any other buffer, its project's.
--- If there is none it says why.
---@return vim.lsp.Client?
function M.client()
  local all = vim.lsp.get_clients({ name = "assay" })
  local root = vim.fn.fnamemodify(M.root(0), ":p:h")
  local client = vim.lsp.get_clients({ name = "assay", bufnr = 0 })[1]
    or vim.iter(all):find(function(candidate)
      return candidate.root_dir == root
    end)
    or (#all == 1 and vim.bo.buftype ~= "" and all[1])
    or nil
  if not client then
    local _, remedy = M.program()
    remedy = remedy or "no server is running here. Open a Go, Python, TypeScript or JavaScript file."
    M.say(remedy, vim.log.levels.ERROR)
  end
  return client
end

return M
