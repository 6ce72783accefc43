-- Editor types for the events: their names, and a class with the fields of each.

local adapters = require("agents.adapters")
local json = require("base.json")
local tables = require("base.tables")

local events = adapters.dialect.events
local samples = adapters.part(adapters.dialect, "samples")

local M = {}

---By field, its type.
---@alias tools.Fields table<string, string>

local TYPES = { array = "any[]", object = "table<string, any>", null = "any" }
local OWN_TYPES = { tool_input = "luahook.ToolInput", tool_response = "any" }

-- A sample has the fields that always come. These are the others.
-- stylua: ignore start
local CALL = { mcp_server = "table", duration_ms = "number", error = "string" }
local CACHE = { context_tokens = "number", estimated_cache_write_usd = "number" }
local SWITCH = { prompt_cache_warm = "boolean", cache_ttl = "any", pricing = "any" }
local TASK = { task_description = "string", teammate_name = "string", team_name = "string" }

---@type table<string, tools.Fields[]>
local OPTIONAL = {
  PreToolUse = { { mcp_server = "table" } }, PermissionRequest = { { mcp_server = "table" } },
  PermissionDenied = { { mcp_server = "table" } }, PostToolUse = { CALL }, PostToolUseFailure = { CALL },
  PreSkillShellCommand = { { command_source = "string" } },
  UserPromptSubmit = { { session_title = "string", source = "string", attachments = "any[]" } },
  UserPromptExpansion = { { command_source = "string" } },
  StopFailure = { { error_details = "any", last_assistant_message = "string" } },
  Interrupt = { { via = "string" } },
  SessionStart = { CACHE, {
    session_title = "string", seconds_since_last_response = "number", prompt_cache_likely_expired = "boolean",
  } },
  Notification = { { title = "string" } },
  PreModelSwitch = { CACHE, SWITCH }, PostModelSwitch = { CACHE, SWITCH },
  TaskCreated = { TASK }, TaskCompleted = { TASK },
  Elicitation = { { url = "string", elicitation_id = "string" } },
  ElicitationResult = { { elicitation_id = "string" } },
  InstructionsLoaded = { { globs = "string[]", trigger_file_path = "string", parent_file_path = "string" } },
}
-- stylua: ignore end

---@param name string an event's
---@return tools.Fields
local function fields_of(name)
  local fields = {}
  for _, more in ipairs(OPTIONAL[name] or {}) do
    for field, kind in pairs(more) do
      fields[field] = kind .. "?"
    end
  end
  for field, value in pairs(samples.FIELDS[name]) do
    fields[field] = OWN_TYPES[field] or TYPES[json.type(value)] or type(value)
  end
  return fields
end

---@param head string
---@param fields tools.Fields
---@return string
function M.class(head, fields)
  local lines = { "---@class " .. head }
  for _, name in ipairs(tables.keys(fields)) do
    lines[#lines + 1] = ("---@field %s %s"):format(name, fields[name])
  end
  return table.concat(lines, "\n") .. "\n"
end

---@param name string
---@param set table<string, any>
---@return string
function M.alias(name, set)
  return ('---@alias %s\n---| "%s"\n'):format(name, table.concat(tables.keys(set), '"\n---| "'))
end

---The global `event` may be any of them, so it has the fields of all.
---@return string declarations
---@return string overloads of `on`
function M.types()
  local parts, overloads, all = { M.alias("luahook.EventName", events) }, {}, {}
  for _, name in ipairs(tables.keys(events)) do
    local fields = fields_of(name)
    parts[#parts + 1] = M.class(("luahook.event.%s: luahook.Common"):format(name), fields)
    for field, kind in pairs(fields) do
      kind = kind:gsub("%?$", "")
      all[field] = (all[field] or kind) == kind and kind or "any"
    end
    for _, matcher in ipairs({ "", events[name].match and "matcher: string, " }) do
      local overload = '---@overload fun(events: "%s", %shandler: fun(event: luahook.event.%s))\n'
      overloads[#overloads + 1] = overload:format(name, matcher, name)
    end
  end
  parts[#parts + 1] = M.class("luahook.Event: luahook.Common", all)
  return table.concat(parts, "\n"), table.concat(overloads)
end

return M ---@lazy
