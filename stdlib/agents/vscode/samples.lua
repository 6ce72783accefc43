-- Made-up payloads, in the shapes that VS Code sends.

local adapter = require("agents.vscode.adapter")
local sampling = require("agents.sampling")
local tables = require("base.tables")

local M = {}

---@param edit table one of MultiEdit's
---@param path string
---@return table
local function replacement(edit, path)
  return { filePath = path, oldString = edit.old_string, newString = edit.new_string }
end

---@param given table in the dialect, with at least hook_event_name
---@param folder string the project
---@return table? payload
---@return string? problem
function M.complete(given, folder)
  local payload, problem = sampling.translate(adapter, given, folder)
  if not payload then return nil, problem end
  local input, server, tool = payload.tool_input, sampling.mcp(payload)
  if server then payload.tool_name = ("mcp_%s_%s"):format(server, tool) end
  if payload.tool_name == "fetch_webpage" then input.urls = { input.url } end
  if payload.tool_name == "multi_replace_string_in_file" then
    input.replacements = tables.map(
      input.edits,
      function(edit) return replacement(edit, input.file_path) end
    )
  end
  if payload.tool_name == "grep_search" and input.path then
    local glob = input.includePattern
    input.includePattern = glob and input.path .. "/**/" .. glob or input.path
  end
  payload.timestamp = "2026-01-01T00:00:00.000Z"
  payload.transcript_path = "/GitHub.copilot-chat/transcripts/sample.jsonl"
  return payload
end

return M ---@lazy
