-- rewrite_input and rewrite_output. The agent replaces, and does not merge; and it
-- drops an output of the wrong shape without a word. So both send a whole value,
-- and an output's shape is checked here.

local check = require("base.check")
local json = require("base.json")
local run = require("runtime.run")
local verdicts = require("runtime.verdict")

local M = {}

---A copy of a script's value. Lua writes [] and {} alike: an empty table takes after the one it
---replaces.
---@param new any
---@param old any
---@param depth integer
---@return any
local function adopt(new, old, depth)
  if type(new) ~= "table" then return new end
  if depth > json.MAX_DEPTH then
    check.misuse("JSON cannot represent a cycle, or such deep nesting")
  end
  local copy = {}
  for key, value in next, new do
    copy[key] = adopt(value, type(old) == "table" and old[key], depth + 1)
  end
  local is_array = getmetatable(new) == "array" or next(new) == nil and json.type(old) == "array"
  return is_array and json.array(copy) or copy
end

---The new value of an event's field.
---@param old any
---@param changes any
---@return any
local function changed(old, changes)
  if type(changes) == "function" then
    changes = changes(json.copy(old))
    if changes == nil then check.misuse("the function must return the new value") end
  elseif json.type(changes) == "object" and (json.type(old) == "object" or not next(changes)) then
    local merged = json.copy(old)
    for key, value in next, changes do
      merged[key] = value
    end
    changes = merged
  end
  return adopt(changes, old, 1)
end

---Makes the value the event's, also in the copies of the scripts that are running.
---@param field string
---@param value any
---@return table encoded
local function publish(field, value)
  local encoded = json.raw(json.encode(value))
  run.event[field] = value
  local script = run.script
  while script do
    local event = rawget(script.env, "event")
    if type(event) == "table" then rawset(event, field, json.copy(value)) end
    script = script.caller
  end
  return encoded
end

---@param new any
---@param old any
---@param where string
local function check_shape(new, old, where)
  local found, wanted = json.type(new), json.type(old)
  if found ~= wanted and (wanted ~= "null" or found == "nil") then
    check.misuse("rewrite_output: the agent needs %s as %s, not %s", where, wanted, found)
  end
  if wanted == "object" then
    for key, value in pairs(old) do
      check_shape(new[key], value, where .. "." .. key)
    end
  elseif wanted == "array" and old[1] ~= nil then
    local types = {}
    for _, item in ipairs(old) do
      types[json.type(item)] = true
    end
    for i, item in ipairs(new) do
      if not types[json.type(item)] then check_shape(item, old[1], ("%s[%d]"):format(where, i)) end
    end
  end
end

---@param verdict runtime.Verdict
---@param changes any
function M.input(verdict, changes)
  if run.step.phase ~= "script" then
    check.misuse(
      "rewrite_input: the input can no longer be changed here. Rewrite it in an on() handler"
    )
  end
  local old = run.event.tool_input
  if json.type(old) ~= "object" then check.misuse("rewrite_input: the event has no tool_input") end
  local new = changed(old, changes)
  if json.type(new) ~= "object" then
    check.misuse("rewrite_input needs a table of fields, not %s", json.type(new))
  end
  if run.event.tool_name == "apply_patch" then -- its file_path was only read from the text
    if new.file_path and new.file_path ~= old.file_path then
      check.misuse("rewrite_input: a patch names its files in command, not in file_path")
    end
    new.file_path = nil
  end
  verdicts.rewrite(verdict, publish("tool_input", new))
end

---@param verdict runtime.Verdict
---@param changes any
function M.output(verdict, changes)
  local old = run.event.tool_response
  if old == nil then check.misuse("rewrite_output: the event has no tool_response") end
  if changes == nil then check.misuse("rewrite_output needs an argument with the changes") end
  local new = changed(old, changes)
  if not tostring(run.event.tool_name):find("^mcp__") then
    check_shape(new, old, "tool_response")
  end
  verdict.output = publish("tool_response", new)
end

return M ---@lazy
