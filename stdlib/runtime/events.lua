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

-- It is text because a run needs one row, and building all 35 would cost a tenth of it.
-- A row is the name, the refusal, the matcher's field, and the verbs; then any marks (+mark),
-- and on lines of their own the fields of `respond` and the input fields.
local TABLE = [[

PreToolUse           permission  tool_name          ask allow defer rewrite_input add_context halt tell_user terminal_notify
  input   tool_name tool_input:json tool_use_id mcp_server?:json
PermissionRequest    request     tool_name          ask allow rewrite_input halt tell_user terminal_notify
  fields  updatedPermissions:array interrupt:boolean
  input   tool_name tool_input:json mcp_server?:json permission_suggestions?:json
PermissionDenied     -           tool_name          halt tell_user terminal_notify
  fields  retry:boolean
PostToolUse          feedback    tool_name          rewrite_output add_context halt tell_user terminal_notify
  fields  classifierContext:string
  input   tool_name tool_input:json tool_use_id mcp_server?:json tool_response:json duration_ms?:json
PostToolUseFailure   feedback    tool_name          add_context halt tell_user terminal_notify
PostToolBatch        block       -                  add_context halt tell_user terminal_notify
PreSkillShellCommand permission  tool_name          ask allow halt tell_user terminal_notify +unattended

UserPromptSubmit     block       -                  add_context halt tell_user terminal_notify
  fields  sessionTitle:string suppressOriginalPrompt:boolean
  input   prompt session_title? source? attachments?:json
UserPromptExpansion  block       command_name       add_context halt tell_user terminal_notify
  fields  suppressOriginalPrompt:boolean

Stop                 resume      -                  halt tell_user terminal_notify
  input   stop_hook_active:json last_assistant_message? background_tasks?:json session_crons?:json
SubagentStop         resume      agent_type         halt tell_user terminal_notify
SubagentStart        -           agent_type         add_context halt tell_user terminal_notify
StopFailure          -           error              terminal_notify +narrow
Interrupt            -           -                  terminal_notify

SessionStart         -           source             add_context export_env halt tell_user terminal_notify
  fields  initialUserMessage:string sessionTitle:string watchPaths:paths reloadSkills:boolean
Setup                -           trigger            export_env terminal_notify
SessionEnd           -           reason             terminal_notify
Notification         -           notification_type  terminal_notify
PreCompact           block       trigger            add_context halt terminal_notify +plain +lenient
PostCompact          -           trigger            terminal_notify
PreModelSwitch       permission  to_model           ask allow halt tell_user terminal_notify
PostModelSwitch      -           to_model           add_context halt tell_user terminal_notify

TaskCreated          block       -                  halt tell_user terminal_notify
TaskCompleted        block       -                  halt tell_user terminal_notify +lenient
TeammateIdle         resume      -                  halt tell_user terminal_notify +lenient

Elicitation          action      mcp_server_name    halt terminal_notify
  fields  action:accept|decline|cancel content:object
  input   mcp_server_name message mode? url? elicitation_id? requested_schema?:json
ElicitationResult    action      mcp_server_name    halt terminal_notify
  fields  action:accept|decline|cancel content:object

ConfigChange         block       source             halt terminal_notify +lenient
InstructionsLoaded   -           load_reason        terminal_notify
CwdChanged           -           -                  export_env tell_user terminal_notify
  fields  watchPaths:paths
FileChanged          -           file_path          export_env tell_user terminal_notify +narrow
  fields  watchPaths:paths
DirectoryAdded       -           source             tell_user terminal_notify
WorktreeCreate       exit        -                  halt +plain
  fields  worktreePath:path
WorktreeRemove       exit        -                  halt terminal_notify
MessageDisplay       -           -                  terminal_notify
  fields  displayContent:string
]]

---@param events table
---@param name any
---@return runtime.Kind?
local function read_row(events, name)
  local _, at = TABLE:find("\n" .. tostring(name) .. " ", 1, true)
  if not at or not name:find("^%a+$") then return nil end
  local refusal, match, verbs, stop = TABLE:match("^ *(%S+) +(%S+) +([^\n]*)()", at)
  local kind = {
    refusal = refusal ~= "-" and refusal or nil,
    match = match ~= "-" and match or nil,
    verbs = verbs,
  }
  for mark in (verbs:find("+", 1, true) and verbs or ""):gmatch("%+(%l+)") do
    kind[mark] = true
  end
  while TABLE:find("^\n ", stop) do
    local key, value
    key, value, stop = TABLE:match("^\n +(%l+) +([^\n]*)()", stop)
    kind[key] = value
  end
  events[name] = kind
  return kind
end

---@type table<string, runtime.Kind>
return setmetatable({}, {
  __index = read_row,
  __pairs = function(events)
    for name in TABLE:gmatch("\n(%a+)") do
      local _ = events[name]
    end
    return next, events
  end,
})
