-- Puts the entries that `luahook init` has saved through doctor's checks, and says what it saw.

local console = require("tools.console")
local examine = require("tools.doctor.examine")
local setup_checks = require("tools.doctor.setup_checks")
local switch_checks = require("tools.doctor.switch_checks")
local tables = require("base.tables")
local Visit = require("tools.doctor.visit")

---@param setup tools.Setup
---@return tools.Visit
local function visit_entries(setup)
  local visit, sources, files = Visit.new(), tables.slice(setup.targets, 1), {}
  for _, target in ipairs(setup.targets) do
    files[target.file] = true
    tables.extend(sources, examine.read_by(target.agent, setup.project))
  end
  examine.sources(
    visit,
    sources,
    function(handler) return files[handler.source.file] and setup:is_entry(handler) end
  )
  for _, target in ipairs(setup.targets) do
    switch_checks.agent(visit, target.agent, setup.project)
  end
  -- The other entries' faults are not init's, unless they undo what it has set up.
  local whole = Visit.new()
  examine.sources(whole, sources)
  whole.faults = visit.faults
  setup_checks.check_together(whole)
  return visit
end

---@param visit tools.Visit
---@param target tools.Source
---@return string[]? # nil if none of its hook entries runs the scripts
local function proven_guards(visit, target)
  local proven
  for _, hook in pairs(visit.hooks) do
    if hook.first.source == target then proven = tables.extend(proven or {}, hook.proven or {}) end
  end
  return proven and tables.keys(tables.set(proven))
end

---@param agent agents.Adapter
---@param script tools.Script
---@return boolean
local function can_run(agent, script)
  for event in pairs(script.events) do
    if agent.events[event] then return true end
  end
  return false
end

---@param setup tools.Setup
---@param list tools.Script[]
---@param saved tools.Plan
---@return integer status
return function(setup, list, saved)
  local visit, changed = visit_entries(setup), saved.names[1] ~= nil
  for _, target in ipairs(setup.targets) do
    local title, proven = target.agent.title, proven_guards(visit, target)
    for _, script in ipairs(list) do
      if not can_run(target.agent, script) then
        visit:note(
          ("%s has no event that %s handles, so it does not run there."):format(
            title,
            script.name:gsub("%.lua$", "")
          )
        )
      elseif not proven then
        visit:about_file(target)("no entry runs the scripts for " .. title, "run luahook doctor")
      end
    end
    if changed and proven and proven[1] then
      console.say("Checked and working for %s: %s.", title, table.concat(proven, ", "))
    end
    if saved.after[target.file] and proven and target.settings.trust then
      visit:note(("For %s, each user must %s"):format(title, target.settings.trust))
    end
  end
  visit:show()
  if visit.faults[1] then
    console.say(
      "The files are written, but there is more to fix: %s.",
      console.count(#visit.faults, "problem")
    )
  elseif changed then
    console.say("Next: luahook test, luahook doctor")
  end
  return visit.faults[1] and 1 or 0
end
