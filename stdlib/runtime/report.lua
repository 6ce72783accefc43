-- What a forked run tells its parent beside the answer: the verdict in one
-- shape for all events, and where it came from.

local run = require("runtime.run")

local M = {}

---@class runtime.Report
---@field verdict "halt"|"deny"|"ask"|"defer"|"allow"|"none"
---@field agent string its name
---@field approved boolean? an approval code let the ask pass
---@field yielded boolean? the scripts ran from the agent's own settings, not from this entry
---@field reason string?
---@field rule string? the id of the rule that decided
---@field rules string[]? the ids of all that denied or asked
---@field exceptions string[]? the ids of those that an exception lifted
---@field failure string? luahook's message, if anything failed
---@field script string? which file decided
---@field line integer?
---@field via string? the ready-made script that it uses there
---@field scripts runtime.Decision[]? what each script decided
---@field input table? the rewritten tool_input
---@field output any the rewritten tool_response
---@field context string?
---@field message string?
---@field sequence string?
---@field fields table<string, any> from respond()
---@field trace runtime.Trace

---@param outcome runtime.Verdict
---@param origin table
---@return runtime.Report
function M.of(outcome, origin)
  return {
    verdict = outcome.halt and "halt" or outcome.decision or "none",
    agent = run.agent.name,
    approved = outcome.approved,
    yielded = outcome.yielded,
    reason = outcome.halt or outcome.reason,
    rule = outcome.rule,
    rules = outcome.rules,
    exceptions = outcome.exceptions,
    failure = outcome.failure,
    script = origin.script,
    line = origin.line,
    via = origin.via,
    scripts = outcome.scripts,
    input = outcome.input,
    output = outcome.output,
    context = outcome.context,
    message = outcome.message,
    sequence = outcome.sequence,
    fields = outcome.fields,
    trace = run.trace,
  }
end

return M ---@lazy
