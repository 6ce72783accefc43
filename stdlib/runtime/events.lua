-- All that luahook knows about Claude Code's events. The verbs, the answer, the
-- failure path, the MCP server and the table in docs/events.md follow this one.

---How an event is refused:
---@alias runtime.Refusal
---| "permission" # permissionDecision "deny"
---| "block" # decision "block"
---| "resume" # decision "block", which keeps the agent working
---| "feedback" # decision "block", after the fact: the tool has run
---| "request" # a decision whose behavior is "deny"
---| "action" # action "decline"
---| "exit" # the exit status alone

---@class runtime.Kind
---@field verbs string those it can carry, besides `deny` (see refusal) and `respond` (see fields)
---@field refusal runtime.Refusal?
---@field match string? the input field that a matcher tests
---@field narrow boolean? whether only letters, digits, `_` and `|` make a matcher exact
---@field fields string? what `respond` takes, as name:type
---@field plain boolean? whether stdout is read as text, not JSON
---@field lenient boolean? whether a failure only warns by default: blocking would bar the repair
---@field unattended boolean? whether the client refuses an `ask`, having nobody to put it to
---@field input string? for `luahook mcp`: its input fields, as name[?][:json]

local QUIET = "terminal_notify"
local TELLS = "tell_user terminal_notify"
local HALTS = "halt tell_user terminal_notify"
local ADDS = "add_context halt tell_user terminal_notify"
local WATCHES = "export_env tell_user terminal_notify"
local REFUSES = "halt terminal_notify" -- here `halt` is only its denial
local ELICITED = "action:accept|decline|cancel content:object"

---@type table<string, runtime.Kind>
return {
  PreToolUse = {
    verbs = "ask allow defer rewrite_input add_context halt tell_user terminal_notify",
    refusal = "permission",
    match = "tool_name",
    input = "tool_name tool_input:json tool_use_id mcp_server?:json",
  },
  PermissionRequest = {
    verbs = "ask allow rewrite_input halt tell_user terminal_notify",
    refusal = "request",
    match = "tool_name",
    fields = "updatedPermissions:array interrupt:boolean",
    input = "tool_name tool_input:json mcp_server?:json permission_suggestions?:json",
  },
  PermissionDenied = { verbs = HALTS, match = "tool_name", fields = "retry:boolean" },
  PostToolUse = {
    verbs = "rewrite_output add_context halt tell_user terminal_notify",
    refusal = "feedback",
    match = "tool_name",
    fields = "classifierContext:string",
    input = "tool_name tool_input:json tool_use_id mcp_server?:json tool_response:json duration_ms?:json",
  },
  PostToolUseFailure = { verbs = ADDS, refusal = "feedback", match = "tool_name" },
  PostToolBatch = { verbs = ADDS, refusal = "block" },
  PreSkillShellCommand = {
    verbs = "ask allow halt tell_user terminal_notify",
    refusal = "permission",
    match = "tool_name",
    unattended = true,
  },

  UserPromptSubmit = {
    verbs = ADDS,
    refusal = "block",
    fields = "sessionTitle:string suppressOriginalPrompt:boolean",
    input = "prompt session_title? source? attachments?:json",
  },
  UserPromptExpansion = {
    verbs = ADDS,
    refusal = "block",
    match = "command_name",
    fields = "suppressOriginalPrompt:boolean",
  },

  Stop = {
    verbs = HALTS,
    refusal = "resume",
    input = "stop_hook_active:json last_assistant_message? background_tasks?:json session_crons?:json",
  },
  SubagentStop = { verbs = HALTS, refusal = "resume", match = "agent_type" },
  SubagentStart = { verbs = ADDS, match = "agent_type" },
  StopFailure = { verbs = QUIET, match = "error", narrow = true },
  Interrupt = { verbs = QUIET },

  SessionStart = {
    verbs = "add_context export_env halt tell_user terminal_notify",
    match = "source",
    fields = "initialUserMessage:string sessionTitle:string watchPaths:paths reloadSkills:boolean",
  },
  Setup = { verbs = "export_env terminal_notify", match = "trigger" },
  SessionEnd = { verbs = QUIET, match = "reason" },
  Notification = { verbs = QUIET, match = "notification_type" },
  PreCompact = {
    verbs = "add_context halt terminal_notify",
    refusal = "block",
    match = "trigger",
    plain = true,
    lenient = true,
  },
  PostCompact = { verbs = QUIET, match = "trigger" },
  PreModelSwitch = {
    verbs = "ask allow halt tell_user terminal_notify",
    refusal = "permission",
    match = "to_model",
  },
  PostModelSwitch = { verbs = ADDS, match = "to_model" },

  TaskCreated = { verbs = HALTS, refusal = "block" },
  TaskCompleted = { verbs = HALTS, refusal = "block", lenient = true },
  TeammateIdle = { verbs = HALTS, refusal = "resume", lenient = true },

  Elicitation = {
    verbs = REFUSES,
    refusal = "action",
    match = "mcp_server_name",
    fields = ELICITED,
    input = "mcp_server_name message mode? url? elicitation_id? requested_schema?:json",
  },
  ElicitationResult = {
    verbs = REFUSES,
    refusal = "action",
    match = "mcp_server_name",
    fields = ELICITED,
  },

  ConfigChange = { verbs = REFUSES, refusal = "block", match = "source", lenient = true },
  InstructionsLoaded = { verbs = QUIET, match = "load_reason" },
  CwdChanged = { verbs = WATCHES, fields = "watchPaths:paths" },
  FileChanged = { verbs = WATCHES, match = "file_path", narrow = true, fields = "watchPaths:paths" },
  DirectoryAdded = { verbs = TELLS, match = "source" },
  WorktreeCreate = { verbs = "halt", refusal = "exit", fields = "worktreePath:path", plain = true },
  WorktreeRemove = { verbs = REFUSES, refusal = "exit" },
  MessageDisplay = { verbs = QUIET, fields = "displayContent:string" },
}
