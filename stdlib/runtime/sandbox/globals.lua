-- The globals of a script, built from an allowlist. docs/sandbox.md gives the
-- reasons for what is left out.

local diagnose = require("runtime.diagnose")
local read_only = require("runtime.sandbox.read_only")

local M = {}

M.dump = string.dump -- for `luahook check`, which reads compiled chunks

-- Every string leads to the real string table, so fix that one and hide the way.
rawset(string, "dump", nil)
getmetatable("").__metatable = "string"

---Gives the value of one global.
---@alias runtime.Provider fun(name: string, script: runtime.Script): any

---@type runtime.Provider
local function as_it_is(name) return _G[name] end

---@type runtime.Provider
local function library(name) return read_only.view(_G[name]) end

---@type runtime.Provider
local function narrowed(name) return require("runtime.sandbox.narrowed")[name] end

---What scripts and tests have of Lua itself.
---@type table<string, runtime.Provider>
-- stylua: ignore
M.LUA = {
  _G = function(_, script) return script.env end,
  _VERSION = as_it_is, assert = as_it_is, error = as_it_is, getmetatable = as_it_is,
  ipairs = as_it_is, next = as_it_is, pairs = as_it_is, rawequal = as_it_is, rawget = as_it_is,
  rawlen = as_it_is, select = as_it_is, tonumber = as_it_is, tostring = as_it_is, type = as_it_is,
  math = library, string = library, table = library, utf8 = library,
  collectgarbage = narrowed, os = narrowed, pcall = narrowed, print = narrowed, rawset = narrowed,
  setmetatable = narrowed, xpcall = narrowed,
}

---A script's globals. It uses few of them, so each is fetched when it is first named.
---@param script runtime.Script
---@param own table<string, runtime.Provider> those that make it a hook, or a test
---@return table
function M.new(script, own)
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
      local provide = own[name] or M.LUA[name]
      if not provide then diagnose.undefined(name, globals) end
      declare(globals, name, provide(name, script))
      return rawget(globals, name)
    end,
    __pairs = function(globals)
      for _, providers in ipairs({ own, M.LUA }) do
        for name in pairs(providers) do
          local _ = globals[name]
        end
      end
      return next, globals
    end,
  })
end

return M ---@lazy
