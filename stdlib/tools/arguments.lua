-- The arguments of the MCP tool. The client passes each field of an event as a string; the
-- table of events says which of them hold JSON, and which are absent when empty.

local codec = require("runtime.codec")
local events = require("runtime.events")

local M = {}

local COMMON =
  "hook_event_name session_id transcript_path cwd prompt_id? scratchpad_dir? permission_mode? \z
  effort?:json agent_id? agent_type? model? context_window?:json "

---@param name any an event's
---@return { name: string, optional: boolean, json: boolean }[]
function M.fields(name)
  local list = {}
  for field, optional, json in
    (COMMON .. ((events[name] or {}).input or "")):gmatch("([%w_]+)(%??)(%S*)")
  do
    list[#list + 1] = { name = field, optional = optional ~= "", json = json ~= "" }
  end
  return list
end

---The event that these arguments stand for.
---@param arguments table
---@return string event as JSON
---@return string? problem
function M.restore(arguments)
  local name, problem = arguments.hook_event_name, nil
  if type(name) == "string" and name ~= "" and not (events[name] or {}).input then
    problem = ("luahook mcp does not serve %s: use a command hook for it"):format(name)
  end
  for _, field in ipairs(M.fields(name)) do
    local text = arguments[field.name]
    if text == "${" .. field.name .. "}" and field.json then
      problem = problem or ("the client did not fill in %s"):format(text)
    elseif type(text) == "string" and field.json and text ~= "" then
      local value, fault = codec.decode(text)
      if field.name ~= "tool_response" then
        problem = problem
          or fault and ("the argument %s is not usable JSON: %s"):format(field.name, fault)
      end
      -- An MCP tool may answer with a plain string, and that arrives without quotes.
      if value ~= nil and (field.name ~= "tool_response" or type(value) == "table") then
        arguments[field.name] = codec.raw(text)
      end
    elseif text == "" and (field.optional or field.json and field.name ~= "tool_response") then
      arguments[field.name] = nil
    end
  end
  return codec.encode(arguments), problem
end

return M
