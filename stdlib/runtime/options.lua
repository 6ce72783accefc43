-- The command line of a hook. The subcommands read theirs with it too. flags.lua has the flags.

local M = {}

---@alias runtime.Mode "halt"|"deny"|"ask"|"warn"

---@class runtime.Options
---@field scripts { path: string?, code: string? }[]
---@field timeout number seconds
---@field max_memory number MiB
---@field on_failure runtime.Mode?
---@field grants table<string, string[]> by kind: run, read, write, env, export
---@field audit string|true|nil
---@field dry_run boolean?
---@field help boolean?
---@field version boolean?
---@field problem string? the first thing that was wrong
---@field [string] any what a subcommand's own flags set

---The failure modes, by strictness.
M.MODES = { halt = 4, deny = 3, ask = 2, warn = 1 }

---Whether an argument is a bare word: neither a flag nor a script.
---@param argument string
---@return boolean
function M.is_word(argument)
  return not (argument:find("^%-") or argument:find("/", 1, true) or argument:sub(-4) == ".lua")
end

---Takes an argument as a script. A relative one is the project's.
---@param options runtime.Options
---@param argument string
---@return string? problem
function M.script(options, argument)
  if M.is_word(argument) then return require("tools.main").neither(argument) end
  table.insert(options.scripts, { path = argument })
end

---Never raises: a hook reports a bad option only once it knows the event.
---@param argv string[]
---@param flags table<string, runtime.Flag>? default: a hook's
---@param operand (fun(options: runtime.Options, argument: string): string?)? default: a script
---@return runtime.Options
function M.parse(argv, flags, operand)
  local options = { scripts = {}, grants = {}, timeout = 5, max_memory = 256 }
  local i = 1
  while argv[i] do
    local problem
    if argv[i]:find("^%-") then
      i, problem = require("runtime.flags").read(options, argv, i, flags)
    else
      problem = (operand or M.script)(options, argv[i])
    end
    options.problem, i = options.problem or problem, i + 1
  end
  return options
end

return M
