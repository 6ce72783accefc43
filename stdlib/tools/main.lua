-- The subcommands, and what luahook says about itself. A hook run loads none of this folder,
-- unless it has --audit or --dry-run.

local adapters = require("agents.adapters")
local bundle = require("runtime.bundle")
local catalog = require("tools.catalog")
local console = require("tools.console")
local diagnose = require("runtime.diagnose")
local file = require("host.file")
local flags = require("runtime.flags")
local hook = require("runtime.hook")
local host = require("host.answer")
local json = require("base.json")
local operands = require("tools.operands")
local options = require("runtime.options")
local run = require("runtime.run")
local suggest = require("base.suggest")
local supervise = require("tools.fork.supervise")
local tables = require("base.tables")
local VERSION = require("base.version")

local M = {}

---Each is the module tools.commands.NAME.
---@class tools.Command
---@field summary string its line in `luahook --help`
---@field usage string its --help
---@field flags table<string, runtime.Flag>?
---@field runs_scripts boolean? it takes a hook's options and scripts too
---@field configured boolean? it completes those from the project's configuration file
---@field operand (fun(options: runtime.Options, argument: string): string?)? default: add to `operands`
---@field run fun(options: runtime.Options): integer returns the exit status

local USAGE = [[
Usage: luahook [OPTION...] [SCRIPT...] < event.json
       luahook COMMAND [--help] ...

Runs Lua scripts as a coding agent's hook. If anything fails, the action is refused.
A SCRIPT is a file or folder whose path ends in .lua or contains a /.

Options:
  -e CODE                 run CODE as a script
  --config=FILE           read grants and options from FILE, and run its scripts if you name none
  --project=DIR           the project folder (default: the one that the agent reports)
  --agent=NAME            %s
  --timeout=SECONDS       the time limit (default: 5)
  --max-memory=MIB        the memory limit (default: 256)
  --on-failure=MODE       what a failure does: halt, deny (the default), ask or warn
  --asks=MODE             deny: turn every ask into a denial; dialog: use Gemini CLI's own dialog
  --allow-run=PROGRAM     let scripts run a program
  --allow-read=PATH       let scripts read a file or folder outside the project
  --allow-write=PATH      let scripts write a file or folder
  --allow-env=NAME        let scripts read an environment variable
  --allow-export=NAME     let scripts set an environment variable for the agent
  --allow-net=HOST[:PORT] let scripts send requests to a host
  --background            answer the agent first, then run the scripts
  --audit[=FILE]          log each run as a line of JSON
  --dry-run               enforce nothing, and report what would have happened
  --help, --version

Each of the grants can be repeated, and takes a comma-separated list, or * to allow all.

Commands:]]

---@param name string
---@return tools.Command
local function load_command(name) return (require("tools.commands." .. name)) end

---@return string
local function usage()
  local rows = { USAGE:format(table.concat(adapters.NAMEABLE, ", ")) }
  for _, name in ipairs(tables.keys(bundle.commands())) do
    rows[#rows + 1] = ("  %-15s %s"):format(name, load_command(name).summary)
  end
  rows[#rows + 1] = "\nReady-made scripts, for use(NAME), init and try:"
  for _, name in ipairs(tables.keys(catalog)) do
    local about = catalog[name].about:gsub("\n", " "):gsub("%. .*", ""):gsub("%.$", "")
    rows[#rows + 1] = ("  %-15s %s"):format(name, about:gsub("^%u", string.lower))
  end
  return table.concat(rows, "\n")
end

---Answers --help and --version, and a user who started a hook by hand. Never returns.
---@param given runtime.Options
function M.explain(given)
  if given.help or given.version then
    console.say("%s", given.help and usage() or ("luahook %s (%s)"):format(VERSION, _VERSION))
    console.exit(0)
  end
  console.die(
    "%s",
    given.problem
      or "a hook reads an event, as JSON, from stdin. To try a sample event:\nluahook try SCRIPT \z
        --bash 'git status'\nSee also luahook --help."
  )
end

---A first word that is not a command is the user's typo, unless an event comes with it. Then it is
---a hook entry that is wrong, and that fails closed like any other. Never returns.
---@param argv string[]
local function reject(argv)
  local given = options.parse(argv)
  local run_hook = (given.audit or given.dry_run) and supervise or hook
  local message = ("luahook: %s\nSee luahook --help.\n"):format(console.harmless(given.problem))
  local is_near = select(2, suggest.nearest(argv[1], bundle.commands())) <= 2
  host.prepare(2, nil, message)
  if not is_near and not file.isatty(0) then
    json.read(function(text)
      if text:find("%S") then run_hook(given, text) end
    end)
  end
  host.send(2, nil, message)
end

---Runs the subcommand that argv[1] names. Never returns.
---@param argv string[]
function M.dispatch(argv)
  local name = argv[1]
  if name == "help" then M.explain(options.parse({ "--help" })) end
  if not bundle.commands()[name] then return reject(argv) end
  host.limit(nil, nil)
  host.prepare(2, nil, "luahook" .. host.HOLE .. "\n")
  local command = load_command(name)
  local known = { ["--help"] = flags.SWITCH }
  for _, set in ipairs({ command.runs_scripts and flags.HOOK or {}, command.flags }) do
    for flag, reader in pairs(set) do
      known[flag] = reader
    end
  end
  local operand = command.operand or command.runs_scripts and operands.script or operands.word
  known["-"] = { value = false, read = function(into) return operand(into, "-") end }
  local given = options.parse(tables.slice(argv, 2), known, operand)
  if given.version then M.explain(given) end
  if given.help then
    console.say("%s", command.usage)
    console.exit(0)
  end
  if command.configured and not given.line.problem then given = operands.in_project(given) end
  local problem = given.problem
    or command.runs_scripts
      and not (given.scripts[1] or given.listed)
      and "no script was specified"
  if problem then console.die("%s\nSee luahook %s --help.", problem, name) end

  -- The tools use the public modules too, and may read anything.
  run.begin(options.parse({ "--allow-read=*" }))
  local ok, status = pcall(command.run, given)
  if not ok then console.die("%s", diagnose.internal(tostring(status))) end
  console.exit(status)
end

return M ---@lazy
