-- Checks the options that `use` hands to a ready-made script.

local options = {}

---Raises, with the wrong name and the valid ones.
---@param what string
---@param name any
---@param valid table<string, any>
function options.unknown(what, name, valid)
  local names = {}
  for key in pairs(valid) do
    names[#names + 1] = key
  end
  table.sort(names)
  error(("unknown %s '%s' (valid: %s)"):format(what, name, table.concat(names, ", ")), 0)
end

---@param value any
---@param wanted string Lua's types or "list", which is of strings, joined by " or "
---@return boolean
local function fits(value, wanted)
  if type(value) ~= "table" or not wanted:find("list") then
    return wanted:find(type(value), 1, true) ~= nil
  end
  for key, item in pairs(value) do
    if type(key) ~= "number" or type(item) ~= "string" then return false end
  end
  return true
end

---Raises unless the value has the type.
---@param name string
---@param value any
---@param wanted string
function options.expect(name, value, wanted)
  if fits(value, wanted) then return end
  error(("the option %s must be a %s"):format(name, (wanted:gsub("list", "list of strings"))), 0)
end

---Returns the options, or raises if one is unknown or has another type.
---@param given table
---@param types table<string, string>
---@return table
function options.check(given, types)
  for name, value in pairs(given) do
    if not types[name] then options.unknown("option", name, types) end
    options.expect(name, value, types[name])
  end
  return given
end

return options
