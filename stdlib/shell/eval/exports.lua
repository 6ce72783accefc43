-- The exported variables, as a map that is never changed, so that commands can share it.
--
-- A small one is a plain table. A large one is a stack of tables that inherit from each other,
-- merged as the digits of a binary counter carry: to add a name costs a logarithm, not a copy.

local is_known = require("base.is_known")

local M = {}

local PLAIN = 32 -- names

---@class shell.Exports
---@field names table<string, string|false> false for a value that is not known
---@field size integer how many are in `names` itself
---@field count integer how many there are in all
---@field below shell.Exports?

---@param names table
---@return function, table
local function all(names)
  local flat = {}
  while names do
    for name, value in next, names do
      if flat[name] == nil then flat[name] = value end
    end
    names = (getmetatable(names) or {}).__index
  end
  return next, flat
end

---@param exports shell.Exports?
---@param name string
---@param value any what the variable holds
---@return shell.Exports # with that too
function M.with(exports, name, value)
  value = type(value) == "string" and is_known(value) and value
  if exports and exports.names[name] == value then return exports end
  local names, size, below = { [name] = value }, 1, exports
  while below and (below.size <= size or not below.below and below.size < PLAIN) do
    for other, older in next, below.names do
      if names[other] == nil then
        names[other], size = older, size + 1
      end
    end
    below = below.below
  end
  if below then setmetatable(names, { __index = below.names, __pairs = all }) end
  local count = exports and exports.count + (exports.names[name] == nil and 1 or 0) or 1
  return { names = names, size = size, count = count, below = below }
end

return M ---@lazy
