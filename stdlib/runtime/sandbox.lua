-- The globals of a script, built from an allowlist. docs/sandbox.md gives the
-- reasons for what is left out.

local run = require("runtime.run")

local M = {}

-- Every string leads to the real string table, so mend that one and hide the way.
string.dump = nil ---@diagnostic disable-line: duplicate-set-field
getmetatable("").__metatable = "string"

local function refuse_change(_, key) run.misuse("cannot set '%s': libraries are read-only", key) end

---A view of a library that scripts can share.
---@param library table
---@return table
function M.read_only(library)
  return setmetatable({}, {
    __index = library,
    __newindex = refuse_change,
    __metatable = "read-only",
    __pairs = function()
      return function(_, key) return next(library, key) end
    end,
  })
end

local function pass_on_end(ok, ...)
  if not ok and rawequal(..., run.END) then error(run.END) end
  return ok, ...
end

local BASE = {
  _VERSION = _VERSION,
  assert = assert,
  error = error,
  getmetatable = getmetatable,
  ipairs = ipairs,
  next = next,
  pairs = pairs,
  rawequal = rawequal,
  rawget = rawget,
  rawlen = rawlen,
  select = select,
  tonumber = tonumber,
  tostring = tostring,
  type = type,
  math = M.read_only(math),
  string = M.read_only(string),
  table = M.read_only(table),
  utf8 = M.read_only(utf8),
  os = M.read_only({
    clock = os.clock,
    date = function(...) return os.date(...) end, -- looked up late: tests fake the time
    time = function(...) return os.time(...) end,
    getenv = function(name) return require("runtime.grants").getenv(name) end,
  }),
}

function BASE.pcall(...) return pass_on_end(pcall(...)) end

function BASE.xpcall(call, handler, ...)
  run.expect(handler, "function", "xpcall: the handler")
  local function handle(problem) return rawequal(problem, run.END) and problem or handler(problem) end
  return pass_on_end(xpcall(call, handle, ...))
end

function BASE.rawset(target, key, value)
  if getmetatable(target) == "read-only" then refuse_change(target, key) end
  return rawset(target, key, value)
end

function BASE.setmetatable(target, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode") ~= nil) then
    run.misuse("setmetatable: __gc and __mode are not available")
  end
  return setmetatable(target, meta)
end

function BASE.collectgarbage(option)
  if option ~= "count" then run.misuse('collectgarbage: only "count" is available') end
  return collectgarbage("count")
end

function BASE.print(...)
  local values = table.pack(...)
  for i = 1, values.n do
    values[i] = tostring(values[i])
  end
  require("runtime.store").write(2, table.concat(values, "\t") .. "\n")
end

---@param own table the globals that make it a hook, or a test
---@return table
function M.globals(own)
  for name, value in pairs(BASE) do
    own[name] = value
  end
  own._G = own
  local declared = {}
  return setmetatable(own, {
    __metatable = "globals",
    __newindex = function(_, name, value)
      declared[name] = true
      rawset(own, name, value)
    end,
    __index = function(_, name)
      if not declared[name] then require("runtime.diagnose").undefined(name, own) end
    end,
  })
end

return M
