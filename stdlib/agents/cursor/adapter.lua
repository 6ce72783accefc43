-- Cursor, from its documentation: the agent needs an account, so this has not been run under it.
-- With `failClosed` it refuses on an empty answer, so every answer is JSON.

local tool_mapping = require("agents.tool_mapping")
local dialect = require("agents.dialect")
local json = require("base.json")
local outputs = require("agents.outputs")
local tables = require("base.tables")

local EVENTS = dialect.events({
  PreToolUse = { "preToolUse", "deny", "rewrite_input" },
  PostToolUse = { "postToolUse", "add_context" },
  PostToolUseFailure = { "postToolUseFailure", "add_context" },
  UserPromptSubmit = { "beforeSubmitPrompt", "deny" },
  Stop = { "stop", "deny" },
  SubagentStop = { "subagentStop", "deny" },
  SubagentStart = { "subagentStart" },
  SessionStart = { "sessionStart", "add_context" },
  SessionEnd = { "sessionEnd" },
  PreCompact = { "preCompact", "tell_user" },
})
EVENTS.Stop.forgetful = true -- loop_count is not promised to the hook entries in Claude Code's settings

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
  StrReplace = { name = "Edit", fields = FILE, either = true, fixed = true },
  ApplyPatch = tool_mapping.ANY_PATCH,
  MultiEdit = { name = "MultiEdit", fixed = true },
  Delete = { name = "apply_patch", fixed = true },
  Grep = { name = "Grep", fields = { path = "file_path" }, either = true, fixed = true },
  Task = { name = "Agent" },
}

---The documentation has one name for a command's folder, and captured payloads another.
local SHELL_IN_CWD = { name = "Bash", directory = "cwd" }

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
  fields.output, fields.result_json = nil, nil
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

---@param name any
---@param input any
---@return agents.Counterpart?
local function counterpart(name, input)
  local tool, fields = TOOLS[name], json.type(input) == "object" and dialect.present(input) or {}
  if tool == TOOLS.Write and fields.new_string then return TOOLS.Edit end
  return tool == TOOLS.Shell and (fields.cwd or "") ~= "" and SHELL_IN_CWD or tool
end

---@param event table
---@return any
local function response(event)
  local output = dialect.unpacked(event.tool_output)
  if json.type(output) ~= "object" then return outputs.shaped(event, output) end
  if event.tool_name:find("^mcp__") and json.type(output.content) == "array" then
    return outputs.blocks(output)
  end
  local text = event.tool_name == "Bash" and (output.output or output.stdout)
  local shaped = outputs.shaped(event, type(text) == "string" and text or event.tool_output)
  if type(text) == "string" and type(output.stderr) == "string" then
    shaped.stderr = output.stderr
  end
  return shaped
end

---@param event table
---@param own string the agent's name for the event
---@return string? lack
---@return agents.Kind?
local function read_call(event, own)
  event.tool_input = dialect.unpacked(event.tool_input)
  local input, kind = event.tool_input, EVENTS[event.hook_event_name]
  local tool = counterpart(event.tool_name, input)
  local lack = tool == TOOLS.Delete and as_patch(event)
  if lack then return lack end
  lack, kind = tool_mapping.read(event, tool, kind)
  if lack then return lack end
  if tool and tool.directory and tostring(input[tool.directory]):find("^/") then
    event.cwd_unknown = nil
  end
  local name, changes = event.tool_name:match("^MCP:(.*)"), SPECIAL[own] and SPECIAL[own].native
  if name then
    event.tool_name = ("mcp__%s__%s"):format(event.mcp_server_name or "unknown", name)
    changes = own == "postToolUse" and { rewrite_output = true, deny = true } or changes
  end
  event.tool_response, event.tool_output = response(event), nil
  event.error = event.error_message
  kind = dialect.varied(kind, changes or {})
  kind.second = own == "beforeReadFile"
  return nil, kind
end

---@type agents.Read
local function read(payload)
  local event, lack = dialect.event(general(payload), EVENTS)
  if not event then return nil, lack end
  local kind = EVENTS[event.hook_event_name]
  local roots = json.type(event.workspace_roots) == "array" and event.workspace_roots or {}
  event.session_id, event.agent_type = event.conversation_id, event.subagent_type
  if type(event.cwd) ~= "string" or event.cwd == "" then
    local named = os.getenv("CURSOR_PROJECT_DIR")
    event.cwd, event.cwd_unknown = tables.set(roots)[named] and named or roots[1], roots[2] and true
  end
  if kind and kind.match == "tool_name" then
    return event, read_call(event, payload.hook_event_name)
  end
  if not kind or kind.refusal ~= "resume" then return event end
  event.stop_hook_active = type(event.loop_count) == "number" and event.loop_count > 0
  kind = tables.copy(kind)
  kind.cancelled = event.status == "aborted" or event.status == "error"
  return event, nil, kind
end

---@param outcome agents.Outcome
---@param event table
---@param payload table
---@return table? # what the model reads in place of an MCP tool's output
local function mcp_output(outcome, event, payload)
  if outcome.decision == "deny" then
    return { content = { { type = "text", text = outcome.reason } } }
  end
  if not outcome.output then return nil end
  local original, new = dialect.unpacked(payload.tool_output), event.tool_response
  local is_bare = json.type(original) == "object" and json.type(original.content) ~= "array"
  local object = is_bare and dialect.unpacked(outputs.text(new))
  if json.type(object) == "object" then return object end
  return { content = json.type(new) == "array" and new or outputs.shaped(event, outputs.text(new)) }
end

---@type agents.Render
local function render(outcome, event, kind, payload)
  local decision, reason = outcome.decision, outcome.reason
  local top = { additional_context = outcome.context, user_message = outcome.message }
  if kind.refusal == "permission" then
    top.permission, top.user_message, top.agent_message = decision, reason, reason
    local original = dialect.unpacked(payload.tool_input)
    top.updated_input = outcome.input
      and tool_mapping.own_input(
        event.tool_input,
        counterpart(payload.tool_name, original),
        original
      )
  elseif kind.refusal == "feedback" then
    top.updated_mcp_tool_output = mcp_output(outcome, event, payload)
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
