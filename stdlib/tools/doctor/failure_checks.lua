-- The checks that `luahook doctor` makes on what the agent does when a hook entry fails, hangs or
-- never starts.

local configuration = require("runtime.config.apply")
local handlers = require("tools.settings.handlers")
local listed = require("tools.settings.listed")

---The most seconds that an entry's scripts may take.
---@param handler tools.Handler
---@return number
local function longest_run(handler)
  local options, total = handler.line.options, 0
  if not options.listed or handler.line.given.timeout then return options.timeout end
  for _, script in ipairs(listed.of(options)) do
    total = total + (configuration.runs_on(script.own, handler.event) and script.own.timeout or 0)
  end
  local limit = handler.source.agent.events[handler.event].max_timeout
  return math.min(total, limit and limit - 1 or options.run_timeout)
end

---@param handler tools.Handler
---@param complain tools.Complaint
local function check_timeout(handler, complain)
  local source, ours = handler.source, longest_run(handler)
  local field, default, most =
    source.settings.timeout, source.settings.timeout_limits(handler.event)
  local given = tonumber(handler.fields[field])
  local waits = math.min(given and given / source.settings.second or default, most or math.huge)
  if waits > ours or handler.fields.async then return end
  local fault =
    "the agent's timeout of %g s is not longer than luahook's %g s, so the agent gives up first"
  if most and most <= ours then
    return complain(
      fault:format(waits, ours),
      ("add --timeout=%g to this hook entry"):format(most - 1)
    )
  end
  local wanted = handlers.timeout(source, handler.event, handler.line.options)
  complain(
    fault:format(waits, ours),
    ('write "%s": %d'):format(field, wanted),
    handlers.setting(handler, field, wanted)
  )
end

---@param handler tools.Handler
---@param closing agents.FailureSetting?
---@return boolean?
local function has(handler, closing)
  if closing and closing.field then return handler.fields[closing.field] == closing.value end
  return closing and handler.line.closing == closing
end

---@param handler tools.Handler
---@param closing agents.FailureSetting
---@return string fix
---@return tools.Fix?
local function supply(handler, closing)
  if closing.field then
    local fix = ('add "%s": %s'):format(closing.field, ("%q"):format(closing.value))
    return fix, handlers.setting(handler, closing.field, closing.value)
  end
  local line = handler.line
  local can_enclose = line.tail and not line.masked and not line.tail:find("#")
  local function repair(plan) handlers.enclose(plan, handler, closing) end
  return ("write it as %sluahook ...%s"):format(closing.opening or "", closing.ending),
    can_enclose and repair or nil
end

---Where a hook that cannot run must not refuse.
---@param handler tools.Handler
---@param kind agents.Kind
---@param complain tools.Complaint
local function check_open(handler, kind, complain)
  local settings, mode = handler.source.settings, handler.line.options.on_failure
  local loops = kind.refusal == "resume" and settings.open
  local bars = kind.lenient and mode ~= "deny" and mode ~= "halt"
  local effect = loops and "keep the agent working in an endless loop"
    or "block you from repairing the setup"
  local fault = "if luahook is missing or killed, this hook would " .. effect
  local field = (loops or bars) and has(handler, settings.closed) and settings.closed.field
  if field then
    return complain(fault, ('remove "%s"'):format(field), handlers.setting(handler, field, nil))
  end
  -- The npm package gives status 2 when its binary is missing.
  local may_refuse = not settings.needs_status_2 or handler.line.closing or handler.line.prelude
  if loops and settings.closed.ending and may_refuse and not has(handler, settings.open) then
    complain(fault, supply(handler, settings.open))
  end
end

---@param handler tools.Handler
---@param guards boolean whether it runs a ready-made guard
---@param complain tools.Complaint
return function(handler, guards, complain)
  local line, fields, settings = handler.line, handler.fields, handler.source.settings
  local kind, options = handler.source.agent.events[handler.event], line.options
  check_timeout(handler, complain)
  check_open(handler, kind, complain)
  local warns = options.on_failure == "warn" and not options.listed -- those are checked one by one
  if not handlers.must_close(kind, options, true) or options.dry_run or warns and not guards then
    return
  end
  if warns then complain("a guard with --on-failure=warn would fail open", "remove that option") end
  if fields.async or fields.asyncRewake then
    complain("an async hook cannot refuse, so it would fail open", 'remove "async"')
  end
  if line.skippable then
    complain(
      "the shell may skip luahook or not pass it the event, so it would fail open",
      "start the command with luahook"
    )
  end
  if line.masked then
    complain(
      "the shell hides luahook's answer or exit status, so it would fail open",
      "end the command with luahook, and do not redirect its output"
    )
  end
  if
    settings.closed
    and handlers.must_close(kind, options, guards)
    and not has(handler, settings.closed)
  then
    complain(
      "if luahook is missing or killed, this hook would fail open",
      supply(handler, settings.closed)
    )
  end
end
