-- The input of an mcp_tool hook. The agent passes only the fields that the handler lists, each
-- as a string, and an absent one as "".

local json = require("base.json")
local tables = require("base.tables")

local M = {}

---@class agents.McpField
---@field [1] string its name
---@field json boolean? whether its value is no string
---@field optional boolean?

---@type agents.McpField[]
-- stylua: ignore
local COMMON = {
  { "hook_event_name" }, { "session_id" }, { "transcript_path" }, { "cwd" },
  { "prompt_id", optional = true }, { "scratchpad_dir", optional = true },
  { "permission_mode", optional = true }, { "effort", json = true },
  { "agent_id", optional = true }, { "agent_type", optional = true },
  { "model", optional = true }, { "context_window", json = true },
}

local NAME, INPUT, ID = { "tool_name" }, { "tool_input", json = true }, { "tool_use_id" }
local SERVER = { "mcp_server", json = true }

---The events that can be served, and their own fields.
---@type table<string, agents.McpField[]>
-- stylua: ignore
M.EVENTS = {
  PreToolUse = { NAME, INPUT, ID, SERVER },
  PermissionRequest = { NAME, INPUT, SERVER, { "permission_suggestions", json = true } },
  PostToolUse = { NAME, INPUT, ID, SERVER, { "tool_response", json = true }, { "duration_ms", json = true } },
  UserPromptSubmit = {
    { "prompt" }, { "session_title", optional = true }, { "source", optional = true },
    { "attachments", json = true },
  },
  Stop = {
    { "stop_hook_active", json = true }, { "last_assistant_message", optional = true },
    { "background_tasks", json = true }, { "session_crons", json = true },
  },
  Elicitation = {
    { "mcp_server_name" }, { "message" }, { "mode", optional = true }, { "url", optional = true },
    { "elicitation_id", optional = true }, { "requested_schema", json = true },
  },
}

---@param event any its name
---@return agents.McpField[]
function M.fields(event) return tables.extend(tables.copy(COMMON), M.EVENTS[event] or {}) end

---The event that these arguments stand for.
---@param arguments table
---@return string event as JSON
---@return string? problem
function M.restore(arguments)
  local name, problem = arguments.hook_event_name, nil
  if type(name) == "string" and name ~= "" and not M.EVENTS[name] then
    problem = ("luahook mcp does not support %s: use a command hook for it"):format(name)
  end
  for _, field in ipairs(M.fields(name)) do
    local key = field[1]
    local text = arguments[key]
    if text == "${" .. key .. "}" and field.json then
      problem = problem or ("the agent did not fill in %s"):format(text)
    elseif type(text) == "string" and field.json and text ~= "" then
      local value, fault = json.decode(text)
      if key ~= "tool_response" then
        problem = problem or fault and ("the argument %s is not usable JSON: %s"):format(key, fault)
      end
      -- An MCP tool may answer with a plain string, and that arrives without quotes.
      if value ~= nil and (key ~= "tool_response" or type(value) == "table") then
        arguments[key] = json.raw(text)
      end
    elseif text == "" and (field.optional or field.json and key ~= "tool_response") then
      arguments[key] = nil
    end
  end
  return json.encode(arguments), problem
end

return M ---@lazy
