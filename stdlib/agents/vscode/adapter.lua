-- The local agent of VS Code, from its source: this has not been run under it. It reads stdout as
-- one JSON value, and only on status 0. Nothing replaces or withholds an output.

local dialect = require("agents.dialect")
local outputs = require("agents.outputs")
local json = require("base.json")
local tables = require("base.tables")
local tool_mapping = require("agents.tool_mapping")
local TOOLS = require("agents.vscode.tools")

-- stylua: ignore
local EVENTS = dialect.events({
  PreToolUse = { "PreToolUse", "deny", "ask", "allow", "rewrite_input", "add_context", "tell_user" },
  PostToolUse = { "PostToolUse", "add_context", "tell_user" },
  UserPromptSubmit = { "UserPromptSubmit", "deny", "halt", "add_context", "tell_user" },
  Stop = { "Stop", "deny", "halt", "tell_user" },
  SubagentStop = { "SubagentStop", "deny", "tell_user" },
  SubagentStart = { "SubagentStart", "add_context", "tell_user" },
  SessionStart = { "SessionStart", "add_context", "tell_user" },
  PreCompact = { "PreCompact" },
})

---@type agents.Read
local function read(payload)
  local event, lack = dialect.event(payload, EVENTS)
  if not event then return nil, lack end
  local kind = EVENTS[event.hook_event_name]
  event.cwd = event.cwd or os.getenv("HOME") -- no folder is open
  if event.source == "new" then event.source = "startup" end
  if not kind or kind.match ~= "tool_name" then return event end

  local tool = TOOLS[event.tool_name]
  lack, kind = tool_mapping.read(event, tool, kind)
  if lack then return event, lack end
  if event.tool_name:find("^mcp_") then
    tool_mapping.name_server(event, event.tool_name:sub(5), "_", 1)
  end
  event.tool_response = outputs.shaped(event, event.tool_response)
  return event, nil, kind
end

---The agent runs the original input if the new one lacks a field that the tool requires.
---@param event table
---@param payload table
---@return table
local function own_input(event, payload)
  local tool = TOOLS[payload.tool_name]
  local own = tables.copy(tool and payload.tool_input or {})
  for name, value in pairs(tool_mapping.own_input(event.tool_input, tool, payload.tool_input)) do
    own[name] = value
  end
  return own
end

---@type agents.Render
local function render(outcome, event, kind, payload)
  local top, own = { systemMessage = outcome.message }, { additionalContext = outcome.context }
  if outcome.halt then
    top.continue, top.stopReason = false, outcome.halt
  elseif kind.refusal == "permission" then
    own.permissionDecision, own.permissionDecisionReason = outcome.decision, outcome.reason
    own.updatedInput = outcome.input and own_input(event, payload)
  elseif outcome.decision == "deny" then
    local holder = kind.refusal == "resume" and own or top
    holder.decision, holder.reason = "block", outcome.reason
  end
  if next(own) then
    own.hookEventName, top.hookSpecificOutput = event.hook_event_name, own
  end
  return 0, next(top) and json.encode(top) .. "\n", dialect.stderr(outcome)
end

---@type agents.Adapter
return {
  name = "vscode",
  title = "VS Code",
  events = EVENTS,
  unknown = dialect.UNKNOWN,
  tools = TOOLS,
  environment = dialect.environment("CLAUDE_PROJECT_DIR", { "SHELL" }), -- unset: the hook's folder
  own_lines = ".github/hooks/luahook.json",
  no_codes = true, -- a subagent's task comes as a prompt, unmarked
  read = read,
  render = render,
}
