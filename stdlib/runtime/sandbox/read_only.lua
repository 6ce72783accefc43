-- Views of a library that scripts can share, since none of them can change it.

local check = require("base.check")

local M = {}

---@param _ table
---@param key any
function M.refuse_change(_, key) check.misuse("cannot set '%s': libraries are read-only", key) end

---@param library table
---@return table
function M.view(library)
  return setmetatable({}, {
    __index = library,
    __newindex = M.refuse_change,
    __metatable = "read-only",
    __pairs = function()
      local step, state = pairs(library)
      return function(_, key) return step(state, key) end
    end,
  })
end

return M ---@lazy
