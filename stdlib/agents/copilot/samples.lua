-- Made-up payloads, in the shapes that Copilot CLI sends.

local adapter = require("agents.copilot.adapter")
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
  if server then payload.tool_name = server .. "-" .. tool end
  if payload.tool_name == "apply_patch" then payload.tool_input = payload.tool_input.command end
  local text = payload.tool_response
  payload.tool_result = text and { result_type = "success", text_result_for_llm = text }
  payload.timestamp, payload.transcript_path = "2026-01-01T00:00:00.000Z", nil
  payload.tool_response, payload.tool_use_id = nil, nil
  payload.stop_reason = payload.hook_event_name:find("Stop$") and "end_turn"
  payload.agent_name = payload.hook_event_name:find("^Subagent") and payload.agent_type
  return payload
end

return M ---@lazy
