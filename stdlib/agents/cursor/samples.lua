-- Made-up payloads, in the shapes that Cursor sends.

local adapter = require("agents.cursor.adapter")
local sampling = require("agents.sampling")

local M = {}

---@param given table in the dialect, with at least hook_event_name
---@param folder string the project
---@return table? payload
---@return string? problem
function M.complete(given, folder)
  local payload, problem = sampling.translate(adapter, given, folder)
  if not payload then return nil, problem end
  local _, tool = sampling.mcp(payload)
  if tool then payload.tool_name = "MCP:" .. tool end
  payload.cursor_version, payload.workspace_roots = "0.0.0", { folder }
  payload.conversation_id, payload.session_id = payload.session_id, nil
  payload.tool_output, payload.tool_response = payload.tool_response, nil
  payload.loop_count, payload.stop_hook_active = payload.stop_hook_active and 1 or nil, nil
  payload.subagent_type, payload.error_message = payload.agent_type, payload.error
  return payload
end

return M ---@lazy
