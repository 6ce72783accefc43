-- Learns the events of each script in the configuration, by reading and running it. On the way it
-- fills in a ready-made script's grants, and the "events" of a script that needs them.

local adapters = require("agents.adapters")
local configuration = require("runtime.config.apply")
local listed = require("tools.settings.listed")
local pathname = require("base.pathname")
local probe = require("tools.settings.probe")
local sections = require("tools.settings.sections")
local splice = require("tools.settings.splice")
local tables = require("base.tables")

local M = {}

---@class tools.Script
---@field name string its key in the configuration
---@field events table<string, true> those that it runs on
---@field failure string? of a trial run

---The events that a script's text compares `hook_event_name` with, as far as can be seen.
---@param text string
---@return table<string, true>
local function events_in(text)
  local names = {}
  for name in (text:find("hook_event_name", 1, true) and text or ""):gmatch("[\"'](%u%a+)[\"']") do
    names[name] = adapters.dialect.events[name] and true
  end
  return names
end

---@param plan tools.Plan
---@param setup tools.Setup
---@param script tools.Listed
---@param is_new boolean whether the user has just added it, or added to it
---@return tools.Script
local function learn(plan, setup, script, is_new)
  local section, own = sections.of(plan, setup.config, script.path), script.own
  local text = script.path:find("%.lua$") and plan:text(script.path) or ""
  local trial, also = tables.copy(script.options), tables.set(own.events or {})
  trial.listed = nil -- so that "events" does not keep it from running on a new one
  for event in pairs(is_new and events_in(text) or {}) do
    also[event] = true
  end
  -- Code outside handlers would run on every entry's event, so its section lists the right ones.
  local needs_list = (is_new or own.events)
    and not (script.pack and own.events)
    and probe.text(trial, plan.after).acts_at_top
  local limits = needs_list and { skip_events = own.skip_events } or own
  local function runs_on(event) return configuration.runs_on(limits, event) end
  local found, failures = probe.all(trial, plan.after, runs_on, also)

  local result, unfit = { name = section[2], events = {} }, {}
  for _, event in ipairs(tables.keys(found.handled)) do
    -- Code that expects a tool call may fail on an event that only a ready-made script asks for.
    local is_spared = failures[event]
      and needs_list
      and not found.named[event]
      and event ~= "PreToolUse"
    unfit[event] = is_spared or nil
    result.events[event] = not is_spared and runs_on(event) or nil
    result.failure = result.failure or not is_spared and failures[event] or nil
  end
  if needs_list then
    sections.add_events(plan, setup.config, splice.within(section, "events"), result.events)
  end
  sections.add_events(plan, setup.config, splice.within(section, "skip-events"), unfit)
  if next(unfit) then
    plan:note(
      '%s fails on %s, so that event is listed in its "skip-events".',
      result.name,
      table.concat(tables.keys(unfit), ", ")
    )
  end
  -- A grant is the team's to give: only a ready-made script's own are filled in.
  if not script.pack and found.used[pathname.basename(script.path):match("^[^.]*")] then
    sections.write(plan, setup.config, section, {}, sections.grants(found.missing))
  end
  return result
end

---@param plan tools.Plan
---@param setup tools.Setup
---@param added table<string, true> the paths of the scripts that the user has just added, or added to
---@return tools.Script[]
function M.learn(plan, setup, added)
  local list = {}
  for i, script in ipairs(listed.of(listed.planned(plan, setup.config, setup.project))) do
    list[i] = learn(plan, setup, script, added[script.path] == true or script.pack ~= nil)
  end
  return list
end

---The events that some script runs on. It changes nothing.
---@param plan tools.Plan
---@param setup tools.Setup
---@return table<string, true>
function M.in_use(plan, setup)
  local events = {}
  for _, script in ipairs(listed.of(listed.planned(plan, setup.config, setup.project))) do
    local function runs_on(event) return configuration.runs_on(script.own, event) end
    local found =
      probe.all(script.options, plan.after, runs_on, tables.set(script.own.events or {}))
    for event in pairs(found.handled) do
      events[event] = events[event] or runs_on(event) or nil
    end
  end
  return events
end

return M ---@lazy
