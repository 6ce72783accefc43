-- Checks of a caller's arguments. They raise, and the failure message places that in the script.

local suggest = require("base.suggest")

local M = {}

---@param format string
---@param ... any
function M.misuse(format, ...) error(format:format(...), 0) end

---Returns `value`, or raises unless it has the type. "string?" lets nil pass.
---@generic T
---@param value T
---@param wanted string
---@param what string names the argument in the message
---@return T
function M.expect(value, wanted, what)
  local found = type(value)
  if found == wanted or (wanted:sub(-1) == "?" and (value == nil or found .. "?" == wanted)) then
    return value
  end
  error(("%s must be a %s, not %s"):format(what, wanted:match("%a+"), found), 0)
end

---Returns a table of options, or raises if a key is not among `types` or has another type.
---@param given table?
---@param types table<string, string> "any" is any type
---@param what string names the function in the message
---@return table
function M.options(given, types, what)
  for key, value in pairs(M.expect(given, "table?", what .. ": the options") or {}) do
    if not types[key] then M.misuse("%s: unknown option %s", what, suggest.among(key, types)) end
    if types[key] ~= "any" then M.expect(value, types[key], what .. ": " .. key) end
  end
  return given or {}
end

return M ---@lazy
