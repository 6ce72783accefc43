-- Renders the verdict in the form that its event takes, and hands it to the host.

local codec = require("runtime.codec")
local host = require("host.answer")
local options = require("runtime.options")
local run = require("runtime.run")
local verdicts = require("runtime.verdict")

local M = {}

local CAP = 10000 -- UTF-16 units that the client takes in one string

---@param text string?
---@return string?
local function capped(text)
  return text and #text > CAP and require("runtime.text").cut(text, CAP) or text
end

---@param text string?
---@return string?
local function plain(text)
  if not text then return nil end
  if text:find("^[ -~]*$") then return text .. "\n" end
  return require("runtime.text").utf8((text:gsub("\0", "\u{FFFD}"))) .. "\n"
end

---Writes a decision into the answer (`top`) and its hookSpecificOutput (`own`).
---@param verdict runtime.Verdict
---@param top table
---@param own table
local function put_decision(verdict, top, own)
  local form = run.kind.refusal
  local decision, reason = verdicts.decision(verdict)
  if form == "permission" then
    own.permissionDecision, own.permissionDecisionReason = decision, reason
    if decision ~= "deny" then own.updatedInput = verdict.input end
  elseif form == "request" then
    if decision == "allow" then
      own.decision = { behavior = "allow", updatedInput = verdict.input }
      own.decision.updatedPermissions = own.updatedPermissions
    elseif decision == "deny" then
      own.decision = { behavior = "deny", message = reason }
      own.decision.interrupt = verdict.halt ~= nil or own.interrupt
    end
    own.updatedPermissions, own.interrupt = nil, nil
  elseif decision == "deny" then
    top.decision, top.reason = "block", reason
    if form == "action" then
      own.action, own.content = "decline", nil
    end
  elseif verdict.failure and own.action == "accept" then -- an approval, like allow
    own.action, own.content = nil, nil
  end
end

---@param verdict runtime.Verdict
---@return string?
local function stdout(verdict)
  local kind, denied = run.kind, verdict.decision == "deny"
  if kind.refusal == "exit" and denied then return nil end
  local text = kind.plain and not denied and (verdict.fields.worktreePath or verdict.context)
  if text then -- the client would take text in braces for JSON
    return plain(capped(text:find("^%s*{") and "Context: " .. text or text))
  end

  local top, own = {}, codec.copy(verdict.fields)
  put_decision(verdict, top, own)
  if not kind.plain then own.additionalContext = capped(verdict.context) end
  own.updatedToolOutput = verdict.output
  if next(own) then
    own.hookEventName, top.hookSpecificOutput = run.event.hook_event_name, own
  end
  if verdict.halt then
    top.continue, top.stopReason = false, verdict.halt
  end
  top.systemMessage, top.terminalSequence = capped(verdict.message), verdict.sequence
  return next(top) and codec.encode(top) .. "\n"
end

---@param verdict runtime.Verdict
---@return integer status
---@return string? stdout
---@return string? stderr
---@return string? report
function M.render(verdict)
  local denied = verdict.decision == "deny"
  local stderr = verdict.failure
  if denied and not verdict.failed_closed then stderr = verdicts.join(verdict.reason, stderr) end
  if denied and verdict.failed_closed then stderr = verdict.reason end
  return (denied or verdict.failed_closed) and 2 or 0,
    stdout(verdict),
    plain(stderr),
    run.notes and require("runtime.report")(verdict)
end

---Tells the host what to send if the run is cut short from here on. That ends every
---script, so it takes the stricter of the running one's mode and the command line's.
---@param cause string? default: whatever cut it short
function M.prepare(cause)
  local script, mode = run.script, verdicts.default_mode()
  if script and script.mode and options.MODES[script.mode] > options.MODES[mode] then
    mode = script.mode --[[@as runtime.Mode]]
  end
  while script and script.builtin do -- the line to look at is the one that uses it
    script = script.caller
  end
  if run.prepared and run.prepared.script == script and run.prepared.mode == mode then return end
  run.prepared = run.event.hook_event_name and { script = script, mode = mode }
  local verdict = {}
  for key, value in pairs(run.verdict) do
    verdict[key] = value
  end
  verdicts.fail(verdict, mode, cause or (script and script.name or "") .. host.HOLE)
  if script and run.notes and not run.verdict.decision then
    verdict.origin = { script = script.name }
  end
  local status, out, err, report = M.render(verdict)
  host.prepare(status, out, err, report, script and "@" .. script.name)
end

---Never returns.
function M.send() host.send(M.render(run.verdict)) end

return M
