-- A script and the modules that it requires from lib/, which share one set of globals; and what
-- the names in them stand for.

local compile = require("runtime.sandbox.compile")
local expressions = require("tools.inspect.expressions")
local filesystem = require("base.filesystem")
local globals = require("runtime.sandbox.globals")
local lua_files = require("tools.lua_files")
local modules = require("runtime.sandbox.modules")
local project = require("runtime.project")
local scripts = require("runtime.scripts")
local tables = require("base.tables")
local testing = require("tools.testing.library")

---@class tools.File: tools.Expressions
---@field name string
---@field problem string? why it does not compile

---@class tools.Unit
---@field folder string where its lib/ is
---@field script runtime.Script as a run would have it
---@field is_test boolean
---@field files tools.File[]
---@field texts table<string, string> files that are not on the disk yet
---@field defined table<string, tools.Expression|false> its own globals; a value if there is just one
---@field known table<string, any> those, and luahook's
---@field added table<string, true> the names of its files
---@field open boolean? it may define globals that cannot be seen
local Unit = {}
Unit.__index = Unit

---The name of the global that an expression reads, as `name` or as `_G.name`.
---@param field { owner: tools.Expression?, key: string? }
---@return string?
function Unit.global(field) return Unit.is_globals(field.owner) and field.key or nil end

---@param value tools.Expression?
---@return boolean
function Unit.is_globals(value)
  return value ~= nil and not value.changes and (value.globals or Unit.global(value) == "_G")
end

---@param value tools.Expression?
---@return string? # if it is a literal string
function Unit.text(value) return value and not value.changes and value.text or nil end

---@param value tools.Expression?
---@return table<integer, string>? # if it is a constructor, its literal strings
function Unit.items(value)
  if not value or value.changes or not value.items then return nil end
  local texts = {}
  for at, item in pairs(value.items) do
    texts[at] = Unit.text(item)
  end
  return texts
end

---@param path string
---@return boolean
function Unit:exists(path) return self.texts[path] ~= nil or filesystem.stat(path) ~= nil end

---@param name string
---@return string? path of the script's own module
function Unit:module_file(name)
  local path = ("%s/lib/%s.lua"):format(self.folder, (name:gsub("%.", "/")))
  return name:find("^[%w_.-]+$") and self:exists(path) and path or nil
end

---@param name string
---@return table? # the public module
function Unit:library(name)
  if name == "testing" and self.is_test then return testing end
  return modules.is_public(self.script, name) and require(name) or nil
end

---What of luahook's an expression stands for, such as "on", "os.getenv" or "proc.run".
---@param value tools.Expression?
---@return string?
function Unit:name_of(value)
  local global = value and Unit.global(value)
  if global and self.defined[global] and self.defined[global].callee then
    value, global =
      self.defined[global], --[[@as tools.Expression]]
      nil
  end
  if not value or value.changes then return nil end
  if global then return self.defined[global] == nil and self.known[global] and global or nil end
  if value.callee then
    local name = Unit.global(value.callee) == "require" and Unit.text(value.arguments[1])
    return name and self:library(name) and name or nil
  end
  local owner = self:name_of(value.owner)
  return owner and owner ~= "event" and not owner:find("%.") and owner .. "." .. value.key or nil
end

---@param name string?
---@param value tools.Expression?
function Unit:define(name, value)
  if name then
    self.defined[name] = self.defined[name] == nil and value or false
  else
    self.open = true
  end
end

---Takes in a file, and the modules that it may require.
---@param name string
---@param text string?
function Unit:add(name, text)
  if self.added[name] then return end
  self.added[name] = true
  local chunk, problem = compile.file(name, {}, text or self.texts[name])
  local file = chunk and expressions(chunk) or { reads = {}, calls = {}, writes = {} }
  ---@cast file tools.File
  file.name, file.problem, self.open = name, problem, self.open or not chunk
  table.insert(self.files, file)
  for _, write in ipairs(file.writes) do
    local defines = Unit.is_globals(write.owner) and not write.updates
    if defines then self:define(write.key, write.value) end
  end
  for _, call in ipairs(file.calls) do
    self:follow(call)
  end
end

---Takes in what a call does to the globals, or to a list.
---@param call tools.Expression
function Unit:follow(call)
  local callee, arguments = call.callee, call.arguments
  ---@cast callee -nil
  ---@cast arguments -nil
  local name = Unit.global(callee)
  if name == "pcall" and arguments[1] then
    name, arguments = Unit.global(arguments[1]), tables.slice(arguments, 2, 3)
  end
  local first = arguments[1]
  if name == "rawset" and Unit.is_globals(first) then self:define(Unit.text(arguments[2])) end
  local shifts = callee.key == "remove" or callee.key == "insert" and call.count == 3
  if shifts and first and first.items then first.changes = true end
  if name ~= "require" then return end
  local module, paths = Unit.text(first), {}
  if module then
    paths[1] = not self:library(module) and self:module_file(module) or nil
  elseif self:exists(self.folder .. "/lib") then
    paths = lua_files({ self.folder .. "/lib" }, "%.lua$")
  end
  for _, path in ipairs(paths) do
    self:add(path)
  end
end

---@param script { path: string?, code: string?, folder: string? }
---@param texts table<string, string>
---@return tools.Unit
function Unit.new(script, texts)
  local name = script.path or "(-e)"
  local unit = setmetatable({ files = {}, added = {}, defined = {}, texts = texts }, Unit)
  unit.folder = script.folder or name:match("^(.*)/") or project.folder()
  unit.script = { name = name, folder = script.path and unit.folder, env = {}, modules = {} }
  unit.is_test = name:find("_test%.lua$") ~= nil
  unit:add(name, script.code)
  unit.known = tables.copy(globals.LUA)
  for _, more in ipairs({ unit.is_test and { require = true } or scripts.GLOBALS, unit.defined }) do
    for global in pairs(more) do
      unit.known[global] = true
    end
  end
  return unit
end

return Unit ---@lazy
