-- Claude Code's answer. A refusal goes out in three ways at once, since any one may be lost: the
-- event's own JSON, the reason on stderr, and the exit status.

local json = require("base.json")
local unicode = require("base.unicode")

local CAP = 10000 -- UTF-16 units that the agent takes in one string

---@param text string?
---@return string?
local function capped(text) return text and #text > CAP and unicode.cut(text, CAP) or text end

---@param text string?
---@return string?
local function plain(text) return text and unicode.utf8((text:gsub("\0", "\u{FFFD}"))) .. "\n" end

---Writes the decision into the answer (`top`) and its hookSpecificOutput (`own`).
---@param outcome agents.Outcome
---@param form agents.Refusal?
---@param top table
---@param own table
local function put_decision(outcome, form, top, own)
  local decision, reason = outcome.decision, outcome.reason
  if form == "permission" then
    own.permissionDecision, own.permissionDecisionReason = decision, reason
    if decision ~= "deny" then own.updatedInput = outcome.input end
  elseif form == "request" then
    if decision == "allow" then
      own.decision = { behavior = "allow", updatedInput = outcome.input }
      own.decision.updatedPermissions = own.updatedPermissions
    elseif decision == "deny" then
      own.decision = { behavior = "deny", message = reason }
      own.decision.interrupt = outcome.halt ~= nil or own.interrupt
    end
    own.updatedPermissions, own.interrupt = nil, nil
  elseif decision == "deny" then
    top.decision, top.reason = "block", reason
    if form == "action" then
      own.action, own.content = "decline", nil
    end
  end
end

---@param outcome agents.Outcome
---@param event table
---@param kind agents.Kind
---@return string?
local function stdout(outcome, event, kind)
  local denied = outcome.decision == "deny"
  if kind.refusal == "exit" and denied then return nil end
  local text = kind.plain and not denied and (outcome.fields.worktreePath or outcome.context)
  if text then -- the agent would take text in braces for JSON
    return plain(capped(text:find("^%s*{") and "Context: " .. text or text))
  end

  local top, own = {}, json.copy(outcome.fields)
  put_decision(outcome, kind.refusal, top, own)
  if not kind.plain then own.additionalContext = capped(outcome.context) end
  own.initialUserMessage, own.updatedToolOutput = capped(own.initialUserMessage), outcome.output
  if next(own) then
    own.hookEventName, top.hookSpecificOutput = event.hook_event_name, own
  end
  if outcome.halt then
    top.continue, top.stopReason = false, outcome.halt
  end
  top.systemMessage, top.terminalSequence = capped(outcome.message), outcome.sequence
  return next(top) and json.encode(top) .. "\n"
end

---@param outcome agents.Outcome
---@return string?
local function stderr(outcome)
  if outcome.decision ~= "deny" then return outcome.failure end
  if outcome.failed_closed or not outcome.failure then return outcome.reason end
  return outcome.reason .. "\n" .. outcome.failure
end

---@param outcome agents.Outcome
---@param event table
---@param kind agents.Kind
---@return integer status
---@return string? stdout
---@return string? stderr
return function(outcome, event, kind)
  local refused = outcome.decision == "deny" or outcome.failed_closed
  return refused and 2 or 0, stdout(outcome, event, kind), plain(stderr(outcome))
end
