-- Devin CLI, from its documentation: this has not been run under it. That gives the fields of
-- `exec` alone, so of another call this needs only the file.

local dialect = require("agents.dialect")
local json = require("base.json")
local outputs = require("agents.outputs")
local pathname = require("base.pathname")
local tool_mapping = require("agents.tool_mapping")

local EVENTS = dialect.events({
  PreToolUse = { "PreToolUse", "deny" },
  PermissionRequest = { "PermissionRequest", "deny", "ask" },
  PostToolUse = { "PostToolUse", "add_context" },
  UserPromptSubmit = { "UserPromptSubmit", "deny", "add_context" },
  Stop = { "Stop", "deny" },
  SessionStart = { "SessionStart", "add_context" },
  SessionEnd = { "SessionEnd" },
  PostCompact = { "PostCompaction" },
})
EVENTS.Stop.forgetful = true

local FILE, NOTEBOOK = { file_path = "path" }, { file_path = "notebook_path" }
local NO_CHANGE = { old_string = "", new_string = "" }

---@type table<string, agents.Counterpart>
local TOOLS = {
  exec = { name = "Bash" },
  read = { name = "Read", fields = FILE, either = true },
  write = { name = "Write", fields = FILE, either = true, defaults = { content = "" } },
  edit = { name = "Edit", fields = FILE, either = true, defaults = NO_CHANGE },
  apply_patch = tool_mapping.ANY_PATCH,
  notebook_read = { name = "Read", fields = NOTEBOOK, either = true },
  notebook_edit = {
    name = "NotebookEdit",
    fields = { notebook_path = "file_path" },
    either = true,
    defaults = { new_source = "" },
  },
  grep = { name = "Grep", needs = {} },
  glob = { name = "Glob", needs = {} },
  webfetch = { name = "WebFetch" },
  run_subagent = { name = "Agent" },
}

---@type agents.Read
local function read(payload)
  local event, lack = dialect.event(payload, EVENTS)
  if not event then return nil, lack end
  local kind, result = EVENTS[event.hook_event_name], event.tool_response
  event.cwd = event.cwd or pathname.in_variable("DEVIN_PROJECT_DIR") or pathname.cwd()
  if not kind or kind.match ~= "tool_name" then return event end
  lack, kind = tool_mapping.read(event, TOOLS[event.tool_name], kind)
  if not lack and json.type(result) == "object" then
    local parts = dialect.present(result)
    local texts = json.array({ parts.output or "", parts.error })
    event.tool_response = outputs.shaped(event, outputs.text(texts))
  end
  return event, lack, kind
end

---@type agents.Render
local function render(outcome, event, kind)
  local top, is_denied = {}, outcome.decision == "deny"
  if is_denied then
    top.decision, top.reason = "block", outcome.reason
  end
  top.hookSpecificOutput = outcome.context
    and { hookEventName = event.hook_event_name, additionalContext = outcome.context }
  local status = is_denied and kind.refusal ~= "resume" and 2 or 0
  return status, next(top) and json.encode(top) .. "\n", dialect.stderr(outcome)
end

---@type agents.Adapter
return {
  name = "devin",
  title = "Devin CLI",
  events = EVENTS,
  unknown = dialect.UNKNOWN,
  tools = TOOLS,
  environment = dialect.environment("DEVIN_PROJECT_DIR", { "SHELL" }),
  no_codes = true,
  read = read,
  render = render,
}
