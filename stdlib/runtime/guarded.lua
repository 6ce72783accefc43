-- The base functions that a script gets only in a narrower form.

local run = require("runtime.run")
local sandbox = require("runtime.sandbox")

local M = {}

M.os = sandbox.read_only({
  clock = os.clock,
  date = function(...) return os.date(...) end, -- looked up late: tests fake the time
  time = function(...) return os.time(...) end,
  getenv = function(name) return require("runtime.grants").getenv(name) end,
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
  run.expect(handler, "function", "xpcall: the handler")
  local function handle(problem) return rawequal(problem, run.END) and problem or handler(problem) end
  return pass_on_end(xpcall(call, handle, ...))
end

function M.rawset(target, key, value)
  if getmetatable(target) == "read-only" then sandbox.refuse_change(target, key) end
  return rawset(target, key, value)
end

function M.setmetatable(target, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode") ~= nil) then
    run.misuse("setmetatable: __gc and __mode are not available")
  end
  return setmetatable(target, meta)
end

function M.collectgarbage(option)
  if option ~= "count" then run.misuse('collectgarbage: only "count" is available') end
  return collectgarbage("count")
end

function M.print(...)
  local values = table.pack(...)
  for i = 1, values.n do
    values[i] = tostring(values[i])
  end
  require("runtime.store").write(2, table.concat(values, "\t") .. "\n")
end

return M
