-- on(): calls a handler if the event is one of those that it names.

local events = require("runtime.events")
local run = require("runtime.run")

local expect = run.expect

---@param names string|string[]
---@param matcher string|function|nil
---@param handler function?
return function(names, matcher, handler)
  if handler == nil then
    matcher, handler = nil, matcher --[[@as function]]
  end
  expect(handler, "function", "on: the last argument")
  expect(matcher, "string?", "on: the matcher")
  if type(names) ~= "table" or names[1] == nil then
    names = {
      expect(names --[[@as string]], "string", "on: the event"),
    }
  end
  local wanted = false
  for _, name in ipairs(names) do
    if not events[name] then
      local nearest = require("runtime.suggest").nearest(tostring(name), events)
      run.misuse("on: unknown event '%s' (did you mean %s?)", name, nearest)
    end
    if matcher and not events[name].match then run.misuse("on: %s has no matcher", name) end
    run.note("handled", name)
    if matcher then run.note("matchers", name .. " " .. matcher) end
    wanted = wanted or name == run.event.hook_event_name
  end
  if
    wanted
    and (
      not matcher or require("runtime.matcher").fits(matcher --[[@as string]])
    )
  then
    handler(run.script.env.event)
  end
end
