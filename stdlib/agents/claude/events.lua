-- Claude Code's events. The verbs, the answer, the failure path and the table in docs/events.md
-- follow this one.

local tables = require("base.tables")

---@param ... string
---@return table<string, true> # these verbs, and the one that every event takes
local function notifies(...) return tables.set({ "terminal_notify", ... }) end

---@param ... string
---@return table<string, true> # these verbs, and those that most events take
local function usual(...) return notifies("halt", "tell_user", ...) end

local USUAL, WITH_CONTEXT = usual(), usual("add_context")
local DECIDES, ONLY_NOTIFIES, ONLY_HALTS = usual("ask", "allow"), notifies(), notifies("halt")
local WATCHES = notifies("export_env", "tell_user")
local ELICITED = { action = { "accept", "decline", "cancel" }, content = "object" }

---@type table<string, agents.Kind>
return {
  PreToolUse = {
    refusal = "permission",
    match = "tool_name",
    verbs = usual("ask", "allow", "defer", "rewrite_input", "add_context"),
  },
  PermissionRequest = {
    refusal = "request",
    match = "tool_name",
    verbs = usual("ask", "allow", "rewrite_input"),
    fields = { updatedPermissions = "array", interrupt = "boolean" },
  },
  PermissionDenied = { match = "tool_name", verbs = USUAL, fields = { retry = "boolean" } },
  PostToolUse = {
    refusal = "feedback",
    match = "tool_name",
    verbs = usual("rewrite_output", "add_context"),
    fields = { classifierContext = "string" },
  },
  PostToolUseFailure = { refusal = "feedback", match = "tool_name", verbs = WITH_CONTEXT },
  PostToolBatch = { refusal = "block", verbs = WITH_CONTEXT },
  PreSkillShellCommand = {
    refusal = "permission",
    match = "tool_name",
    verbs = DECIDES,
    unattended = true,
  },

  UserPromptSubmit = {
    refusal = "block",
    verbs = WITH_CONTEXT,
    fields = { sessionTitle = "string", suppressOriginalPrompt = "boolean" },
  },
  UserPromptExpansion = {
    refusal = "block",
    match = "command_name",
    verbs = WITH_CONTEXT,
    fields = { suppressOriginalPrompt = "boolean" },
  },

  Stop = { refusal = "resume", verbs = USUAL },
  SubagentStop = { refusal = "resume", match = "agent_type", verbs = USUAL },
  SubagentStart = { match = "agent_type", verbs = WITH_CONTEXT },
  StopFailure = { match = "error", narrow = true, verbs = ONLY_NOTIFIES },
  Interrupt = { verbs = ONLY_NOTIFIES },

  SessionStart = {
    match = "source",
    verbs = usual("add_context", "export_env"),
    fields = {
      initialUserMessage = "string",
      sessionTitle = "string",
      watchPaths = "paths",
      reloadSkills = "boolean",
    },
  },
  Setup = { match = "trigger", verbs = notifies("export_env") },
  SessionEnd = { match = "reason", verbs = ONLY_NOTIFIES, max_timeout = 60 },
  Notification = { match = "notification_type", verbs = ONLY_NOTIFIES },
  PreCompact = {
    refusal = "block",
    match = "trigger",
    verbs = notifies("add_context", "halt"),
    plain = true,
    lenient = true,
  },
  PostCompact = { match = "trigger", verbs = ONLY_NOTIFIES },
  PreModelSwitch = { refusal = "permission", match = "to_model", verbs = DECIDES },
  PostModelSwitch = { match = "to_model", verbs = WITH_CONTEXT },

  TaskCreated = { refusal = "block", verbs = USUAL },
  TaskCompleted = { refusal = "block", verbs = USUAL, lenient = true },
  TeammateIdle = { refusal = "resume", verbs = USUAL, lenient = true },

  Elicitation = {
    refusal = "action",
    match = "mcp_server_name",
    verbs = ONLY_HALTS,
    fields = ELICITED,
  },
  ElicitationResult = {
    refusal = "action",
    match = "mcp_server_name",
    verbs = ONLY_HALTS,
    fields = ELICITED,
  },

  ConfigChange = { refusal = "block", match = "source", verbs = ONLY_HALTS, lenient = true },
  InstructionsLoaded = { match = "load_reason", verbs = ONLY_NOTIFIES },
  CwdChanged = { verbs = WATCHES, fields = { watchPaths = "paths" } },
  FileChanged = {
    match = "file_path",
    narrow = true,
    verbs = WATCHES,
    fields = { watchPaths = "paths" },
  },
  DirectoryAdded = { match = "source", verbs = notifies("tell_user") },
  WorktreeCreate = {
    refusal = "exit",
    verbs = { halt = true },
    fields = { worktreePath = "path" },
    plain = true,
    replaces = true,
  },
  WorktreeRemove = { refusal = "exit", verbs = ONLY_HALTS, replaces = true },
  MessageDisplay = { verbs = ONLY_NOTIFIES, fields = { displayContent = "string" } },
}
