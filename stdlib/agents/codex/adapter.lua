-- Codex CLI. Its events are close to the dialect, but it drops a whole answer, and runs the tool,
-- over one field that the event does not take.

local tool_mapping = require("agents.tool_mapping")
local dialect = require("agents.dialect")
local json = require("base.json")
local outputs = require("agents.outputs")

local EVENTS = dialect.events({
  PreToolUse = { "PreToolUse", "deny", "rewrite_input", "add_context", "tell_user" },
  PermissionRequest = { "PermissionRequest", "deny", "ask", "allow", "tell_user" },
  PostToolUse = { "PostToolUse", "deny", "add_context", "tell_user" },
  UserPromptSubmit = { "UserPromptSubmit", "deny", "halt", "add_context", "tell_user" },
  Stop = { "Stop", "deny", "halt", "tell_user" },
  SubagentStop = { "SubagentStop", "deny", "tell_user" },
  SubagentStart = { "SubagentStart", "add_context", "tell_user" },
  SessionStart = { "SessionStart", "halt", "add_context", "tell_user" },
  SessionEnd = { "SessionEnd" },
  PreCompact = { "PreCompact", "deny", "halt", "tell_user" },
  PostCompact = { "PostCompact", "tell_user" },
  Interrupt = { "Interrupt", "tell_user" },
})
EVENTS.SessionEnd.max_timeout, EVENTS.Interrupt.max_timeout = 3, 3

local SPAWN =
  { name = "Agent", fields = { prompt = "message", description = "task_name" }, fixed = true }

---@type table<string, agents.Counterpart>
local TOOLS = {
  Bash = { name = "Bash" },
  apply_patch = { name = "apply_patch" },
  view_image = { name = "Read", fields = { file_path = "path" }, fixed = true },
  collaborationspawn_agent = SPAWN,
  spawn_agent = SPAWN,
}

---@type agents.Read
local function read(payload)
  local event, lack = dialect.event(payload, EVENTS)
  local kind = event and EVENTS[event.hook_event_name]
  if not event or not kind or kind.match ~= "tool_name" then return event, lack end
  lack, kind = tool_mapping.read(event, TOOLS[event.tool_name], kind)
  if lack then return event, lack end
  event.tool_response = outputs.shaped(event, outputs.blocks(event.tool_response))
  return event, nil, kind
end

---@type agents.Render
local function render(outcome, event, kind)
  local name, reason = event.hook_event_name, outcome.reason
  local top, own = { systemMessage = outcome.message }, { additionalContext = outcome.context }
  if outcome.halt or name == "PreCompact" and outcome.decision then
    top.continue, top.stopReason = false, outcome.halt or reason
  elseif kind.refusal == "request" and outcome.decision == "allow" then
    own.decision = { behavior = "allow" }
  elseif outcome.decision ~= "deny" then -- with a new input, "allow" leaves the approval as it was
    own.permissionDecision, own.updatedInput = outcome.input and "allow", outcome.input
  elseif kind.refusal == "request" then
    own.decision = { behavior = "deny", message = reason }
  elseif kind.refusal == "permission" then
    own.permissionDecision, own.permissionDecisionReason = "deny", reason
  else
    top.decision, top.reason = "block", reason
  end
  if next(own) then
    own.hookEventName, top.hookSpecificOutput = name, own
  end
  return 0, next(top) and json.encode(top) .. "\n", dialect.stderr(outcome)
end

---@type agents.Adapter
return {
  name = "codex",
  title = "Codex CLI",
  events = EVENTS,
  unknown = dialect.UNKNOWN,
  tools = TOOLS,
  environment = dialect.environment(nil, { "SHELL" }),
  read = read,
  render = render,
}
