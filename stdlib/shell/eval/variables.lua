-- What follows when the text sets a variable.

local scope = require("shell.eval.scope")
local tables = require("base.tables")

local M = {}

---Exported in any session, whatever this process has.
local EXPORTED = tables.set({ "PATH", "HOME", "SHELL", "USER", "LANG", "TERM" })

---The shell takes what is put in these as code or as arithmetic. From FPATH on they are zsh's.
-- stylua: ignore
local RUNS_CODE = tables.set({
  "BASH_ENV", "BASH_CMDS", "BASH_ALIASES", "PS4", "RANDOM", "SRANDOM", "SECONDS", "OPTIND", "HISTCMD",
  "MAILCHECK", "FPATH", "MODULE_PATH", "NULLCMD", "READNULLCMD", "PROMPT4", "STTY", "fpath", "module_path",
  "commands", "functions", "aliases", "galiases", "saliases",
})

---The variables that zsh keeps in step with an array.
local TIED = { path = "PATH", cdpath = "CDPATH", fpath = "FPATH", manpath = "MANPATH", argv = "@" }

---@param w shell.Walk
---@param name string
---@param value shell.Value?
function M.assign(w, name, value)
  local runs_code = RUNS_CODE[name] or w.zsh and name:find("_functions$")
  if runs_code and not scope.shape(value):find("^%d*$") then
    w:may_hide("it sets " .. name .. ", which the shell may run")
  end
  scope.set(w, name, value)
  local inherited = EXPORTED[name] or name ~= "_" and os.getenv(name)
  if inherited or w.variables["!allexport"] then scope.export(w, name) end
  if w.zsh and TIED[name] then M.assign(w, TIED[name], nil) end
end

return M ---@lazy
