-- The verbs, with which a script speaks. stdlib/meta/globals.lua documents them.
-- The longer ones keep their bodies in other files.

local adapters = require("agents.adapters")
local check = require("base.check")
local export = require("runtime.verbs.export")
local respond = require("runtime.verbs.respond")
local rewrite = require("runtime.verbs.rewrite")
local run = require("runtime.run")
local steps = require("runtime.steps")
local terminal = require("runtime.verbs.terminal")
local verdicts = require("runtime.verdict")

local expect = check.expect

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
  expect(reason, "string?", "allow: the reason")
  if not adapters.is_unknown_shell(run.event) then verdicts.allow(verdict, reason) end
end

function VERBS.halt(verdict, reason) verdicts.halt(verdict, stated(reason, "halt")) end

function VERBS.add_context(verdict, text)
  verdict.context = verdicts.join(verdict.context, expect(text, "string", "add_context: the text"))
end

function VERBS.tell_user(verdict, text)
  verdict.message = verdicts.join(verdict.message, expect(text, "string", "tell_user: the text"))
end

function VERBS.terminal_notify(verdict, what)
  verdict.sequence = terminal.append(verdict.sequence, what)
end

function VERBS.rewrite_input(...) rewrite.input(...) end

function VERBS.rewrite_output(...) rewrite.output(...) end

VERBS.respond = respond

function VERBS.export_env(_, name, value) export(name, value) end

---@param verb string
local function cannot_carry(verb)
  if run.outcome then
    check.misuse(
      "%s cannot be used in the background, because the agent has already received the answer",
      verb
    )
  end
  local name, able = run.event.hook_event_name, {}
  for event, kind in pairs(adapters.dialect.events) do
    if verdicts.carries(kind, verb) then able[#able + 1] = event end
  end
  table.sort(able)
  local loops = verb == "add_context" and run.kind.refusal == "resume"
  local advice = loops and ", where it would loop (deny keeps the agent working)" or ""
  check.misuse(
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
    steps.update()
    if name == "deny" or name == "halt" then error(run.END) end
  end
end

return M ---@lazy
