-- Stops that have an id. The configuration can set the level of each, and an exception can lift it.

local Call = require("calls.call")
local check = require("base.check")
local effects = require("calls.effects")
local is_known = require("base.is_known")
local levels = require("runtime.rules.levels")
local path = require("path")
local run = require("runtime.run")
local stops = require("runtime.rules.stops")

local rules = {}

---@alias rules.Level "deny"|"ask"|"warn"|"off"

---@class rules.Report
---@field why string|fun(level: rules.Level): string the reason; a function is called only if it is needed
---@field instead string? what to do instead
---@field level rules.Level? the default, which itself defaults to "deny"
---@field paths string[]? the files that it is about, for an exception's `paths`; default: the call's
---@field unsure boolean? the rule may not apply, so it asks at most
---@field fixed boolean? no exception lifts it
---@field hint string? for the user alone, with a denial
---@field id string? for `report_all`

---@class rules.Rule
---@field id string
---@field level rules.Level? default: "deny"
---@field fixed boolean?
---@field is_option boolean? the script's options have set the level

---Whether a report is about some files, and all match, as they are named and where their links lead.
---@param report rules.Report
---@param globs string[]
---@return boolean
local function is_within(report, globs)
  local paths = report.paths or {}
  local is_call = not report.paths and run.kind.match == "tool_name"
  for i, use in ipairs(is_call and effects.of(Call.current()).files or {}) do
    paths[i] = use.remote and "\0" or use.path
  end
  for _, p in ipairs(paths) do
    local resolved = is_known(p) and not p:find("…", 1, true) and path.resolve(p)
    if not (resolved and path.matches(p, globs) and path.matches(resolved, globs)) then
      return false
    end
  end
  return paths[1] ~= nil
end

---Like `report`, for several findings at once: a denial then gives the reason for each of them.
---@param reports rules.Report[] each with its `id`
---@return rules.Level # the strictest that was applied
function rules.report_all(reports)
  return stops.apply(check.expect(reports, "table", "rules.report_all: the reports"), is_within)
end

---Denies, asks, warns or stays silent, as the configuration and the exceptions say for this id.
---A denial ends the script, as `deny` does.
---@param id string such as "team.publish"
---@param report rules.Report
---@return rules.Level # what was applied: "off" also if an exception lifted it
function rules.report(id, report)
  local own = { id = id }
  for key, value in pairs(check.expect(report, "table", "rules.report: the second argument")) do
    own[key] = key == "id" and id or value
  end
  return rules.report_all({ own })
end

---The level that the configuration gives a rule, so that a script can skip a test that is off.
---@param id string
---@param default rules.Level? default: "deny"
---@return rules.Level
function rules.level(id, default)
  check.expect(id, "string", "rules.level: the id")
  return (levels.of(run.options, id, default or "deny", run.job.pack))
end

---Tells `luahook rules` of rules whose ids are not literal in a call of `report`. A hook's run does
---not call the function.
---@param list fun(): rules.Rule[]
function rules.declare(list)
  if not (run.trace and run.trace.rules) then return end
  for _, rule in ipairs(check.expect(list, "function", "rules.declare: the argument")()) do
    local found =
      { id = rule.id, level = rule.level, fixed = rule.fixed, is_option = rule.is_option }
    found.script, found.via = run.job.name, run.script and run.script.builtin
    table.insert(run.trace.rules, found)
  end
end

return rules ---@lazy
