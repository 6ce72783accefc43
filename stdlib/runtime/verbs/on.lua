-- on(): calls a handler if the event is one of those that it names.

local adapters = require("agents.adapters")
local check = require("base.check")
local matchers = require("runtime.matcher")
local run = require("runtime.run")

local M = {}

---Checks the arguments of `on` or `final.on`.
---@param names any
---@param matcher any
---@param handler any
---@param event string the name that counts as this event's
---@return function? handler if it is for this event
function M.select(names, matcher, handler, event)
  if handler == nil then
    matcher, handler = nil, matcher
  end
  check.expect(handler, "function", "on: the last argument")
  check.expect(matcher, "string?", "on: the matcher")
  if type(names) ~= "table" or names[1] == nil then
    names = { check.expect(names, "string", "on: the event") }
  end
  local named = false
  for _, name in ipairs(names) do
    local kind = adapters.dialect.events[adapters.check_event(name, "on: ")]
    if matcher and not kind.match then check.misuse("on: %s has no matcher", name) end
    run.record("handled", name)
    if matcher then run.record("matchers", name .. " " .. matcher) end
    named = named or name == event
  end
  return named and not run.job.skipped and (not matcher or matchers.matches(matcher)) and handler
    or nil
end

---@param names any
---@param matcher any
---@param handler any
function M.now(names, matcher, handler)
  handler = M.select(names, matcher, handler, run.event.hook_event_name)
  if handler then handler(run.script.env.event) end
end

return M ---@lazy
