-- The one verdict that all the scripts of a run fill in, and how its parts combine.

local host = require("host.answer")
local run = require("runtime.run")
local tables = require("base.tables")
local terminal = require("runtime.verbs.terminal")

local M = {}

---An outcome in the making. Its `decision` is never "allow", which is kept apart.
---@class runtime.Verdict: agents.Outcome
---@field allows table<string, string>? the scripts that allow, each with its job's id
---@field allow_reason string?
---@field rule string? the id of the one that gave the decision
---@field rules string[]? the ids of all that denied or asked
---@field exceptions string[]? the ids of those that an exception lifted
---@field accepter string? the id of the job that accepts an elicitation
---@field failed table<string, true>? the ids of the jobs whose approvals are void, or "all"
---@field asks "deny"|"dialog"|nil that option of the job that asked or deferred
---@field rewriter { name: string, mode: runtime.Mode? }? the script that rewrote the input last
---@field instead string? the rewritten input, for the model, where the agent cannot take one
---@field scripts runtime.Decision[]? for the report
---@field origin table? the script and line that decided, for the report
---@field advice string? how to have an ask approved, where the agent has no dialog
---@field approved boolean? whether it has been
---@field lasting boolean? whether later calls will be refused, where the agent cannot halt
---@field yielded boolean? whether this entry leaves the event to its duplicate

---What one job decided.
---@class runtime.Decision
---@field script string
---@field verdict "halt"|"deny"|"ask"|"defer"|"allow"|"none"
---@field reason string?
---@field failed boolean?
---@field dry_run boolean?

local RANK = { none = 0, allow = 1, defer = 2, ask = 3, deny = 4, halt = 5 }
local UNATTENDED =
  "This needs the user's approval, which is not available in this run (--asks=deny)."

---@alias runtime.Mode "halt"|"deny"|"ask"|"warn"

---The failure modes, by strictness.
M.MODES = { halt = 4, deny = 3, ask = 2, warn = 1 }

---@param first string?
---@param second string?
---@return string?
function M.join(first, second)
  return first and second and first .. "\n" .. second or first or second
end

---@param kind agents.Kind
---@param verb string
---@return boolean
function M.carries(kind, verb)
  if verb == "deny" then return kind.refusal ~= nil end
  if verb == "respond" then return kind.fields ~= nil end
  return kind.verbs[verb] == true
end

---Whether the agent needs no fallback for a verb that the event carries.
---@param verb string
---@return boolean
function M.native(verb)
  local kind = run.kind
  if verb == "ask" and kind.dialog then return (run.verdict.asks or run.job.asks) == "dialog" end
  return not kind.native or kind.native[verb] == true
end

---The user's script that is speaking, and its line. For a ready-made script, that is its `use`.
---@return string? script
---@return integer? line
function M.where()
  local site = run.script and run.script.site
  if site then return site.script, site.line end
  return host.where()
end

---Remembers which line of which script is speaking.
---@param verdict runtime.Verdict
function M.attribute(verdict)
  if not run.trace then return end
  local running = run.script or {}
  local script, line = M.where()
  verdict.origin = { script = script or running.name, line = line, via = running.builtin }
end

---Notes what the running job has decided. A prepared answer is a shallow copy of the verdict, so
---here and below, a table inside the verdict is replaced and not changed.
---@param verdict runtime.Verdict
---@param decision string
---@param reason string?
---@param failed boolean?
local function note(verdict, decision, reason, failed)
  local slot = verdict.scripts and run.job.slot
  if not slot then return end
  local noted = tables.copy(verdict.scripts[slot])
  if RANK[decision] > RANK[noted.verdict] then
    noted.verdict, noted.reason = decision, reason
  end
  noted.failed = noted.failed or failed
  verdict.scripts = tables.copy(verdict.scripts)
  verdict.scripts[slot] = noted
end

---The strictest decision wins; the reasons for it are joined.
---@param verdict runtime.Verdict
---@param decision "deny"|"ask"|"defer"
---@param reason string?
---@param rule string? its id
function M.decide(verdict, decision, reason, rule)
  if decision == "ask" and run.job.asks == "deny" then
    decision, reason = "deny", M.join(reason, UNATTENDED)
  end
  note(verdict, decision, reason)
  if decision == verdict.decision then
    local is_repeated = rule and (verdict.reason or ""):find(reason --[[@as string]], 1, true)
    verdict.reason = is_repeated and verdict.reason or M.join(verdict.reason, reason)
    verdict.rule = verdict.rule or rule
  elseif RANK[decision] > RANK[verdict.decision or "none"] then
    verdict.decision, verdict.reason, verdict.asks = decision, reason, run.job.asks
    verdict.rule = rule
    M.attribute(verdict)
  end
end

---@return string # tells the running script from every other
local function script_id() return run.job.id .. " " .. run.script.name end

---@param verdict runtime.Verdict
---@param reason string?
function M.allow(verdict, reason)
  verdict.allows, verdict.allow_reason = verdict.allows or {}, reason
  verdict.allows[script_id()] = run.job.id
  note(verdict, "allow", reason)
  if not verdict.decision then M.attribute(verdict) end
end

---Records a new input. Other scripts have not seen it, so their approvals are void.
---@param verdict runtime.Verdict
---@param input table encoded
function M.rewrite(verdict, input)
  local id, mode = script_id(), run.script.mode or M.default_mode()
  verdict.input, verdict.rewriter = input, { name = run.script.name, mode = mode }
  verdict.allows = verdict.allows and { [id] = verdict.allows[id] }
end

---@param verdict runtime.Verdict
---@param reason string
function M.halt(verdict, reason)
  verdict.halt = reason
  note(verdict, "halt", reason)
  if run.kind.refusal == "resume" then -- there a denial says the opposite: keep working
    verdict.decision, verdict.reason = nil, nil
  elseif run.kind.refusal then
    M.decide(verdict, "deny", reason)
  end
  M.attribute(verdict)
end

---Whether nothing that a later script does could matter.
---@param verdict runtime.Verdict
---@return boolean
function M.is_final(verdict)
  return verdict.halt ~= nil or verdict.decision == "deny" and run.kind.refusal ~= "feedback"
end

---Whether an approval by this job counts. A failure voids it, and so does the use of an exception.
---@param verdict runtime.Verdict
---@param job string? its id
---@return boolean
function M.may_approve(verdict, job)
  return not verdict.exceptions
    and not (verdict.failed and (verdict.failed.all or verdict.failed[job]))
end

---What the verdict comes to.
---@param verdict runtime.Verdict
---@return "deny"|"ask"|"defer"|"allow"|nil decision
---@return string? reason
function M.decision(verdict)
  if verdict.decision then return verdict.decision, verdict.reason end
  for _, job in pairs(verdict.allows or {}) do
    if M.may_approve(verdict, job) then return "allow", verdict.allow_reason end
  end
end

---The verdict, as the module of that name shows it.
---@param verdict runtime.Verdict
---@return verdict
function M.outcome(verdict)
  local decision, reason = M.decision(verdict)
  if verdict.halt then return { decision = "halt", reason = verdict.halt } end
  return { decision = decision, reason = reason, rule = verdict.rule }
end

---The mode of a job whose script has chosen none.
---@param job runtime.Job? default: the running one
---@return runtime.Mode
function M.default_mode(job)
  return (job or run.job).on_failure or run.kind.lenient and "warn" or "deny"
end

---@param first runtime.Mode
---@param second runtime.Mode?
---@return runtime.Mode
function M.stricter(first, second)
  return second and M.MODES[second] > M.MODES[first] and second or first
end

---Tells the user, by whatever means the event has.
---@param verdict runtime.Verdict
---@param message string
function M.warn(verdict, message)
  if M.carries(run.kind, "tell_user") then
    verdict.message = M.join(message, verdict.message)
  elseif M.carries(run.kind, "terminal_notify") then
    verdict.sequence = terminal.warning(message, verdict.sequence)
  end
end

---A failure's message for the user at a terminal, who does not need the advice at its end.
---@param message string
---@return string
function M.without_advice(message) return (message:gsub(" " .. host.ADVICE:gsub("%p", "%%%0"), "")) end

---Applies a failure.
---@param verdict runtime.Verdict
---@param mode runtime.Mode?
---@param cause string
function M.fail(verdict, mode, cause)
  local kind = run.kind
  local lead = cause == host.HOLE and "luahook" or "luahook: " -- the host fills in ": cause"
  local message = ("%s%s. %s"):format(lead, cause, host.ADVICE)
  verdict.failure = M.join(verdict.failure, message)
  mode = run.outcome and "warn" or mode or M.default_mode()
  -- A configuration's scripts are independent. Those named on one command line are one hook.
  verdict.failed = tables.copy(verdict.failed or {})
  verdict.failed[mode == "warn" and run.options.listed and run.job.id or "all"] = true
  note(verdict, "none", nil, true)

  if not run.event.hook_event_name then
    verdict.halt, verdict.failed_closed = message, true
  elseif mode == "halt" and M.carries(kind, "halt") then
    M.halt(verdict, message)
    verdict.failed_closed = kind.refusal ~= "resume"
  elseif mode == "warn" or kind.refusal == "resume" and run.event.stop_hook_active == true then
    M.warn(verdict, message)
  elseif mode == "ask" and M.carries(kind, "ask") and not kind.unattended then
    M.decide(verdict, "ask", message)
    if kind.refusal == "request" then M.warn(verdict, message) end -- its dialog shows no reason
  else
    if kind.refusal then M.decide(verdict, "deny", message) end
    verdict.failed_closed = true
  end
end

---Fails the run if the agent would discard a rewrite of the input.
---@param verdict runtime.Verdict
function M.close(verdict)
  local decision = M.decision(verdict)
  if not verdict.input or decision == "deny" then return end
  local condition = decision == "defer" and "with defer"
    or run.kind.refusal == "request"
      and decision ~= "allow"
      and "on PermissionRequest without allow"
  if not condition then return end
  local cause = ("%s: the agent ignores rewrite_input %s"):format(verdict.rewriter.name, condition)
  M.fail(verdict, verdict.rewriter.mode, cause)
end

return M ---@lazy
