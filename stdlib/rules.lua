-- Stops that have an id. The configuration can set the level of each, and an exception can lift it.

local path = require("path")
local run = require("runtime.run")
local stops = require("calls.stops")

local rules = {}

---@alias rules.Level "deny"|"ask"|"warn"|"off"

---@class rules.Report
---@field why string|fun(level: rules.Level): string the reason; a function is called only if it is needed
---@field instead string? what to do instead
---@field level rules.Level? the level unless the configuration sets one; default: "deny"
---@field paths string[]? the files that it is about, for an exception's `paths`; default: the call's
---@field unsure boolean? the rule may not apply, so it asks instead of denying
---@field fixed boolean? if true, exceptions do not apply to it
---@field hint string? shown with a denial, only to the user
---@field id string? for `report_all`

---@class rules.Rule
---@field id string
---@field level rules.Level? default: "deny"
---@field fixed boolean?
---@field is_option boolean? the script's options have set the level

---Like `report`, for several findings at once: a denial then gives the reason for each of them.
---@param reports rules.Report[] each with its `id`
---@return rules.Level # the strictest that was applied
function rules.report_all(reports) return stops.apply(reports, path.matches) end

---Denies, asks, warns or stays silent, as the configuration and the exceptions say for this id.
---A denial ends the script, as `deny` does.
---@param id string such as "team.publish"
---@param report rules.Report
---@return rules.Level # what was applied: "off" also if an exception applies
function rules.report(id, report) return stops.apply({ stops.named(id, report) }, path.matches) end

---The level that the configuration gives a rule, so that a script can skip the check for a rule
---that is off.
---@param id string
---@param default rules.Level? default: "deny"
---@return rules.Level
function rules.level(id, default) return stops.level(id, default) end

---Tells `luahook rules` about rules whose ids are not string literals in a call to `report`. A
---hook's run does not call the function.
---@param list fun(): rules.Rule[]
function rules.declare(list)
  if run.trace and run.trace.rules then stops.declare(list) end
end

return rules ---@lazy
