-- Cursor, from its documentation: the client needs an account, so this has not been run under it.
-- With `failClosed` it refuses on an empty answer, so every answer is JSON.

local tool_mapping = require("agents.tool_mapping")
local dialect = require("agents.dialect")
local json = require("base.json")
local outputs = require("agents.outputs")
local tables = require("base.tables")

local EVENTS = dialect.events({
  PreToolUse = { "preToolUse", "deny", "rewrite_input" },
  PostToolUse = { "postToolUse", "add_context" },
  PostToolUseFailure = { "postToolUseFailure" },
  UserPromptSubmit = { "beforeSubmitPrompt", "deny" },
  Stop = { "stop", "deny" },
  SubagentStop = { "subagentStop", "deny" },
  SubagentStart = { "subagentStart" },
  SessionStart = { "sessionStart", "add_context" },
  SessionEnd = { "sessionEnd" },
  PreCompact = { "preCompact", "tell_user" },
})
EVENTS.Stop.forgetful = true -- loop_count is not promised to the lines in Claude Code's settings

local FILE = { file_path = "path" }

---@type table<string, agents.Counterpart>
local TOOLS = {
  Shell = { name = "Bash", directory = "working_directory" },
  Read = { name = "Read", fields = FILE, either = true, fixed = true },
  Write = {
    name = "Write",
    fields = { file_path = "path", content = "contents" },
    either = true,
    fixed = true,
  },
  Edit = {
    name = "Edit",
    fields = FILE,
    needs = { "file_path", "new_string" },
    either = true,
    fixed = true,
  },
  MultiEdit = { name = "MultiEdit", fixed = true },
  Delete = { name = "apply_patch", fixed = true },
  Grep = { name = "Grep", fields = { path = "file_path" }, either = true, fixed = true },
  Task = { name = "Agent" },
}

local ASKS, DENIES = { rewrite_input = false, ask = true }, { rewrite_input = false }
local LOOKS_ON = { add_context = false }

---The events for one kind of tool, which have the call's fields at the top.
---@type table<string, { [1]: string, tool: string?, fields: string[]?, native: table<string, boolean> }>
-- stylua: ignore
local SPECIAL = {
  beforeShellExecution = { "preToolUse", tool = "Shell", fields = { "command" }, native = ASKS },
  afterShellExecution = { "postToolUse", tool = "Shell", fields = { "command" }, native = LOOKS_ON },
  beforeMCPExecution = { "preToolUse", native = ASKS },
  afterMCPExecution = { "postToolUse", native = LOOKS_ON },
  beforeReadFile = { "preToolUse", tool = "Read", fields = { "file_path" }, native = DENIES },
  beforeTabFileRead = { "preToolUse", tool = "Read", fields = { "file_path" }, native = DENIES },
  afterFileEdit = { "postToolUse", tool = "MultiEdit", fields = { "file_path", "edits" }, native = LOOKS_ON },
  afterTabFileEdit = { "postToolUse", tool = "MultiEdit", fields = { "file_path", "edits" }, native = LOOKS_ON },
}

---@param payload table
---@return table # in the form of preToolUse or postToolUse, if it is a call
local function general(payload)
  local special, fields = SPECIAL[payload.hook_event_name], dialect.present(payload)
  if not special then return fields end
  fields.hook_event_name = special[1]
  fields.tool_name = special.tool
    or type(fields.tool_name) == "string" and "MCP:" .. fields.tool_name
  fields.tool_output = payload.output
    or payload.result_json
    or special[1] == "postToolUse" and ""
    or nil
  fields.output, fields.result_json, fields.content = nil, nil, nil
  if special.fields then fields.tool_input = {} end
  for _, name in ipairs(special.fields or {}) do
    fields.tool_input[name] = payload[name]
  end
  return fields
end

---The dialect has no tool that removes a file, but a patch can.
---@param event table
---@return string? lack
local function as_patch(event)
  local input = json.type(event.tool_input) == "object" and event.tool_input or {}
  local path = input.file_path or input.path
  if type(path) ~= "string" or path:find("\n") then return "Delete needs file_path, as one line" end
  event.tool_input =
    { command = ("*** Begin Patch\n*** Delete File: %s\n*** End Patch"):format(path) }
end

---@param event table
---@param native table<string, boolean> how the event differs from the general one
---@return string? lack
---@return agents.Kind?
local function read_call(event, native)
  event.tool_input = dialect.unpacked(event.tool_input)
  local tool, input = TOOLS[event.tool_name], event.tool_input
  if tool == TOOLS.Write and type(input) == "table" and input.new_string then tool = TOOLS.Edit end
  local lack = tool == TOOLS.Delete and as_patch(event) or tool_mapping.translate(event, tool)
  if lack then return lack end
  tool_mapping.anchor(event, tool)
  event.tool_name = event.tool_name:gsub("^MCP:", "mcp__unknown__") -- the server is not named
  local output = dialect.unpacked(event.tool_output)
  local text = type(output) == "table" and event.tool_name == "Bash" and output.output
  event.tool_response = outputs.shaped(event, text or event.tool_output)
  event.tool_output, event.error = nil, event.error_message

  local changes = tables.copy(native)
  if tool and tool.fixed then changes.rewrite_input = false end
  return nil, dialect.varied(EVENTS[event.hook_event_name], changes)
end

---@type agents.Read
local function read(payload)
  local event, lack = dialect.event(general(payload), EVENTS)
  if not event then return nil, lack end
  local kind, roots = EVENTS[event.hook_event_name], event.workspace_roots
  event.session_id, event.agent_type = event.conversation_id, event.subagent_type
  if type(event.cwd) ~= "string" or event.cwd == "" then
    event.cwd = type(roots) == "table" and roots[1] or nil
  end
  if not kind then return event end
  if kind.refusal == "resume" then
    event.stop_hook_active = type(event.loop_count) == "number" and event.loop_count > 0
  end
  if kind.match ~= "tool_name" then return event end
  local special = SPECIAL[payload.hook_event_name]
  return event, read_call(event, special and special.native or {})
end

---@type agents.Render
local function render(outcome, event, kind, payload)
  local decision, reason = outcome.decision, outcome.reason
  local top = { additional_context = outcome.context, user_message = outcome.message }
  if kind.refusal == "permission" then
    top.permission, top.user_message, top.agent_message = decision, reason, reason
    top.updated_input = outcome.input
      and tool_mapping.own_input(
        event.tool_input,
        TOOLS[payload.tool_name],
        dialect.unpacked(payload.tool_input)
      )
  elseif kind.refusal == "resume" then
    top.followup_message = reason
  elseif event.hook_event_name == "UserPromptSubmit" then
    top.continue, top.user_message = decision ~= "deny", reason
  end
  return top.permission == "deny" and 2 or 0, json.encode(top) .. "\n", dialect.stderr(outcome)
end

---@type agents.Adapter
return {
  name = "cursor",
  title = "Cursor",
  events = EVENTS,
  unknown = dialect.UNKNOWN,
  tools = TOOLS,
  environment = dialect.environment("CURSOR_PROJECT_DIR", { "SHELL" }),
  own_lines = ".cursor/hooks.json",
  read = read,
  render = render,
}
