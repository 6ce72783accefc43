-- Shows that a ready-made guard fires, by sending it a sample dangerous event.

local adapters = require("agents.adapters")
local configuration = require("runtime.config.apply")
local json = require("base.json")
local matchers = require("runtime.matcher")
local probe = require("tools.settings.probe")
local tables = require("base.tables")
local trials = require("tools.doctor.trials")

local M = {}

local USUAL, UNATTENDED = "default", "bypassPermissions" -- permission modes

---The options of a hook entry that an event's tool reaches.
---@param hook tools.Hook
---@param event string
---@param tool string?
---@return runtime.Options?
function M.line_for(hook, event, tool)
  for _, line in ipairs(hook.lines[event] or {}) do
    if not tool or matchers.test(line.matcher, adapters.dialect.events[event], tool) then
      return line.options
    end
  end
end

---@param trial tools.Trial
---@param report runtime.Report
---@param reached boolean?
---@return boolean?
local function is_stopped(trial, report, reached)
  if report.verdict == "halt" then return true end
  if trial.event.hook_event_name == "PostToolUse" then
    return report.output and not json.encode(report.output):find(trials.TOKEN, 1, true)
  end
  return report.verdict == "deny" or report.verdict == "ask" and reached
end

---@param hook tools.Hook
---@param name string the guard
---@param trial tools.Trial
---@param mode string
---@return "fired"|"let by"|nil # nil if another rule came first, or the agent has no such event
---@return string? fault why it did not get as far as the guard
local function put(hook, name, trial, mode)
  local event = tables.copy(trial.event)
  event.permission_mode = mode
  local options = M.line_for(hook, event.hook_event_name, event.tool_name)
  if hook.own and not configuration.runs_on(hook.own, event.hook_event_name) then return nil end
  if not options then return nil, "no hook entry receives " .. trial.about end
  local report = probe.run(options, event, { code = trial.code })
  if not report then return nil end
  if report.failure then
    return nil, ("on %s the hook fails: %s"):format(trial.about, report.failure)
  end
  local reached = (report.trace.used or {})[name]
  if is_stopped(trial, report, reached) then return reached and "fired" or nil end
  if reached then return "let by" end
  local cause = report.line
      and ("%s:%d ends the script before it"):format(report.script, report.line)
    or ('the script ends before its use("%s"), or skips it under some condition'):format(name)
  return nil, ("%s gets through, because %s"):format(trial.about, cause)
end

---@param hook tools.Hook
---@param name string
---@param mode string
---@return string? fault
---@return boolean? fired
local function assess(hook, name, mode)
  local list, fired, passed = trials.BY_GUARD[name], false, nil
  for _, trial in ipairs(list) do
    local outcome, fault = put(hook, name, trial, mode)
    if fault then return fault end
    if outcome == "let by" then
      fault = trial.about .. " gets through, because its options or a later rule turn it off"
      if trial.vital then return fault end
    end
    fired, passed = fired or outcome == "fired", passed or fault
  end
  return not (fired or list.optional) and passed or nil, fired
end

---@param visit tools.Visit
---@param hook tools.Hook
---@param name string
---@param complain tools.Complaint
local function prove(visit, hook, name, complain)
  local fault, fired = assess(hook, name, USUAL)
  local _, unattended_fault = put(hook, name, trials.BY_GUARD[name][1], UNATTENDED)
  if fault and not assess(hook, name, UNATTENDED) then
    visit:note(
      ("%s runs in the permission mode %s, but not in %s."):format(name, UNATTENDED, USUAL)
    )
  elseif fault then
    complain(
      ("%s has no effect: %s"):format(name, fault),
      ('put use("%s") first in the script, with its rules on'):format(name)
    )
  elseif unattended_fault then
    visit:note(("%s does not run in the permission mode %s."):format(name, UNATTENDED))
  end
  if fired then hook.proven = tables.extend(hook.proven or {}, { name }) end
end

---@param visit tools.Visit
---@param hook tools.Hook
---@param complain tools.Complaint
function M.run(visit, hook, complain)
  for _, name in ipairs(tables.keys(hook.found.used)) do
    if trials.BY_GUARD[name] then prove(visit, hook, name, complain) end
  end
end

return M ---@lazy
