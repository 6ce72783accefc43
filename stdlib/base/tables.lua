-- What Lua's table library lacks.

local M = {}

---@generic T
---@param list T[]
---@return table<T, true>
function M.set(list)
  local set = {}
  for i = 1, #list do
    set[list[i]] = true
  end
  return set
end

---@generic K
---@param map table<K, any>
---@return K[] # sorted
function M.keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---@generic T
---@param list T[]
---@param first integer
---@param last integer? default: the end
---@return T[]
function M.slice(list, first, last) return table.move(list, first, last or #list, 1, {}) end

---@generic T: table
---@param map T
---@return T # with the same keys and values
function M.copy(map)
  local copy = {}
  for key, value in pairs(map) do
    copy[key] = value
  end
  return copy
end

---@generic T, U
---@param list T[]
---@param change fun(item: T): U
---@return U[]
function M.map(list, change)
  local changed = {}
  for i, item in ipairs(list) do
    changed[i] = change(item)
  end
  return changed
end

---Appends the items of `more` to `list`, and returns that.
---@generic T
---@param list T[]
---@param more T[]
---@return T[]
function M.extend(list, more) return table.move(more, 1, #more, #list + 1, list) end

return M ---@lazy
