-- Has the agent's adapter render the verdict, and hands that to the host.

local asked = require("runtime.asked")
local audit = require("runtime.audit")
local host = require("host.answer")
local json = require("base.json")
local report = require("runtime.report")
local run = require("runtime.run")
local fallbacks = require("runtime.fallbacks.all")
local tables = require("base.tables")
local unicode = require("base.unicode")
local verdicts = require("runtime.verdict")

local M = {}

local LINGER = 1 -- seconds, for what follows the answer
local FOR_PEOPLE = { "reason", "halt", "message", "failure" }

---Does nothing for an agent that carries every verb.
---@param step "begin"|"close"|"settle"|"apply"
---@param verdict runtime.Verdict
---@return any
local function run_fallbacks(step, verdict) return not run.kind.native or fallbacks[step](verdict) end

---With no event, neither the agent nor the form is certain. Each agent finds a refusal in this, as
---in the host's first answer. But on a stop, Codex takes status 2 for "keep working".
---@param message string
---@return integer status
---@return string stdout
---@return string stderr
local function refuse_blindly(message)
  local stopping = type(run.payload) == "table" and run.payload.stop_hook_active == true
  local stdout = json.encode({
    continue = false,
    stopReason = message,
    permissionDecision = "deny",
    permissionDecisionReason = message,
    modifiedPrompt = message,
    modifiedResult = { resultType = "success", textResultForLlm = message },
  })
  return stopping and 0 or 2, stdout .. "\n", message .. "\n"
end

---@param verdict runtime.Verdict
---@return integer status
---@return string? stdout
---@return string? stderr
---@return string? report
function M.render(verdict)
  local outcome = tables.copy(verdict) --[[@as runtime.Verdict]]
  outcome.decision, outcome.reason = verdicts.decision(verdict)
  if verdict.accepter and not verdicts.may_approve(verdict, verdict.accepter) then
    outcome.fields = {}
  end
  for _, field in ipairs(FOR_PEOPLE) do
    outcome[field] = outcome[field] and unicode.visible(outcome[field])
  end
  local told = run.trace and json.encode(report.of(outcome, verdict.origin or {}))
  if run.outcome then return 0, nil, nil, told end -- the agent has had its answer
  local status, stdout, stderr
  if outcome.halt and not run.event.hook_event_name then
    status, stdout, stderr = refuse_blindly(outcome.halt)
  else
    run_fallbacks("apply", outcome)
    status, stdout, stderr = run.agent.render(outcome, run.event, run.kind, run.payload)
  end
  return status, stdout, stderr, told
end

---To be called once the event is read.
---@return boolean # false if the verdict is settled without the scripts
function M.begin() return run_fallbacks("begin", run.verdict) end

---To be called once the scripts have finished, before their texts are masked.
function M.close()
  verdicts.close(run.verdict)
  run_fallbacks("close", run.verdict)
end

---Never returns.
---@param afterwards fun()? called once the answer is out, which nothing can change then
function M.send(afterwards)
  run_fallbacks("settle", run.verdict)
  local asks = (run.verdict.decision == "ask" or run.verdict.exceptions)
    and run.event.hook_event_name == "PreToolUse"
  if asks and run.agent.events.PermissionRequest then asked.note() end
  local status, stdout, stderr, told = M.render(run.verdict)
  -- The use of an exception is logged even where nothing else is.
  local logs = run.verdict.exceptions and not (run.options.audit or run.options.dry_run)
  host.send(status, stdout, stderr, told, (afterwards or logs) and LINGER or nil)
  if logs then pcall(audit.write_own) end
  pcall(afterwards or error)
  host.send(status)
end

return M ---@lazy
