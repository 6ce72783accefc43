-- The catalog of ready-made scripts. Each begins by declaring its entry here: `init`, `doctor` and
-- the help read that, and the options that `use` hands to the script are checked against it.

local rules = require("rules")

local catalog = {}

---A script's events and grants are not declared: `init` finds those by running it.
---@class catalog.Entry
---@field about string the comment in the file that `init` writes for it
---@field options table<string, catalog.Type>
---@field rules (fun(options: table): rules.Rule[])? all that it reports
---@field guard boolean? it decides on calls, so its entry must not fail open
---@field default string? a plain `init` sets it up, in the script of this name
---@field on_failure "warn"? its failure mode
---@field flags string[]? the other options that it needs
---@field tools string[]? those that a matcher must not hide from it

---One of Lua's types, or "list", which is of strings; or several, joined by " or ".
---@alias catalog.Type string

---Raises, with the wrong name and the valid ones.
---@param what string
---@param name any
---@param valid table<string, any>
function catalog.unknown(what, name, valid)
  local names = {}
  for key in pairs(valid) do
    names[#names + 1] = key
  end
  table.sort(names)
  error(("unknown %s '%s' (valid: %s)"):format(what, name, table.concat(names, ", ")), 0)
end

---@param value any
---@param wanted catalog.Type
---@return boolean
local function has_type(value, wanted)
  if type(value) ~= "table" or not wanted:find("list") then
    return wanted:find(type(value), 1, true) ~= nil
  end
  for key, item in pairs(value) do
    if type(key) ~= "number" or type(item) ~= "string" then return false end
  end
  return true
end

---Raises unless an option has the type.
---@param name string
---@param value any
---@param wanted catalog.Type
function catalog.expect(name, value, wanted)
  if has_type(value, wanted) then return end
  error(("the option %s must be a %s"):format(name, (wanted:gsub("list", "list of strings"))), 0)
end

---Returns the options, or raises if one is unknown or has another type.
---@param given table
---@param types table<string, catalog.Type>
---@return table
function catalog.check(given, types)
  for name, value in pairs(given) do
    if not types[name] then catalog.unknown("option", name, types) end
    catalog.expect(name, value, types[name])
  end
  return given
end

---lib/stops.lua, which a call that nothing stops does not load.
---@return table
function catalog.stops() return (require("stops")) end

---A script's first statement after its imports.
---@param entry catalog.Entry
---@param given table? the script's `...`
---@return table options
function catalog.declare(entry, given)
  if entry.on_failure then on_failure(entry.on_failure) end
  local options = catalog.check(given or {}, entry.options)
  if entry.rules then rules.declare(function() return entry.rules(options) end) end
  return options
end

return catalog
