-- Gemini CLI. JSON outranks the exit status there, and it takes stderr for the answer if stdout is
-- empty. So every answer is JSON, with status 0.

local tool_mapping = require("agents.tool_mapping")
local dialect = require("agents.dialect")
local fetch = require("agents.gemini.fetch")
local json = require("base.json")
local outputs = require("agents.outputs")
local pathname = require("base.pathname")
local paths = require("agents.gemini.paths")
local tables = require("base.tables")

local EVENTS = dialect.events({
  PreToolUse = { "BeforeTool", "deny", "halt", "rewrite_input", "tell_user" },
  PostToolUse = { "AfterTool", "deny", "halt", "add_context", "tell_user" },
  UserPromptSubmit = { "BeforeAgent", "deny", "halt", "add_context", "tell_user" },
  Stop = { "AfterAgent", "deny", "halt", "tell_user" },
  SessionStart = { "SessionStart", "add_context", "tell_user" },
  SessionEnd = { "SessionEnd", "tell_user" },
  Notification = { "Notification" },
  PreCompact = { "PreCompress", "tell_user" },
})
EVENTS.PreToolUse.dialog, EVENTS.Stop.forgetful = true, true

local GREP = { name = "Grep", fields = { path = "dir_path", glob = "include_pattern" } }

---@type table<string, agents.Counterpart>
local TOOLS = {
  run_shell_command = {
    name = "Bash",
    fields = { run_in_background = "is_background" },
    directory = "dir_path",
  },
  read_file = { name = "Read" },
  write_file = { name = "Write" },
  replace = { name = "Edit", fields = { replace_all = "allow_multiple" } },
  grep_search = GREP,
  search_file_content = GREP,
  glob = { name = "Glob", fields = { path = "dir_path" } },
  list_directory = { name = "Glob", fields = { path = "dir_path" }, defaults = { pattern = "*" } },
  web_fetch = { name = "WebFetch", needs = {} },
  google_web_search = { name = "WebSearch" },
  invoke_agent = { name = "Agent", fields = { subagent_type = "agent_name" } },
  activate_skill = { name = "Skill", fields = { skill = "name" } },
  ask_user = { name = "AskUserQuestion" },
  write_todos = { name = "TodoWrite" },
  enter_plan_mode = { name = "EnterPlanMode" },
  exit_plan_mode = { name = "ExitPlanMode" },
}

---Puts the paths that the tool will open in place of those that the model wrote.
---@param event table
---@return string? objection
local function resolve_paths(event)
  local input, cwd = event.tool_input, event.cwd
  local name, certain = input.file_path, true
  input.paths = nil -- the dialect's, which no tool here heeds
  if type(input.path) == "string" then
    input.path = paths.decoded(pathname.join(cwd, input.path))
  end
  if type(name) ~= "string" then return nil end
  if event.tool_name == "Edit" and input.old_string ~= "" then
    input.file_path, certain = paths.replaced(name, cwd)
  else
    input.file_path = paths.opened(name, cwd)
  end
  if certain or event.hook_event_name ~= "PreToolUse" then return nil end
  return ("luahook cannot determine which file '%s' refers to. Use its full path."):format(name)
end

---What the model is to read. A tool that has failed counts as having run, since only then can a
---script rewrite that.
---@param event table
local function read_response(event)
  local response = event.tool_response
  if json.type(response) ~= "object" then return end
  local content = response.llmContent
  if json.type(response.error) == "object" and type(response.error.message) == "string" then
    event.error = response.error.message
    content = outputs.text(content or "") .. "\n" .. event.error
  elseif json.type(content) == "array" then
    content = json.copy(content)
    for _, part in ipairs(content) do
      if type(part) == "table" and part.text then part.type = "text" end
    end
  end
  event.tool_response = outputs.shaped(event, content or "")
end

---@param event table whose tool is none of the agent's own
local function name_server(event)
  local context = json.type(event.mcp_context) == "object" and event.mcp_context or {}
  local server, tool = context.server_name, context.tool_name
  if type(server) == "string" and type(tool) == "string" then
    event.tool_name, event.mcp_server = ("mcp__%s__%s"):format(server, tool), { name = server }
  else
    tool_mapping.name_server(event, event.tool_name:match("^mcp_(.*)") or "", "_")
  end
end

---@param event table
---@return string? lack
---@return agents.Kind?
local function read_call(event)
  local tool = TOOLS[event.tool_name]
  local kind, lack = EVENTS[event.hook_event_name], tool_mapping.translate(event, tool)
  if not lack and tool == TOOLS.web_fetch then lack = fetch.read(event.tool_input) end
  if lack then return lack end
  if not tool then name_server(event) end
  kind = tables.copy(kind)
  kind.objection = tool and resolve_paths(event)
  read_response(event)
  return nil, kind
end

---@type agents.Read
local function read(payload)
  local event, lack = dialect.event(payload, EVENTS)
  if not event then return nil, lack end
  local name = event.hook_event_name
  if name == "PreToolUse" or name == "PostToolUse" then return event, read_call(event) end
  if name == "Stop" then
    event.last_assistant_message = event.prompt_response
  elseif name == "UserPromptSubmit" and type(event.prompt) == "string" then
    event.prompt = event.prompt:gsub("^<hook_context>.-</hook_context>\n\n", "") -- SessionStart's
  elseif event.notification_type == "ToolPermission" then
    event.notification_type = "permission_prompt"
  end
  return event
end

---@param input table rewritten
---@param payload table
---@return table
local function own_input(input, payload)
  local tool = TOOLS[payload.tool_name]
  if tool == TOOLS.web_fetch then return fetch.own_input(input, payload.tool_input) end
  local own = tool_mapping.own_input(input, tool, payload.tool_input)
  for _, field in ipairs(tool and { "file_path", "dir_path" } or {}) do
    local path = field ~= tool.directory and own[field] -- it will be decoded again
    if type(path) == "string" then own[field] = path:gsub("%%", "%%25") end
  end
  return own
end

---@type agents.Render
local function render(outcome, event, _, payload)
  local top, own = { systemMessage = outcome.message }, { additionalContext = outcome.context }
  if outcome.halt then
    top.continue, top.stopReason = false, outcome.halt
  end
  top.decision, top.reason = outcome.decision, outcome.reason
  if outcome.decision == "ask" then -- the dialog shows no reason
    top.systemMessage = outcome.reason .. (outcome.message and "\n" .. outcome.message or "")
  end
  own.tool_input = outcome.input and own_input(event.tool_input, payload)
  if next(own) then
    own.hookEventName, top.hookSpecificOutput = payload.hook_event_name, own
  end
  return 0, json.encode(top) .. "\n", dialect.stderr(outcome)
end

---@type agents.Adapter
return {
  name = "gemini",
  title = "Gemini CLI",
  events = EVENTS,
  unknown = dialect.varied(dialect.UNKNOWN, { tell_user = true }),
  tools = TOOLS,
  environment = dialect.environment("GEMINI_PROJECT_DIR", {}),
  read = read,
  render = render,
}
