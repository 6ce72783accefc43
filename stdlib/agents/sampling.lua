-- What the made-up payloads of the other agents share. Each is the dialect's sample, translated.

local claude = require("agents.claude.samples")
local tool_mapping = require("agents.tool_mapping")
local outputs = require("agents.outputs")
local tables = require("base.tables")

local M = {}

---The agent's tool that comes to the dialect as this one. Of several, the usual one, or one that
---needs no defaults.
---@param agent agents.Adapter
---@param name string
---@return string?
local function own_tool(agent, name)
  local found
  for _, own in ipairs(tables.keys(agent.tools)) do
    local tool = agent.tools[own]
    if tool.name == name and (not found or agent.tools[found].defaults or tool.usual) then
      found = own
    end
  end
  return found
end

---The dialect's sample with the agent's names for the event, the tool and its input, and with the
---tool's output as text. An MCP tool keeps its name.
---@param agent agents.Adapter
---@param given table in the dialect, with at least hook_event_name
---@param folder string the project
---@return table? payload
---@return string? problem
function M.translate(agent, given, folder)
  local kind = agent.events[given.hook_event_name]
  if not kind then return nil, ("%s has no event %s"):format(agent.title, given.hook_event_name) end
  local payload = claude.complete(given, folder)
  payload.hook_event_name, payload.permission_mode = kind.own, given.permission_mode
  if kind.match ~= "tool_name" then return payload end
  if payload.tool_response ~= nil then
    payload.tool_response = outputs.text(payload.tool_response)
  end
  local name = tostring(payload.tool_name)
  local own = own_tool(agent, name)
  if not own and not name:find("^mcp__") then
    return nil, ("%s has no tool like %s"):format(agent.title, name)
  end
  payload.tool_name = own or name
  if type(payload.tool_input) == "table" then
    payload.tool_input = tool_mapping.own_input(payload.tool_input, agent.tools[own])
  end
  return payload
end

---@param payload table
---@return string? server
---@return string? tool
function M.mcp(payload) return tostring(payload.tool_name):match("^mcp__(.-)__(.+)$") end

return M ---@lazy
