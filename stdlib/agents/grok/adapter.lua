-- Grok's CLI, from its source: this has not been run under it. Only a call and a stop take an answer.

local dialect = require("agents.dialect")
local json = require("base.json")
local outputs = require("agents.outputs")
local tool_mapping = require("agents.tool_mapping")

local EVENTS = dialect.events({
  PreToolUse = { "pre_tool_use", "deny" },
  PostToolUse = { "post_tool_use" },
  UserPromptSubmit = { "user_prompt_submit" },
  Stop = { "stop", "deny" },
  SessionStart = { "session_start" },
  SessionEnd = { "session_end" },
})
EVENTS.Stop.forgetful = true

---@type table<string, agents.Counterpart>
local TOOLS = {
  run_terminal_command = { name = "Bash" },
  read_file = { name = "Read", fields = { file_path = "target_file" } },
  search_replace = { name = "Edit", aliases = { "Write" } },
  grep = { name = "Grep", needs = {} },
  list_dir = { name = "Glob", defaults = { pattern = "*" } },
  spawn_subagent = { name = "Agent" },
}

---@type agents.Read
local function read(payload)
  local fields = dialect.snake(payload)
  if fields.hook_event_name == "post_tool_use_failure" then fields.tool_name = nil end
  local event, lack = dialect.event(fields, EVENTS)
  if not event then return nil, lack end
  local kind = EVENTS[event.hook_event_name]
  event.cwd = event.cwd or event.workspace_root
  if kind == EVENTS.UserPromptSubmit then event.prompt = event.prompt or "" end
  if not kind or kind.match ~= "tool_name" then return event end
  if event.tool_input_truncated == true then
    return event,
      "its input was truncated because it is too large. Split the call into smaller parts"
  end
  lack, kind = tool_mapping.read(event, TOOLS[event.tool_name], kind)
  if lack then return event, lack end
  if event.tool_name:find("__") then event.tool_name = "mcp__" .. event.tool_name end
  event.tool_response, event.tool_result = outputs.shaped(event, event.tool_result), nil
  return event, nil, kind
end

---Before a call, the decision "block" would count as a failure, and the tool would run.
---@type agents.Render
local function render(outcome, _, kind)
  if outcome.decision ~= "deny" then return 0, nil, dialect.stderr(outcome) end
  local is_call = kind.refusal == "permission"
  local top = { decision = is_call and "deny" or "block", reason = outcome.reason }
  return is_call and 2 or 0, json.encode(top) .. "\n", dialect.stderr(outcome)
end

---@type agents.Adapter
return {
  name = "grok",
  title = "Grok",
  events = EVENTS,
  unknown = dialect.UNKNOWN,
  tools = TOOLS,
  environment = dialect.environment("CLAUDE_PROJECT_DIR", { "SHELL" }),
  no_codes = true,
  read = read,
  render = render,
}
