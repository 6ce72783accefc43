-- The base functions that a script gets only in a narrower form.

local check = require("base.check")
local filesystem = require("base.filesystem")
local grants = require("runtime.sandbox.grants")
local read_only = require("runtime.sandbox.read_only")
local run = require("runtime.run")

local M = {}

M.os = read_only.view({
  clock = os.clock,
  date = function(...) return os.date(...) end, -- looked up late: tests fake the time
  time = function(...) return os.time(...) end,
  getenv = function(name) return grants.getenv(name) end,
})

---A script cannot catch its own end.
---@param ok boolean
---@param ... any
---@return boolean, any ...
local function pass_on_end(ok, ...)
  if not ok and rawequal(..., run.END) then error(run.END) end
  return ok, ...
end

function M.pcall(...) return pass_on_end(pcall(...)) end

function M.xpcall(call, handler, ...)
  check.expect(handler, "function", "xpcall: the handler")
  local function handle(problem) return rawequal(problem, run.END) and problem or handler(problem) end
  return pass_on_end(xpcall(call, handle, ...))
end

function M.rawset(target, key, value)
  if getmetatable(target) == "read-only" then read_only.refuse_change(target, key) end
  return rawset(target, key, value)
end

function M.setmetatable(target, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode") ~= nil) then
    check.misuse("setmetatable: __gc and __mode are not available")
  end
  return setmetatable(target, meta)
end

function M.collectgarbage(option)
  if option ~= "count" then check.misuse('collectgarbage: only "count" is available') end
  return collectgarbage("count")
end

function M.print(...)
  local values = table.pack(...)
  for i = 1, values.n do
    values[i] = tostring(values[i])
  end
  filesystem.write(2, table.concat(values, "\t") .. "\n")
end

return M ---@lazy
