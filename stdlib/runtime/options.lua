-- The command line of a hook. The subcommands read theirs with it too. flags.lua has the flags.

local bundle = require("runtime.bundle")
local configuration = require("runtime.config.apply")
local flags = require("runtime.flags")
local suggest = require("base.suggest")
local tables = require("base.tables")

local M = {}

---By kind: run, read, write, env, export, net.
---@alias runtime.Grants table<string, string[]>

---A script or a folder of them, from the command line or the configuration.
---@class runtime.Argument
---@field path string?
---@field code string? given inline
---@field background boolean? a subcommand has seen that it is meant for that
---@field own runtime.ScriptOptions? a listed one's options, once they are worked out

---@class runtime.Options
---@field scripts runtime.Argument[]
---@field listed boolean? the command line names none, so they are the configuration's
---@field lacks_config boolean? they are the default guards, since this checkout has no configuration
---@field timeout number seconds: the longest of the named scripts', or the default for listed ones
---@field run_timeout number seconds for the whole run
---@field max_memory number MiB: the largest of the scripts'
---@field on_failure runtime.Mode?
---@field asks "deny"|"dialog"|nil
---@field agent string?
---@field project string? as given: a relative one is taken from the agent's
---@field config string? the configuration file, absolute
---@field config_text string? what that file will say, if `init` has yet to save it
---@field grants runtime.Grants for every script
---@field entries runtime.Section[]? the scripts that the file names
---@field rules table<string, rules.Level>? the file's
---@field exceptions runtime.Exception[]? the file's
---@field packs runtime.Pack[]?
---@field pack_folders table<string, string>? where some packs are, if not yet in their places
---@field common runtime.Section? the file's options for every script
---@field logs (string|true)[]? each audit log that the file names for these scripts
---@field partly_dry boolean? some of the scripts are in a dry run, and some are not
---@field line table what the command line itself gave
---@field audit string|true|nil
---@field dry_run boolean?
---@field help boolean?
---@field version boolean?
---@field problem string? the first thing that was wrong
---@field [string] any what a subcommand's own flags set

---Whether an argument is a bare word: neither a flag nor a script.
---@param argument string
---@return boolean
function M.is_word(argument)
  return not (argument:find("^%-") or argument:find("/", 1, true) or argument:sub(-4) == ".lua")
end

---What is wrong with a bare word where a script should be.
---@param word string
---@return string
function M.neither(word)
  if bundle.script(word) then
    return ("'%s' is a ready-made script: pass -e 'use(\"%s\")', or a file that contains that \z
      call"):format(word, word)
  end
  local commands = bundle.commands()
  local hint = commands[word] and " here (a command must come first)"
    or suggest.hint(word, commands)
  return ("'%s' is not a command%s or a script path, which must end in .lua or contain a /"):format(
    word,
    hint
  )
end

---Takes an argument as a script. A relative one is the project's.
---@param options runtime.Options
---@param argument string
---@return string? problem
function M.script(options, argument)
  if M.is_word(argument) then return M.neither(argument) end
  table.insert(options.scripts, { path = argument })
end

---Completes what a command line gave: from its configuration file, which is read each time, and
---then from the defaults. Never raises.
---@param line table
---@return runtime.Options
function M.complete(line)
  local options = tables.copy(line)
  options.line = line
  if line.config then configuration.apply(options) end
  for field, default in pairs(flags.DEFAULTS) do
    options[field] = options[field] or default
  end
  options.run_timeout = options.run_timeout or options.timeout
  return options
end

---Never raises: a hook reports a bad option only once it knows the event.
---@param argv string[]
---@param known table<string, runtime.Flag>? default: a hook's
---@param operand (fun(options: runtime.Options, argument: string): string?)? default: a script
---@return runtime.Options
function M.parse(argv, known, operand)
  local options = { scripts = {}, grants = {}, arguments = argv }
  local i = 1
  while argv[i] do
    local problem
    if argv[i]:find("^%-") then
      i, problem = flags.read(options, argv, i, known)
    else
      problem = (operand or M.script)(options, argv[i])
    end
    options.problem, i = options.problem or problem, i + 1
  end
  return M.complete(options)
end

return M ---@lazy
