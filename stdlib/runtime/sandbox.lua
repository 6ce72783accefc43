-- The globals of a script, built from an allowlist. docs/sandbox.md gives the
-- reasons for what is left out.

local run = require("runtime.run")

local M = {}

-- Every string leads to the real string table, so mend that one and hide the way.
rawset(string, "dump", nil)
getmetatable("").__metatable = "string"

---@param _ table
---@param key any
function M.refuse_change(_, key) run.misuse("cannot set '%s': libraries are read-only", key) end

---A view of a library that scripts can share.
---@param library table
---@return table
function M.read_only(library)
  return setmetatable({}, {
    __index = library,
    __newindex = M.refuse_change,
    __metatable = "read-only",
    __pairs = function()
      return function(_, key) return next(library, key) end
    end,
  })
end

local SAFE =
  " _VERSION assert error getmetatable ipairs next pairs rawequal rawget rawlen select tonumber tostring type "
local LIBRARIES = " math string table utf8 "
local GUARDED = " collectgarbage os pcall print rawset setmetatable xpcall "

---A script's globals. It uses few of them, so each is fetched when it is first named.
---@param names string those that make it a hook, or a test, each between spaces
---@param provide fun(name: string): any gives one of those
---@return table
function M.globals(names, provide)
  local declared = {}
  local function declare(globals, name, value)
    declared[name] = true
    rawset(globals, name, value)
  end
  return setmetatable({}, {
    __metatable = "globals",
    __newindex = declare,
    __index = function(globals, name)
      if declared[name] then return nil end
      local word = type(name) == "string" and name:find("^[%w_]+$") and " " .. name .. " " or "?"
      local value = names:find(word, 1, true) and provide(name)
        or SAFE:find(word, 1, true) and _G[name]
        or LIBRARIES:find(word, 1, true) and M.read_only(_G[name])
        or GUARDED:find(word, 1, true) and require("runtime.guarded")[name]
        or name == "_G" and globals
      if not value then require("runtime.diagnose").undefined(name, globals) end
      declare(globals, name, value)
      return value
    end,
    __pairs = function(globals)
      for name in table.concat({ names, SAFE, LIBRARIES, GUARDED, "_G" }, " "):gmatch("%S+") do
        local _ = globals[name]
      end
      return next, globals
    end,
  })
end

return M
