-- The agent's rule for matchers: a list of exact names, or else a regex.

local adapters = require("agents.adapters")
local check = require("base.check")
local regex = require("base.regex")
local run = require("runtime.run")

local M = {}

---@param event table
---@return string[]? # the other names that its tool answers to
local function aliases(event)
  if event.tool_name == "apply_patch" then return { "Write", "Edit" } end
  return event.tool_aliases or adapters.is_unknown_shell(event) and { "Bash" } or nil
end

---The names that a matcher lists, or nil if it is a regex.
---@param matcher string
---@param kind agents.Kind
---@return table<string, true>?
function M.names(matcher, kind)
  if matcher:find(kind.narrow and "[^%w_|]" or "[^%w_ ,|-]") then return nil end
  local names = {}
  for name in matcher:gmatch("[^|,]+") do
    names[name:match("^ *(.-) *$")] = true
  end
  return names
end

---@param matcher string
---@param kind agents.Kind
---@param value string
---@return boolean
function M.test(matcher, kind, value)
  if matcher == "" or matcher == "*" then return true end
  local names = M.names(matcher, kind)
  if names then return names[value] == true end
  return regex.test(value, matcher)
end

---Whether a matcher matches the event of this run.
---@param matcher string
---@return boolean
function M.matches(matcher)
  local field = run.kind.match --[[@as string]]
  local value = run.event[field]
  if value == nil and field ~= "tool_name" then value = "" end
  check.expect(value, "string", "the event's " .. field)
  for _, alias in ipairs(field == "tool_name" and aliases(run.event) or {}) do
    if M.test(matcher, run.kind, alias) then return true end
  end
  return M.test(matcher, run.kind, field == "file_path" and value:match("[^/]*$") or value)
end

return M ---@lazy
