-- Checks of the values in a configuration file. They raise.

local json = require("base.json")
local suggest = require("base.suggest")
local tables = require("base.tables")

local M = {}

M.TYPES = {
  boolean = "true or false",
  ["boolean or string"] = "true, false or a file name",
  number = "a number",
  string = "a string",
  array = "a list",
  object = "an object",
}

---@param where string
---@param wanted string
---@param value any
function M.wrong(where, wanted, value)
  local found = value == nil and "nothing" or json.encode(value):sub(1, 80)
  error(("%s needs %s, not %s"):format(where, wanted, found), 0)
end

---@param where string
---@param value any
function M.strings(where, value)
  for _, item in ipairs(json.type(value) == "array" and value or { false }) do
    if type(item) ~= "string" or item == "" then M.wrong(where, "a list of strings", value) end
  end
end

---@param where string
---@param wanted string a key of TYPES
---@param value any
function M.type(where, wanted, value)
  if value == nil or not wanted:find(json.type(value), 1, true) then
    M.wrong(where, M.TYPES[wanted], value)
  end
end

---@param key string
---@param where string
---@param valid table<string, any>
function M.unknown(key, where, valid)
  local hint = suggest.hint(key, valid)
  hint = hint ~= "" and hint or (" (valid: %s)"):format(table.concat(tables.keys(valid), ", "))
  error(("unknown key '%s'%s%s"):format(key, where, hint), 0)
end

---An object with these fields. A "?" after a type makes the field optional.
---@param where string
---@param fields table<string, string>
---@param value any
function M.fields(where, fields, value)
  M.type(where, "object", value)
  for key in pairs(value) do
    if not fields[key] then M.unknown(key, " in " .. where, fields) end
  end
  for key, kind in pairs(fields) do
    if value[key] ~= nil or not kind:find("?$") then
      M.type(("'%s' in %s"):format(key, where), kind:match("%a+"), value[key])
    end
  end
end

return M ---@lazy
