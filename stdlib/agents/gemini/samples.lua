-- Made-up payloads, in the shapes that Gemini CLI sends.

local adapter = require("agents.gemini.adapter")
local sampling = require("agents.sampling")

local M = {}

---@param given table in the dialect, with at least hook_event_name
---@param folder string the project
---@return table? payload
---@return string? problem
function M.complete(given, folder)
  local payload, problem = sampling.translate(adapter, given, folder)
  if not payload then return nil, problem end
  local server, tool = sampling.mcp(payload)
  if server then
    payload.tool_name = ("mcp_%s_%s"):format(server, tool)
    payload.mcp_context = { server_name = server, tool_name = tool }
  end
  payload.timestamp, payload.tool_use_id = "2026-01-01T00:00:00.000Z", nil
  payload.tool_response = payload.tool_response and { llmContent = payload.tool_response }
  payload.prompt_response, payload.last_assistant_message = payload.last_assistant_message, nil
  return payload
end

return M ---@lazy
