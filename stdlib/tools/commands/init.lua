-- luahook init: writes a policy and its configuration, has the agents' settings run it, and then
-- shows that it works. tools/init/ has the parts.

local adapters = require("agents.adapters")
local changes = require("tools.init.changes")
local console = require("tools.console")
local flags = require("runtime.flags")
local npm = require("tools.settings.npm")
local pathname = require("base.pathname")
local Plan = require("tools.settings.plan")
local program = require("tools.settings.program")
local prove = require("tools.init.prove")
local scripts = require("tools.init.scripts")
local Setup = require("tools.init.setup")
local tables = require("base.tables")
local tell_changes = require("tools.init.tell_changes")

---@type runtime.Flag
local AGENTS = {
  value = true,
  read = function(given, value, flag)
    given.agents = given.agents or {}
    for name in (value .. ","):gmatch("%s*(.-)%s*,") do
      local wanted = flags.HOOK[flag].read(tables.copy(given), name, flag)
      if wanted then return wanted end
      given.agents[adapters.HOSTS[name] or name] = true
    end
  end,
}

---@param given runtime.Options
---@return integer
local function run(given)
  if given.user and given["local"] then console.die("pass --user or --local, not both") end
  local home = given.user and (pathname.in_variable("HOME") or console.die("HOME is not set"))
  local setup, list =
    Setup.new(given.user and "user" or given["local"] and "local" or "project"), nil
  local saved = Plan.carry_out(home or setup.project, function(plan)
    setup.mcp = given.mcp and not given.remove
    if given.remove then return changes.remove(plan, setup, given.operands, given.agents) end
    list = changes.add(plan, setup, given.operands or {}, given.agents)
  end, given.dry_run)
  tell_changes(saved, given.dry_run)
  if given.dry_run or not list then return 0 end
  local on_path = program.on_path()
  if on_path and npm.skip_launcher(on_path) then
    console.say(
      "%s now links straight to npm's binary, which starts faster.",
      console.harmless(on_path)
    )
  end
  return prove(setup, list, saved)
end

---@type tools.Command
return {
  summary = "set up the default guards, and add scripts",
  usage = ([[
Usage: luahook init [OPTION...] [NAME | FILE.lua]...

Sets up the default guards, and any ready-made scripts or files that you name. It lists them in
.claude/luahook.json, adds a hook entry for each event to the agent's settings, and tests the
guards. Run it again when a script handles a new event, in a fresh clone, and after an upgrade.

The default scripts: %s
The others: %s

  --agent=NAME,...  for %s
  --user            for all your projects, in ~/.claude
  --local           only for you, in .claude/settings.local.json
  --mcp             run the scripts in an MCP server, on the events that allow it
  --remove          remove the hook entries, or turn off the scripts that you name
  --dry-run         show the changes without making them]]):format(
    table.concat(scripts.names(true), ", "),
    table.concat(scripts.names(false), ", "),
    table.concat(adapters.NAMEABLE, ", ")
  ),
  flags = {
    ["--agent"] = AGENTS,
    ["--user"] = flags.SWITCH,
    ["--local"] = flags.SWITCH,
    ["--mcp"] = flags.SWITCH,
    ["--remove"] = flags.SWITCH,
    ["--dry-run"] = flags.SWITCH,
  },
  run = run,
}
