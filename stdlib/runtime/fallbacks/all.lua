-- What an agent cannot carry is replaced by the nearest thing that is no weaker. A run under
-- Claude Code, which carries all, never loads this.

local approval = require("runtime.fallbacks.approval")
local tool_mapping = require("agents.tool_mapping")
local duplicate = require("runtime.fallbacks.duplicate_hook")
local json = require("base.json")
local outputs = require("agents.outputs")
local run = require("runtime.run")
local turn = require("runtime.fallbacks.turn")
local verdicts = require("runtime.verdict")

local join = verdicts.join

local M = {}

local HALTED = "Every call is refused until the user's next prompt: stop, and tell them why."
local UNHALTED = "luahook: the halt cannot be recorded, so later calls will not be refused (%s)."
local NO_APPROVAL =
  "This call needs the user's approval, which a hook cannot get under %s. Stop and \z
  tell them so."
local REPLACED = "[The call has run. A hook rewrote its output, which follows.]"

---Before the scripts run.
---@param verdict runtime.Verdict
---@return boolean # whether they are to
function M.begin(verdict)
  local kind = run.kind
  verdict.yielded = duplicate.exists() or nil
  if verdict.yielded or kind.cancelled then return false end
  if kind.terminal then require("runtime.fallbacks.terminal")() end
  if run.event.hook_event_name == "UserPromptSubmit" then turn.on_prompt(verdict) end
  local halted = (kind.refusal == "permission" or kind.refusal == "resume") and turn.halted()
  if halted and kind.refusal == "resume" then return false end
  local objection = halted and join(halted, HALTED) or kind.objection
  if objection then verdicts.decide(verdict, "deny", objection) end
  if kind.forgetful then turn.on_stop() end
  return not objection
end

---@param verdict runtime.Verdict
---@return boolean # whether it needs a dialog that the agent lacks
local function lacks_dialog(verdict)
  return verdict.decision == "defer" or verdict.decision == "ask" and not verdicts.native("ask")
end

---@param verdict runtime.Verdict
---@return boolean # whether it has a new input that the agent would not take
local function lacks_rewrite(verdict)
  if not verdict.input or verdict.decision == "deny" or verdicts.native("rewrite_input") then
    return false
  end
  return json.encode(run.input) ~= json.encode(verdict.input)
end

---@param verdict runtime.Verdict
---@return string? # why later calls must be refused, if they must
local function lasting_halt(verdict)
  if verdict.halt and not verdicts.native("halt") then return verdict.halt end
  if verdict.output and not verdicts.native("rewrite_output") and not verdicts.native("deny") then
    return ("A hook had to rewrite a tool's output, and %s cannot."):format(run.agent.title)
  end
end

---Once the scripts have finished: writes the texts that need masking too.
---@param verdict runtime.Verdict
function M.close(verdict)
  if not lacks_rewrite(verdict) then return end
  local input, tool = run.event.tool_input, run.agent.tools[run.payload.tool_name]
  verdict.instead =
    json.encode(tool_mapping.own_input(input, tool, run.payload.tool_input or input))
end

---Once the verdict is final: spends, issues and records what its fallbacks need.
---@param verdict runtime.Verdict
function M.settle(verdict)
  if verdict.yielded or run.kind.cancelled then return end
  local halt = lasting_halt(verdict)
  local problem = halt and turn.halt(halt)
  verdict.lasting = halt and not problem
  if problem then verdicts.warn(verdict, UNHALTED:format(problem)) end
  if run.kind.refusal == "resume" then turn.after_stop(verdict) end
  if lacks_dialog(verdict) and verdict.asks ~= "deny" and not lacks_rewrite(verdict) then
    verdict.advice = run.agent.no_codes and NO_APPROVAL:format(run.agent.title) or approval.claim()
    verdict.approved = not verdict.advice
  end
  if not verdict.decision and not verdict.failure then duplicate.note_run() end
end

---@param outcome agents.Outcome
---@param reason string?
local function deny(outcome, reason)
  outcome.decision, outcome.reason = "deny", reason
end

---Before a call.
---@param outcome runtime.Verdict
local function replace_decision(outcome)
  if lacks_rewrite(outcome) then
    local advice = outcome.instead and " Make it with this input instead: " .. outcome.instead
    deny(outcome, "A hook refused this call." .. (advice or ""))
  elseif outcome.approved or outcome.decision == "allow" and not verdicts.native("allow") then
    outcome.decision, outcome.reason = nil, nil
  elseif lacks_dialog(outcome) then
    deny(outcome, join(outcome.reason or "A hook deferred this call.", outcome.advice))
    outcome.message = join(outcome.message, outcome.reason)
  end
end

---After a call, a denial's reason takes the place of the output.
---@param outcome runtime.Verdict
local function replace_output(outcome)
  if verdicts.native("rewrite_output") and not outcome.decision then return end
  if verdicts.native("deny") and not outcome.halt then
    deny(outcome, join(join(REPLACED, outputs.text(run.event.tool_response)), outcome.reason))
  end
  outcome.output = nil
end

---Moves each text to a channel that the event has, or drops it.
---@param outcome runtime.Verdict
local function reroute_texts(outcome)
  local about_call = run.kind.match == "tool_name"
  if outcome.decision == "deny" and not verdicts.native("deny") then
    local channel = about_call and "context" or "message"
    outcome[channel] = join(outcome.reason, outcome[channel])
    outcome.decision, outcome.reason = nil, nil
  elseif outcome.failed_closed and not outcome.decision then
    outcome.message = join(outcome.failure, outcome.message)
  elseif outcome.decision == "deny" and about_call then
    outcome.reason, outcome.context = join(outcome.reason, outcome.context), nil
  end
  if not verdicts.native("add_context") then outcome.context = nil end
  if not verdicts.native("tell_user") then outcome.message = nil end
end

---Leaves in an outcome only what the agent carries. It has no effect beyond that, since the
---prepared answer comes through here too.
---@param outcome runtime.Verdict a copy
function M.apply(outcome)
  local halt = lasting_halt(outcome)
  replace_decision(outcome)
  if outcome.output then replace_output(outcome) end
  if outcome.halt and not verdicts.native("halt") then
    outcome.message, outcome.halt = join(outcome.message, outcome.halt), nil
  end
  if halt and run.kind.match == "tool_name" then
    deny(outcome, join(outcome.reason or halt, outcome.lasting and HALTED or nil))
  end
  if outcome.decision == "deny" or not verdicts.native("rewrite_input") then outcome.input = nil end
  if run.kind.refusal == "resume" and approval.code_in(outcome.reason or "") then
    outcome.reason = "A hook says: " .. outcome.reason -- it comes back as a prompt
  end
  reroute_texts(outcome)
end

return M ---@lazy
