-- GitHub Copilot CLI. A payload comes in its own form, or in one like Claude Code's that keeps
-- the tools' own arguments. Top-level fields answer both.

local tool_mapping = require("agents.tool_mapping")
local dialect = require("agents.dialect")
local json = require("base.json")
local outputs = require("agents.outputs")
local pathname = require("base.pathname")

-- stylua: ignore
local EVENTS = dialect.events({
  PreToolUse = { "PreToolUse", "deny", "ask", "allow", "rewrite_input", "add_context", "tell_user" },
  PermissionRequest = { "PermissionRequest", "deny", "ask", "allow", "halt" },
  PostToolUse = { "PostToolUse", "deny", "rewrite_output", "add_context", "tell_user" },
  PostToolUseFailure = { "PostToolUseFailure", "add_context" },
  UserPromptSubmit = { "UserPromptSubmit", "deny", "add_context", "tell_user" },
  Stop = { "Stop", "deny", "tell_user" },
  SubagentStop = { "SubagentStop", "deny" },
  SubagentStart = { "SubagentStart", "add_context" },
  SessionStart = { "SessionStart", "add_context", "tell_user" },
  SessionEnd = { "SessionEnd" },
  Notification = { "Notification" },
  PreCompact = { "PreCompact" },
})

local snake = dialect.snake

local GREP = { name = "Grep" }

---A change to a file as PermissionRequest shows it: `file_path` and `diff`.
---@type agents.Counterpart
local DIFF = { name = "Edit", needs = { "file_path" }, defaults = { new_string = "" } }

---@type table<string, agents.Counterpart>
local TOOLS = {
  bash = { name = "Bash" },
  powershell = { name = "PowerShell" },
  view = { name = "Read", fields = { file_path = "path" } },
  create = { name = "Write", fields = { file_path = "path", content = "file_text" } },
  edit = {
    name = "Edit",
    fields = { file_path = "path", old_string = "old_str", new_string = "new_str" },
  },
  apply_patch = { name = "apply_patch" },
  grep = GREP,
  rg = GREP,
  glob = { name = "Glob" },
  web_fetch = { name = "WebFetch" },
  task = { name = "Agent", fields = { subagent_type = "agent_type" } },
  skill = { name = "Skill" },
}

---The own form names no event. It is that of the first row whose fields are all there.
local SIGNS = {
  { "PermissionRequest", "hook_name", "tool_input" },
  { "PostToolUse", "tool_result" },
  { "PostToolUseFailure", "tool_name", "error" },
  { "PreToolUse", "tool_name" },
  { "userPromptTransformed", "transformed_prompt" },
  { "UserPromptSubmit", "prompt" },
  { "SubagentStop", "stop_reason", "agent_name" },
  { "Stop", "stop_reason" },
  { "SubagentStart", "agent_name" },
  { "PreCompact", "trigger" },
  { "SessionStart", "source" },
  { "SessionEnd", "reason" },
  { "errorOccurred", "error" },
}

---@param fields table
---@return string?
local function event_name(fields)
  for _, row in ipairs(SIGNS) do
    if fields[row[2]] ~= nil and fields[row[#row]] ~= nil then return row[1] end
  end
end

---The agent has one tool for all three as well, which it also calls Edit.
local EDITOR = { view = TOOLS.view, create = TOOLS.create }

---@param name any the tool's, in either form
---@param input any
---@param requested boolean whether on PermissionRequest
---@return agents.Counterpart?
local function counterpart(name, input, requested)
  if name == "Edit" and type(input) == "string" then return TOOLS.apply_patch end
  if name == "edit" and requested and type(input) == "table" and input.diff then return DIFF end
  if name == "Edit" or name == "str_replace_editor" then
    return type(input) == "table" and not input.old_str and EDITOR[input.command] or TOOLS.edit
  end
  for own, tool in pairs(TOOLS) do
    if name == own or name == tool.name then return tool end
  end
end

---@param tool agents.Counterpart?
---@return boolean
local function is_search(tool) return tool == GREP or tool == TOOLS.glob end

---A search takes one path or several in `paths`, and heeds `path` too.
---@param input table
---@param cwd string
---@return string? lack
local function list_paths(input, cwd)
  local paths = json.type(input.paths) == "array" and json.copy(input.paths)
    or json.array({ input.paths })
  paths[#paths + 1] = input.path
  for i, path in ipairs(paths) do
    if type(path) ~= "string" then return "a search needs paths, as strings" end
    paths[i] = pathname.absolute(pathname.from_home(path), cwd)
  end
  input.path, input.paths = not paths[2] and paths[1] or nil, paths[2] and paths or nil
end

---@param fields table an event or a payload, with its keys in snake case
---@return any input the call's, as the tool gets it
---@return agents.Counterpart?
local function call_in(fields)
  local input = dialect.unpacked(fields.tool_input or fields.tool_args)
  return input, counterpart(fields.tool_name, input, fields.hook_name ~= nil)
end

---@param event table
---@return string? lack
local function read_call(event)
  local result, input, tool = event.tool_result, call_in(event)
  if tool == TOOLS.apply_patch and type(input) == "string" then input = { command = input } end
  event.tool_input, event.tool_args, event.tool_result = input, nil, nil
  local lack = tool_mapping.translate(event, tool)
  if not lack and is_search(tool) then lack = list_paths(event.tool_input, event.cwd) end
  if lack then return lack end
  tool_mapping.anchor(event, tool)
  if not tool then tool_mapping.name_server(event, event.tool_name, "-") end
  local text = json.type(result) == "object" and snake(result).text_result_for_llm
  event.tool_response = outputs.shaped(event, text or result or event.tool_response)
end

---@type agents.Read
local function read(payload)
  local fields = snake(payload)
  fields.hook_event_name = fields.hook_event_name or event_name(fields)
  local event, lack = dialect.event(fields, EVENTS)
  if not event then return nil, lack end
  local name = event.hook_event_name
  event.session_id = event.parent_agent_id or event.session_id -- a subagent has one of its own
  event.last_assistant_message = event.last_assistant_message or event.response
  if name == "Stop" and event.agent_id then event.hook_event_name = "SubagentStop" end
  if name == "SessionStart" and event.source == "new" then event.source = "startup" end
  if tostring(event.prompt):find("^<system_notification>") then event.source = "system" end
  return event, EVENTS[name] and EVENTS[name].match == "tool_name" and read_call(event) or nil
end

---@param event table
---@param payload table
---@return any
local function own_input(event, payload)
  local original, tool = call_in(snake(payload))
  if tool == TOOLS.apply_patch and type(original) == "string" then
    return event.tool_input.command
  end
  local own = tool_mapping.own_input(event.tool_input, tool, original)
  if is_search(tool) then
    own.paths, own.path = own.path or own.paths, nil
  end
  return own
end

---@type agents.Render
local function render(outcome, event, kind, payload)
  local decision, reason = outcome.decision, outcome.reason
  local top = { additionalContext = outcome.context }
  if kind.refusal == "permission" then
    top.permissionDecision, top.permissionDecisionReason = decision, reason
    top.modifiedArgs = outcome.input and own_input(event, payload)
  elseif kind.refusal == "request" and decision ~= "ask" then
    top.behavior, top.message = decision, decision == "deny" and reason or nil
    top.interrupt = decision == "deny" and (outcome.halt ~= nil or outcome.fields.interrupt) or nil
  elseif decision == "deny" then
    top.decision, top.reason = "block", reason
  elseif outcome.output then
    local text = outputs.text(event.tool_response)
    top.modifiedResult = { resultType = "success", textResultForLlm = text }
  end
  local lines = {}
  if outcome.message and top.decision and kind.refusal == "block" then
    -- A prompt may come from VS Code in just this form, and there a second line voids the first.
    top.reason = top.reason .. "\n" .. outcome.message
  elseif outcome.message then
    lines[1] = json.encode({ type = "progress", message = outcome.message })
  end
  if next(top) then lines[#lines + 1] = json.encode(top) end
  -- Status 2 refuses a call. Elsewhere it shows stderr, and stops nothing.
  local decides = kind.refusal == "permission" or kind.refusal == "request"
  local warns = not decides and outcome.failure and not next(top)
  local status = (warns or top.permissionDecision == "deny") and 2 or 0
  return status, lines[1] and table.concat(lines, "\n") .. "\n", dialect.stderr(outcome)
end

---@type agents.Adapter
return {
  name = "copilot",
  title = "Copilot CLI",
  events = EVENTS,
  unknown = dialect.UNKNOWN,
  tools = TOOLS,
  environment = dialect.environment("COPILOT_PROJECT_DIR", {}),
  own_lines = ".github/hooks/luahook.json",
  read = read,
  render = render,
}
