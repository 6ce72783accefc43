-- What follows when the text sets a variable.

local scope = require("shell.eval.scope")
local tables = require("base.tables")

local M = {}

---Exported in any session, whatever this process has.
local EXPORTED = tables.set({ "PATH", "HOME", "SHELL", "USER", "LANG", "TERM" })

---The shell itself heeds these, or takes what is put in them as arithmetic. The second half is zsh's.
-- stylua: ignore
local HEEDED = tables.set({
  "IFS", "PATH", "CDPATH", "ENV", "HOME", "PWD", "OLDPWD", "GLOBIGNORE", "EXECIGNORE", "POSIXLY_CORRECT",
  "PS4", "RANDOM", "SRANDOM", "SECONDS", "OPTIND", "HISTCMD", "LINENO", "MAILCHECK", "TMOUT", "FUNCNEST",
  "FPATH", "MODULE_PATH", "NULLCMD", "READNULLCMD", "TMPPREFIX", "ARGV0", "STTY", "PROMPT4", "COLUMNS", "LINES",
  "SHLVL", "HISTSIZE", "SAVEHIST", "KEYTIMEOUT", "LISTMAX", "LOGCHECK", "ERRNO", "TRY_BLOCK_ERROR",
  "TRY_BLOCK_INTERRUPT", "UID", "EUID", "GID", "EGID", "USERNAME",
})
-- stylua: ignore
local ZSH_HEEDS = tables.set({
  "path", "cdpath", "fpath", "manpath", "module_path", "argv", "commands", "functions", "aliases", "galiases",
  "saliases", "options", "nameddirs", "dirstack", "mapfile", "histchars",
})

---The variables that zsh keeps in step with an array.
local TIED = { path = "PATH", cdpath = "CDPATH", fpath = "FPATH", manpath = "MANPATH", argv = "@" }

---@param w shell.Walk
---@param name string
---@param value shell.Value?
function M.assign(w, name, value)
  local heeded = HEEDED[name]
    or name:find("^BASH")
    or w.zsh and (ZSH_HEEDS[name] or name:find("_functions$"))
  if heeded then w:unseen("it sets " .. name .. ", which the shell heeds") end
  w.job.assigned[name] = true
  scope.set(w, name, value)
  local inherited = EXPORTED[name] or name ~= "_" and os.getenv(name)
  if inherited or w.variables["!allexport"] then scope.export(w, name) end
  if w.zsh and TIED[name] then M.assign(w, TIED[name], nil) end
end

return M ---@lazy
