-- The verbs, with which a script speaks. stdlib/meta/globals.lua documents them.
-- The rarer ones keep their bodies in other files.

local answer = require("runtime.answer")
local events = require("runtime.events")
local options = require("runtime.options")
local run = require("runtime.run")
local verdicts = require("runtime.verdict")

local expect = run.expect

---Each changes the verdict, on the events that can carry it.
---@type table<string, fun(verdict: runtime.Verdict, ...: any)>
local VERBS = {}

---@param reason any
---@param verb string
---@return string
local function stated(reason, verb)
  if expect(reason, "string", verb .. ": the reason"):find("%S") then return reason end
  return "A hook gave no reason."
end

function VERBS.deny(verdict, reason) verdicts.decide(verdict, "deny", stated(reason, "deny")) end

function VERBS.ask(verdict, reason) verdicts.decide(verdict, "ask", stated(reason, "ask")) end

function VERBS.defer(verdict) verdicts.decide(verdict, "defer") end

function VERBS.allow(verdict, reason)
  verdict.allow = { script = run.script, reason = expect(reason, "string?", "allow: the reason") }
  if not verdict.decision then verdicts.attribute(verdict) end
end

function VERBS.halt(verdict, reason) verdicts.halt(verdict, stated(reason, "halt")) end

function VERBS.add_context(verdict, text)
  verdict.context = verdicts.join(verdict.context, expect(text, "string", "add_context: the text"))
end

function VERBS.tell_user(verdict, text)
  verdict.message = verdicts.join(verdict.message, expect(text, "string", "tell_user: the text"))
end

function VERBS.terminal_notify(verdict, what)
  verdict.sequence = require("runtime.terminal").append(verdict.sequence, what)
end

function VERBS.rewrite_input(verdict, changes) require("runtime.rewrite").input(verdict, changes) end

function VERBS.rewrite_output(verdict, changes) require("runtime.rewrite").output(verdict, changes) end

function VERBS.respond(verdict, fields) require("runtime.respond")(verdict, fields) end

function VERBS.export_env(_, name, value) require("runtime.export")(name, value) end

---@param verb string
local function cannot_carry(verb)
  local name, able = run.event.hook_event_name, {}
  for event, kind in pairs(events) do
    if verdicts.carries(kind, verb) then able[#able + 1] = event end
  end
  table.sort(able)
  local loops = verb == "add_context" and run.kind.refusal == "resume"
  local advice = loops and ", where it would loop (deny keeps the agent working)" or ""
  run.misuse(
    "%s cannot be used on %s%s. It works on %s",
    verb,
    name,
    advice,
    table.concat(able, ", ")
  )
end

local M = {}

for name, verb in pairs(VERBS) do
  M[name] = function(...)
    local verdict = run.verdict
    if not verdicts.carries(run.kind, name) then cannot_carry(name) end
    if not verdict.origin then verdicts.attribute(verdict) end
    verb(verdict, ...)
    if verdicts.is_final(verdict) then answer.send() end
    run.prepared = nil
    answer.prepare()
    if name == "deny" then error(run.END) end
  end
end

---@param mode runtime.Mode
function M.on_failure(mode)
  if not options.MODES[mode] then
    run.misuse("on_failure: unknown mode %s", require("runtime.suggest").among(mode, options.MODES))
  end
  run.script.mode = mode
  answer.prepare()
end

return M
