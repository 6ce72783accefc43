-- JSON that keeps its values: empty arrays, null, integers and every double.

local check = require("base.check")
local codec = require("base.json")

local json = {}

---JSON's null. Unlike nil, it can be stored in a table, and it is true in a condition.
---@type lightuserdata
json.null = codec.null

---Marks a table as an array, so that it is written as `[]` when empty.
---@param list table? default: a new one
---@return table
function json.array(list)
  return codec.array(check.expect(list, "table?", "json.array: the list") or {})
end

---Encodes a value as one line of valid UTF-8, with sorted keys. Raises an error for a value that
---JSON cannot represent.
---@param value any
---@return string
function json.encode(value) return codec.encode(value) end

---@param text string
---@return any value nil if the text is not JSON
---@return string? message
function json.decode(text)
  local value, problem = codec.decode(check.expect(text, "string", "json.decode: the text"))
  if problem then return nil, "invalid JSON: " .. problem end
  return value
end

return json ---@lazy
