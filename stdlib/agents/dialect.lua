-- What the adapters of the other agents share: their events in the scripts' dialect, which is Claude
-- Code's. tool_mapping.lua does the same for their calls, and outputs.lua for what those give.

local claude = require("agents.claude.adapter")
local json = require("base.json")
local tables = require("base.tables")
local unicode = require("base.unicode")

local M = {}

---An agent's table of events.
---@param rows table<string, string[]> by the dialect's name: the agent's own, then the verbs that it carries
---@return table<string, agents.Kind>
function M.events(rows)
  local kinds = {}
  for name, row in pairs(rows) do
    local kind = tables.copy(claude.events[name])
    kind.own, kind.native = row[1], tables.set(tables.slice(row, 2))
    kinds[name] = kind
  end
  return kinds
end

---@type agents.Kind
M.UNKNOWN = { verbs = tables.set({ "halt", "tell_user", "terminal_notify" }), native = {} }

---@param project string? the variable that names the project
---@param shell string[] those that may name the shell
---@return agents.Environment # the dialect's, but for these
function M.environment(project, shell)
  local environment = tables.copy(claude.environment)
  environment.project, environment.shell = project, shell
  return environment
end

---@param kind agents.Kind
---@param changes table<string, boolean> by verb
---@return agents.Kind # the same, but for what the agent carries
function M.varied(kind, changes)
  kind = tables.copy(kind)
  kind.native = tables.copy(kind.native)
  for verb, carried in pairs(changes) do
    kind.native[verb] = carried or nil
  end
  return kind
end

---@param object table
---@return table # a copy without the fields that are null, which the dialect leaves out
function M.present(object)
  local fields = {}
  for key, value in pairs(object) do
    if value ~= json.null then fields[key] = value end
  end
  return fields
end

---Of two keys that come to the same name, the one in camel case wins.
---@param object table
---@return table # a copy without nulls, and with its keys in snake case
function M.snake(object)
  local fields = {}
  for key, value in pairs(M.present(object)) do
    local name = key:gsub("%u", "_%0"):lower()
    if name ~= key or fields[name] == nil then fields[name] = value end
  end
  return fields
end

---@param value any
---@return any # what it holds, if it is the text of a JSON object
function M.unpacked(value)
  local object = type(value) == "string" and json.decode(value)
  return json.type(object) == "object" and object or value
end

---Begins an event: a copy of the payload, under the dialect's name if it has one. A call under a
---name that is not known would pass every guard, so that is no event.
---@param payload table
---@param kinds table<string, agents.Kind>
---@return table? event
---@return string? lack
function M.event(payload, kinds)
  local own, event = payload.hook_event_name, M.present(payload)
  if type(own) ~= "string" or own == "" then return nil, "it has no hook_event_name" end
  for name, kind in pairs(kinds) do
    if kind.own == own then
      event.hook_event_name = name
      return event
    end
  end
  if claude.events[own] or event.tool_name then return nil, ("it has no event %s"):format(own) end
  return event
end

---What goes on stderr: an agent falls back on that if stdout is lost, and the status is then 2.
---@param outcome agents.Outcome
---@return string?
function M.stderr(outcome)
  local text = outcome.decision == "deny" and outcome.reason
    or outcome.failure
    or outcome.input and "A hook rewrote this call."
  if text and json.decode(text) ~= nil then text = "Refused: " .. text end -- or it is the answer
  return text and unicode.utf8((text:gsub("\0", "\u{FFFD}"))) .. "\n" or nil
end

return M ---@lazy
