-- Code that runs once every script has had its turn, and so sees the final input or output.

local check = require("base.check")
local json = require("base.json")
local on = require("runtime.verbs.on")
local rewrite = require("runtime.verbs.rewrite")
local run = require("runtime.run")
local scripts = require("runtime.scripts")
local steps = require("runtime.steps")
local texts = require("runtime.texts")

local final = {}

---The running script's `event`, with the other scripts' rewrites.
---@return table
local function current_event()
  local env = run.script.env
  local event = rawget(env, "event")
  if type(event) ~= "table" then return env.event end
  event.tool_input = json.copy(run.event.tool_input)
  event.tool_response = json.copy(run.event.tool_response)
  return event
end

---Leaves a step for later, on behalf of the running script.
---@param step table a runtime.Step without its job, script and body
---@param code fun()
local function add(step, code)
  if not run.step then check.misuse("final: only a hook's script can use this module") end
  step.job, step.script, step.body = run.job, run.script, function() scripts.call(code) end
  steps.add(step)
end

---@param last boolean?
---@param events any
---@param matcher any
---@param handler any
local function add_handler(last, events, matcher, handler)
  local name, verdict, is_wanted = run.event.hook_event_name, run.verdict, nil
  local selected = on.select(events, matcher, handler, name)
  if not selected and name == "PermissionRequest" then
    selected = on.select(events, matcher, handler, "PreToolUse")
    is_wanted = function() return verdict.input ~= nil end
  end
  if not selected then return end
  if run.step and run.step.masks then return end -- the verdict is settled
  local step = { phase = "final", last = last, is_wanted = is_wanted }
  add(step, function() selected(current_event()) end)
  steps.protect()
end

---Like `on`, but the handler runs after all the scripts, unless one has denied the call or halted.
---It cannot rewrite the input. A handler for PreToolUse also runs on PermissionRequest, if a script
---rewrites the input there.
---@param events luahook.EventName|luahook.EventName[]
---@param matcher string exact names joined by `|`, or a regex
---@param handler fun(event: luahook.Event)
---@overload fun(events: luahook.EventName|luahook.EventName[], handler: fun(event: luahook.Event))
function final.on(events, matcher, handler) add_handler(nil, events, matcher, handler) end

---Like `final.on`, but runs after all of its handlers, and only if no guard has denied the call.
---These handlers run in the order in which they were added, and can use the `verdict` module.
---@param events luahook.EventName|luahook.EventName[]
---@param matcher string exact names joined by `|`, or a regex
---@param handler fun(event: luahook.Event)
---@overload fun(events: luahook.EventName|luahook.EventName[], handler: fun(event: luahook.Event))
function final.last(events, matcher, handler) add_handler(true, events, matcher, handler) end

---Calls `work` after luahook has answered the agent, like a background script. The agent does not
---wait for it, and its event has credentials masked.
---@param work fun(event: luahook.Event)
function final.later(work)
  check.expect(work, "function", "final.later: the function")
  add({ phase = "background" }, function()
    local env = run.script.env
    rawset(env, "event", json.copy(run.event))
    work(env.event)
  end)
  steps.protect()
end

---@param mask function
local function mask_output(mask)
  local masked = mask(current_event().tool_response, "output")
  if masked ~= nil then rewrite.output(run.verdict, function() return masked end) end
end

---The texts are out of the verdict while this runs, so a failure cannot leave one unmasked.
---@param mask function
local function mask_texts(mask)
  local found = texts.withhold(run.verdict)
  for name, text in pairs(found) do
    found[name] = check.expect(mask(text, "text"), "string?", "final.mask: a masked text") or text
  end
  texts.set(run.verdict, found)
end

---Calls `mask` last of all, even after a denial, a halt or a failure. It receives the tool's final
---output, and each reason, context and message of any script. It returns the value to send
---instead, or nil to keep it. If it fails on the output, the agent is halted.
---@param mask fun(value: any, what: "output"|"text"): any
function final.mask(mask)
  check.expect(mask, "function", "final.mask: the mask")
  if run.outcome then check.misuse("final.mask cannot be used in the background") end
  run.record("handled", "PostToolUse")
  local job, verdict, last = run.job, run.verdict, run.script and run.script.builtin ~= nil
  local has_output = run.event.hook_event_name == "PostToolUse" and run.event.tool_response ~= nil
  local function output() mask_output(mask) end
  job.has_masked = job.has_masked or last
  if job.dry_run then
    if has_output then add({ phase = "final" }, output) end
  else
    if has_output and not job.skipped then
      add({ phase = "output", masks = { output = true }, mode = "halt", last = last }, output)
    end
    local function has_texts() return next(texts.of(verdict)) ~= nil end
    add(
      { phase = "texts", masks = { texts = true }, is_wanted = has_texts, last = last },
      function() mask_texts(mask) end
    )
  end
  steps.protect()
end

return final ---@lazy
