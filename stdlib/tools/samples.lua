-- Made-up events, in the shapes that the client sends.

local codec = require("runtime.codec")
local disk = require("runtime.disk")
local events = require("runtime.events")

local M = {}

local TOOL = '"tool_name":"Bash","tool_input":{"command":"echo hello"}'
local CALL = TOOL .. ',"tool_use_id":"toolu_sample"'
local STOP =
  '"stop_hook_active":false,"last_assistant_message":"Done.","background_tasks":[],"session_crons":[]'
local AGENT = '"agent_id":"agent-sample","agent_type":"general-purpose"'
local SWITCH =
  '"from_model":"model-a","to_model":"model-b","requested_model":null,"source":"command"'
local TASK = '"task_id":"1","task_subject":"Write the tests"'

---Each event's own fields, as JSON.
local FIELDS = {
  PreToolUse = CALL,
  PermissionRequest = TOOL .. ',"permission_suggestions":[]',
  PermissionDenied = CALL .. ',"reason":"Not allowed in this mode"',
  PostToolUse = CALL
    .. ',"tool_response":{"stdout":"hello","stderr":"","interrupted":false},"duration_ms":10',
  PostToolUseFailure = CALL .. ',"error":"Exit code 1","is_interrupt":false',
  PostToolBatch = '"tool_calls":[{' .. CALL .. ',"tool_response":"hello"}]',
  PreSkillShellCommand = CALL .. ',"command_name":"sample","invoked_by":"user"',
  UserPromptSubmit = '"prompt":"Hello"',
  UserPromptExpansion = '"expansion_type":"slash_command","command_name":"sample","command_args":"","prompt":"/sample"',
  Stop = STOP,
  SubagentStop = STOP .. "," .. AGENT .. ',"agent_transcript_path":"/dev/null"',
  SubagentStart = AGENT,
  StopFailure = '"error":"rate_limit"',
  Interrupt = '"source":"user","reason":"stop"',
  SessionStart = '"source":"startup"',
  Setup = '"trigger":"init"',
  SessionEnd = '"reason":"other"',
  Notification = '"message":"Claude needs your permission","notification_type":"permission_prompt"',
  PreCompact = '"trigger":"manual","custom_instructions":null',
  PostCompact = '"trigger":"manual","compact_summary":"A summary."',
  PreModelSwitch = SWITCH,
  PostModelSwitch = SWITCH,
  TaskCreated = TASK,
  TaskCompleted = TASK,
  TeammateIdle = '"teammate_name":"tester","team_name":"sample"',
  Elicitation = '"mcp_server_name":"sample","message":"Go on?","mode":"form","requested_schema":{"type":"object","properties":{}}',
  ElicitationResult = '"mcp_server_name":"sample","action":"accept","content":{},"mode":"form"',
  ConfigChange = '"source":"project_settings","file_path":".claude/settings.json"',
  InstructionsLoaded = '"file_path":"CLAUDE.md","memory_type":"Project","load_reason":"session_start"',
  CwdChanged = '"old_cwd":".","new_cwd":"."',
  FileChanged = '"file_path":"README.md","event":"change"',
  DirectoryAdded = '"directory":".","source":"slash_command"',
  WorktreeCreate = '"name":"sample"',
  WorktreeRemove = '"worktree_path":".claude/worktrees/sample"',
  MessageDisplay = '"turn_id":"1","message_id":"1","index":0,"final":true,"delta":"Hello"',
}

local PATHS =
  { "cwd", "file_path", "notebook_path", "old_cwd", "new_cwd", "directory", "worktree_path" }

---The client sends these fields as absolute paths.
---@param holder any
local function make_absolute(holder)
  for _, name in ipairs(type(holder) == "table" and PATHS or {}) do
    local value = holder[name]
    if type(value) == "string" then
      holder[name] = disk.absolute(require("shell.place").from_home(value))
    end
  end
end

---What a tool that has run might answer.
---@param name any
---@param input any
---@return table?
local function response_of(name, input)
  if type(input) ~= "table" then return nil end
  local path, patch = input.file_path, codec.array({})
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
      originalFile = codec.null,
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
---@return table
function M.complete(given)
  local name = given.hook_event_name
  local event = codec.decode("{" .. (FIELDS[name] or "") .. "}")
  event.session_id, event.transcript_path, event.cwd = "luahook-sample", "/dev/null", "."
  event.permission_mode = "default"
  for key, value in pairs(codec.copy(given)) do
    event[key] = value
  end
  make_absolute(event)
  make_absolute(event.tool_input)
  if name == "PostToolUse" and given.tool_response == nil then
    event.tool_response = response_of(event.tool_name, event.tool_input) or event.tool_response
  end
  return event
end

---Raises unless an event has this name.
---@param name any
---@return string
function M.check_name(name)
  if events[name] then return name end
  local nearest = require("runtime.suggest").nearest(tostring(name), events)
  error(("unknown event '%s' (did you mean %s?)"):format(name, nearest), 0)
end

return M
