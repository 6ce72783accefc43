-- The subcommands, and what luahook says about itself. A hook run loads none of this folder,
-- unless it has --audit or --dry-run.

local console = require("tools.console")
local disk = require("runtime.disk")
local flags = require("runtime.flags")
local host = require("host.answer")
local options = require("runtime.options")
local suggest = require("runtime.suggest")

local M = {}

M.VERSION = "0.1.0"

---Each is the module tools.NAME.
---@class tools.Command
---@field usage string its --help
---@field flags table<string, runtime.Flag>?
---@field runs_scripts boolean? it takes a hook's options and scripts too
---@field operand (fun(options: runtime.Options, argument: string): string?)? default: add to `operands`
---@field run fun(options: runtime.Options): integer returns the exit status

local COMMANDS = {
  check = true,
  doctor = true,
  init = true,
  log = true,
  mcp = true,
  replay = true,
  test = true,
  try = true,
}

local USAGE = [[
Usage: luahook [OPTION...] SCRIPT... < event.json
       luahook COMMAND [--help] ...

Runs Lua scripts as a Claude Code hook. If anything fails, the action is refused.
A SCRIPT ends in .lua or contains a /, and may be a folder.

Options:
  -e CODE                 a script given inline
  --timeout=SECONDS       the deadline (5)
  --max-memory=MIB        the memory cap (256)
  --on-failure=MODE       halt, deny (the default), ask or warn
  --allow-run=PROGRAM     grants: repeatable, comma-separated; * is all
  --allow-read=PATH
  --allow-write=PATH
  --allow-env=NAME
  --allow-export=NAME
  --audit[=FILE]          log each run as a line of JSON
  --dry-run               enforce nothing, and say what would have happened
  --help, --version

Commands:
  init      write a starter policy, and add its hooks to the settings
  try       show the verdict on one event
  test      run *_test.lua
  check     find syntax errors
  doctor    find faults in the settings
  log       read the audit log
  replay    list the verdicts that a policy would change
  mcp       serve the scripts as an mcp_tool hook]]

---What is wrong with a bare word where a script should be.
---@param word string
---@return string
function M.neither(word)
  if embedded("scripts/" .. word .. ".lua", true) then
    return ("'%s' is a ready-made script: give -e 'use(\"%s\")', or a file with that line"):format(
      word,
      word
    )
  end
  local hint = COMMANDS[word] and " here (a command comes first)" or suggest.hint(word, COMMANDS)
  return ("'%s' is no command%s, and no script, which ends in .lua or contains a /"):format(
    word,
    hint
  )
end

---Answers --help and --version, and a person who started a hook by hand. Never returns.
---@param given runtime.Options
function M.explain(given)
  if given.help or given.version then
    console.say("%s", given.help and USAGE or ("luahook %s (%s)"):format(M.VERSION, _VERSION))
    console.exit(0)
  end
  console.die(
    "%s",
    given.problem
      or "a hook reads an event, as JSON, from stdin. To make one up:\n\z
    luahook try SCRIPT --bash 'git status'\nSee also luahook --help."
  )
end

---For a person at a shell, a script is where the shell would find it, or ready-made.
---@param given runtime.Options
---@param argument string
---@return string? problem
function M.script(given, argument)
  if not options.is_word(argument) then
    table.insert(given.scripts, { path = disk.absolute(argument, disk.cwd()) })
  elseif embedded("scripts/" .. argument .. ".lua", true) then
    table.insert(given.scripts, { code = ("use(%q)"):format(argument) })
  else
    return require("tools.catalog").unknown(argument)
      .. "; a file's name ends in .lua or contains a /"
  end
end

---@param given runtime.Options
---@param argument string
local function collect_operand(given, argument)
  given.operands = given.operands or {}
  table.insert(given.operands, argument)
end

---Runs the subcommand that argv[1] names. Returns if there is none, and an event may be waiting:
---then it is a hook's line that is wrong, and that must fail closed.
---@param argv string[]
function M.dispatch(argv)
  local name = argv[1]
  if name == "help" then M.explain(options.parse({ "--help" })) end
  if not COMMANDS[name] then
    if select(2, suggest.nearest(name, COMMANDS)) <= 2 then console.die("%s", M.neither(name)) end
    return
  end
  host.limit(nil, nil)
  host.prepare(2, nil, "luahook" .. host.HOLE .. "\n")
  local command = require("tools." .. name) ---@type tools.Command
  local known = { ["--help"] = flags.SWITCH }
  for _, set in ipairs({ command.runs_scripts and flags.HOOK or {}, command.flags }) do
    for flag, reader in pairs(set) do
      known[flag] = reader
    end
  end
  local operand = command.operand or command.runs_scripts and M.script or collect_operand
  local given = options.parse(table.move(argv, 2, #argv, 1, {}), known, operand)
  if given.version then M.explain(given) end
  if given.help then
    console.say("%s", command.usage)
    console.exit(0)
  end
  local problem = given.problem
    or command.runs_scripts and not given.scripts[1] and "no script was given"
  if problem then console.die("%s\nSee luahook %s --help.", problem, name) end

  -- The tools use the public modules too, and may read anything.
  require("runtime.run").begin(options.parse({ "--allow-read=*" }))
  local ok, status = pcall(command.run, given)
  if not ok then console.die("%s", status) end
  console.exit(status)
end

return M
