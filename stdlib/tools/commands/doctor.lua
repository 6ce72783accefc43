-- luahook doctor: reports what keeps the hooks from working, and fixes what is mechanical.
-- tools/doctor/ has the checks.

local adapters = require("agents.adapters")
local changes = require("tools.init.changes")
local console = require("tools.console")
local examine = require("tools.doctor.examine")
local filesystem = require("base.filesystem")
local flags = require("runtime.flags")
local handlers = require("tools.settings.handlers")
local mirror = require("tools.init.mirror")
local pathname = require("base.pathname")
local Plan = require("tools.settings.plan")
local policy_checks = require("tools.doctor.policy_checks")
local project = require("runtime.project")
local reach_checks = require("tools.doctor.reach_checks")
local self_test = require("tools.self_test")
local Setup = require("tools.init.setup")
local setup_checks = require("tools.doctor.setup_checks")
local show_change = require("tools.settings.show_change")
local tables = require("base.tables")
local Visit = require("tools.doctor.visit")

local claude = adapters.part(adapters.default, "settings") ---@type agents.ClaudeSettings

local ROUNDS = 4 -- of fixing: a script that gets further may show more

---@param plugin string? a folder
---@return tools.Visit
local function visit_all(plugin)
  local visit, folder, sources = Visit.new(), project.folder(), {}
  for _, name in ipairs(adapters.NAMES) do
    tables.extend(sources, examine.read_by(adapters.named(name), folder))
  end
  plugin = plugin or filesystem.stat(folder .. "/.claude-plugin/plugin.json") and folder or nil
  for _, source in ipairs(plugin and claude.plugin(plugin) or {}) do
    sources[#sources + 1] = handlers.source(adapters.default, source, folder)
  end
  examine.sources(visit, sources)
  reach_checks.run(visit, folder)
  setup_checks.run(visit, folder)
  policy_checks.run(visit)
  return visit
end

---@param visit tools.Visit
---@return integer # how many of its faults can be fixed
local function fixable(visit)
  local count = 0
  for _, found in ipairs(visit.faults) do
    count = count + (found.repair and 1 or 0)
  end
  return count
end

---@param saved tools.Plan
local function show_fixes(saved)
  for _, name in ipairs(saved.names) do
    if not name:find("/luahook%-types/") then
      console.say("fixed %s", console.short(name))
      if saved.before[name] then show_change(saved.before[name], saved.after[name]) end
    end
  end
  for _, note in ipairs(saved.notes) do
    console.say("%s", console.harmless(note))
  end
end

---Does what a plain `init` would. If a script's fault stops that, the checks will report the fault.
---@param scope agents.Scope
---@param folder string
local function update(scope, folder)
  local setup = Setup.new(scope, scope ~= "user" and folder or nil)
  local ok, saved = pcall(
    Plan.carry_out,
    setup.project,
    function(plan) changes.add(plan, setup, {}) end
  )
  if not ok then return console.complain(tostring(saved)) end
  show_fixes(saved)
  for _, target in ipairs(setup.targets) do
    if saved.after[target.file] and target.settings.trust then
      console.say("For %s, each user must %s", target.agent.title, target.settings.trust)
    end
  end
end

---Fixes what it can, and shows the change.
---@param plugin string?
local function fix(plugin)
  local outdated = visit_all(plugin).outdated
  for _, scope in ipairs(tables.keys(outdated)) do
    update(scope, outdated[scope])
  end
  local changed = false
  for _ = 1, ROUNDS do
    local saved = Plan.carry_out(project.folder(), function(plan)
      local visit = visit_all(plugin)
      -- The fixes are for the files as they were read.
      plan.before, plan.commented = visit.plan.before, visit.plan.commented
      for _, found in ipairs(visit.faults) do
        if found.repair then found.repair(plan) end
      end
    end)
    if not saved.names[1] then break end
    show_fixes(saved)
    changed = true
  end
  if not changed then return end
  show_fixes(
    Plan.carry_out(project.folder(), function(plan) mirror.update(plan, Setup.new("project")) end)
  )
end

---@param given runtime.Options
---@return integer
local function run(given)
  if given.operands then console.die("doctor takes no arguments: run it in the project") end
  local plugin = given.plugin_dir and pathname.absolute(given.plugin_dir, pathname.cwd())
  if plugin and not filesystem.list(plugin) then console.die("there is no folder %s", plugin) end
  local visit = Visit.new()
  for _, fault in ipairs(self_test()) do
    visit:complainer("self-test")(
      fault,
      "build luahook from source: this binary cannot be trusted here"
    )
  end
  if not visit.faults[1] then
    if given.fix then fix(plugin) end
    visit = visit_all(plugin)
  end
  if given.strict and next(visit.dry_runs) then
    visit:complainer("--strict")(
      "a dry run is on, so some hooks enforce nothing",
      'remove "dry-run"'
    )
  end
  visit:show()
  if not visit.faults[1] then
    console.say("%s", console.paint("green", "No problems found."))
    return 0
  end
  local hint = fixable(visit) > 0 and (" luahook doctor --fix can fix %d."):format(fixable(visit))
  console.say("%s found.%s", console.count(#visit.faults, "problem"), hint or "")
  return 1
end

---@type tools.Command
return {
  summary = "find problems in the settings",
  usage = [[
Usage: luahook doctor [OPTION...]

Checks the settings that each agent reads when it starts in this folder, including Claude Code's
plugins and managed settings. Reports hooks that cannot start, would fail open or never run, and
guards that have no effect, and says how to fix each. It does not run any hook entry's command.

  --fix               fix the problems that have only one solution, and show the changes
  --strict            treat a dry run as a problem (for CI)
  --plugin-dir=DIR    also check a plugin that is not installed]],
  flags = { ["--fix"] = flags.SWITCH, ["--strict"] = flags.SWITCH, ["--plugin-dir"] = flags.TEXT },
  run = run,
}
