-- "Did you mean": the help in messages about a mistyped name.

local tables = require("base.tables")

local M = {}

---Edits between two names, a swap counting as one; case and separators are free.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  a, b = a:lower():gsub("[-_ ]", ""):sub(1, 64), b:lower():gsub("[-_ ]", "")
  local rows = {}
  for i = 0, #a do
    rows[i] = {}
    for j = 0, #b do
      local best = i + j
      if i > 0 and j > 0 then
        local change = a:byte(i) == b:byte(j) and 0 or 1
        best = math.min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, rows[i - 1][j - 1] + change)
        if i > 1 and j > 1 and a:sub(i - 1, i) == b:sub(j - 1, j):reverse() then
          best = math.min(best, rows[i - 2][j - 2] + 1)
        end
      end
      rows[i][j] = best
    end
  end
  return rows[#a][#b]
end

---@param name string
---@param set table<string, any>
---@return string? nearest
---@return number edits
function M.nearest(name, set)
  local nearest, least = nil, math.huge
  for _, key in ipairs(tables.keys(set)) do
    local edits = distance(name, key)
    if edits < least then
      nearest, least = key, edits
    end
  end
  return nearest, least
end

---A clause that suggests the nearest key, or "" if none is near.
---@param name string
---@param set table<string, any>
---@return string
function M.hint(name, set)
  local nearest, edits = M.nearest(name, set)
  return nearest and edits <= #nearest // 2 and (" (did you mean %s?)"):format(nearest) or ""
end

---Like `hint`, for a file. A shared extension does not make two names alike.
---@param name string
---@param names string[]
---@return string
function M.file(name, names)
  local nearest, edits = M.nearest(name, tables.set(names))
  local is_near = nearest and edits <= #nearest:gsub("%.%w+$", "") // 2
  return is_near and (" (did you mean %s?)"):format(nearest) or ""
end

---The wrong name, and the right ones.
---@param name any
---@param set table<string, any>
---@return string
function M.among(name, set)
  local valid = table.concat(tables.keys(set), ", ")
  return ("'%s' (valid: %s)"):format(name, valid == "" and "none" or valid)
end

return M ---@lazy
