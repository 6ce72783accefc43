-- What a forked run tells its parent beside the answer: the verdict in one
-- shape for all events, and where it came from.

local codec = require("runtime.codec")
local run = require("runtime.run")
local verdicts = require("runtime.verdict")

---@class runtime.Report
---@field verdict "halt"|"deny"|"ask"|"defer"|"allow"|"none"
---@field reason string?
---@field failure string? luahook's message, if anything failed
---@field script string? which file decided
---@field line integer?
---@field via string? the ready-made script that it uses there
---@field input table? the rewritten tool_input
---@field output any the rewritten tool_response
---@field context string?
---@field message string?
---@field sequence string?
---@field fields table<string, any> from respond()
---@field notes table

---@param verdict runtime.Verdict
---@return string # a runtime.Report, as JSON
return function(verdict)
  local decision, reason = verdicts.decision(verdict)
  local origin = verdict.origin or {}
  return codec.encode({
    verdict = verdict.halt and "halt" or decision or "none",
    reason = verdict.halt or reason,
    failure = verdict.failure,
    script = origin.script,
    line = origin.line,
    via = origin.via,
    input = verdict.input,
    output = verdict.output,
    context = verdict.context,
    message = verdict.message,
    sequence = verdict.sequence,
    fields = verdict.fields,
    notes = run.notes,
  })
end
