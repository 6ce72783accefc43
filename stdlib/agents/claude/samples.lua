-- Made-up events, in the shapes that the agent sends.

local json = require("base.json")
local pathname = require("base.pathname")

local M = {}

local NONE = json.array({})
local TOOL = { tool_name = "Bash", tool_input = { command = "echo hello" } }
local CALL = { tool_name = "Bash", tool_input = TOOL.tool_input, tool_use_id = "toolu_sample" }
local AGENT = { agent_id = "agent-sample", agent_type = "general-purpose" }
local TASK = { task_id = "1", task_subject = "Write the tests" }
local STOP = {
  stop_hook_active = false,
  last_assistant_message = "Done.",
  background_tasks = NONE,
  session_crons = NONE,
}
local SWITCH =
  { from_model = "model-a", to_model = "model-b", requested_model = json.null, source = "command" }

---@param ... table
---@return table # with the fields of them all
local function merged(...)
  local all = {}
  for _, fields in ipairs({ ... }) do
    for key, value in pairs(fields) do
      all[key] = value
    end
  end
  return all
end

---Each event's own fields.
M.FIELDS = {
  PreToolUse = CALL,
  PermissionRequest = merged(TOOL, { permission_suggestions = NONE }),
  PermissionDenied = merged(CALL, { reason = "Not allowed in this mode" }),
  PostToolUse = merged(
    CALL,
    { tool_response = { stdout = "hello", stderr = "", interrupted = false }, duration_ms = 10 }
  ),
  PostToolUseFailure = merged(CALL, { error = "Exit code 1", is_interrupt = false }),
  PostToolBatch = { tool_calls = { merged(CALL, { tool_response = "hello" }) } },
  PreSkillShellCommand = merged(CALL, { command_name = "sample", invoked_by = "user" }),
  UserPromptSubmit = { prompt = "Hello" },
  UserPromptExpansion = {
    expansion_type = "slash_command",
    command_name = "sample",
    command_args = "",
    prompt = "/sample",
  },
  Stop = STOP,
  SubagentStop = merged(STOP, AGENT, { agent_transcript_path = "/dev/null" }),
  SubagentStart = AGENT,
  StopFailure = { error = "rate_limit" },
  Interrupt = { source = "user", reason = "stop" },
  SessionStart = { source = "startup" },
  Setup = { trigger = "init" },
  SessionEnd = { reason = "other" },
  Notification = {
    message = "Claude needs your permission",
    notification_type = "permission_prompt",
  },
  PreCompact = { trigger = "manual", custom_instructions = json.null },
  PostCompact = { trigger = "manual", compact_summary = "A summary." },
  PreModelSwitch = SWITCH,
  PostModelSwitch = SWITCH,
  TaskCreated = TASK,
  TaskCompleted = TASK,
  TeammateIdle = { teammate_name = "tester", team_name = "sample" },
  Elicitation = {
    mcp_server_name = "sample",
    message = "Go on?",
    mode = "form",
    requested_schema = { type = "object", properties = {} },
  },
  ElicitationResult = { mcp_server_name = "sample", action = "accept", content = {}, mode = "form" },
  ConfigChange = { source = "project_settings", file_path = ".claude/settings.json" },
  InstructionsLoaded = {
    file_path = "CLAUDE.md",
    memory_type = "Project",
    load_reason = "session_start",
  },
  CwdChanged = { old_cwd = ".", new_cwd = "." },
  FileChanged = { file_path = "README.md", event = "change" },
  DirectoryAdded = { directory = ".", source = "slash_command" },
  WorktreeCreate = { name = "sample" },
  WorktreeRemove = { worktree_path = ".claude/worktrees/sample" },
  MessageDisplay = { turn_id = "1", message_id = "1", index = 0, final = true, delta = "Hello" },
}

local COMMON = {
  session_id = "luahook-sample",
  transcript_path = "/dev/null",
  cwd = ".",
  permission_mode = "default",
}

local PATHS =
  { "cwd", "file_path", "notebook_path", "old_cwd", "new_cwd", "directory", "worktree_path" }

---The agent sends these fields as absolute paths.
---@param holder any
---@param folder string
local function make_absolute(holder, folder)
  if type(holder) ~= "table" then return end
  for _, name in ipairs(PATHS) do
    local value = holder[name]
    if type(value) == "string" then
      holder[name] = pathname.absolute(pathname.from_home(value), folder)
    end
  end
end

---What a tool that has run might answer.
---@param name any
---@param input any
---@return table?
local function response_of(name, input)
  if type(input) ~= "table" then return nil end
  local path, patch = input.file_path, json.array({})
  if name == "Read" then
    return {
      type = "text",
      file = { filePath = path, content = "", numLines = 0, startLine = 1, totalLines = 0 },
    }
  end
  if name == "Write" then
    return {
      type = "create",
      filePath = path,
      content = input.content,
      structuredPatch = patch,
      originalFile = json.null,
    }
  end
  if name == "Edit" then
    return {
      filePath = path,
      oldString = input.old_string,
      newString = input.new_string,
      structuredPatch = patch,
    }
  end
end

---A whole event from some of its fields. Relative paths are taken from the project.
---@param given table with at least hook_event_name
---@param folder string the project
---@return table
function M.complete(given, folder)
  local name = given.hook_event_name
  local event = json.copy(merged(M.FIELDS[name] or {}, COMMON, given))
  make_absolute(event, folder)
  make_absolute(event.tool_input, folder)
  if name == "PostToolUse" and given.tool_response == nil then
    event.tool_response = response_of(event.tool_name, event.tool_input) or event.tool_response
  end
  return event
end

return M ---@lazy
