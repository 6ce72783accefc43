-- Made-up payloads, in the shapes that Codex CLI sends.

local adapter = require("agents.codex.adapter")
local sampling = require("agents.sampling")
local tables = require("base.tables")

local M = {}

---@param mark string
---@param text string?
---@return string
local function marked(mark, text)
  if not text or text == "" then return "" end
  return mark .. text:gsub("\n$", ""):gsub("\n", "\n" .. mark) .. "\n"
end

---Codex writes and edits with patches alone.
---@param given table
---@return table
local function as_patch(given)
  local name, input = given.tool_name, given.tool_input
  if name ~= "Write" and name ~= "Edit" or type(input) ~= "table" then return given end
  local body = name == "Write" and "*** Add File: %s\n%s%s" or "*** Update File: %s\n@@\n%s%s"
  body = body:format(
    input.file_path,
    marked("-", input.old_string),
    marked("+", input.content or input.new_string)
  )
  given = tables.copy(given)
  given.tool_name = "apply_patch"
  given.tool_input = { command = "*** Begin Patch\n" .. body .. "*** End Patch\n" }
  return given
end

---@param given table in the dialect, with at least hook_event_name
---@param folder string the project
---@return table? payload
---@return string? problem
function M.complete(given, folder)
  local payload, problem = sampling.translate(adapter, as_patch(given), folder)
  if not payload then return nil, problem end
  payload.turn_id = "turn-sample"
  if payload.tool_response and sampling.mcp(payload) then
    payload.tool_response = { content = { { type = "text", text = payload.tool_response } } }
  end
  return payload
end

return M ---@lazy
