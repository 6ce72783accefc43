-- A script's `require`: the public modules, and its own under lib/ beside it.

local bundle = require("runtime.bundle")
local check = require("base.check")
local compile = require("runtime.sandbox.compile")
local filesystem = require("base.filesystem")
local project = require("runtime.project")
local read_only = require("runtime.sandbox.read_only")
local run = require("runtime.run")
local tables = require("base.tables")

local M = {}

local LOADING = {}

---These names always mean the public module. Any other is first the script's own, so that a module
---which luahook gains takes nobody's place.
local RESERVED =
  tables.set({ "fs", "git", "json", "path", "proc", "re", "secrets", "shell", "state", "tool" })

---@param script runtime.Script
---@param name string
---@return string
local function own_path(script, name)
  return ("%s/lib/%s.lua"):format(script.folder or project.folder(), (name:gsub("%.", "/")))
end

---@param script runtime.Script
---@param name string
---@return boolean
function M.is_public(script, name)
  if not bundle.has_module(name) then return false end
  return RESERVED[name] or script.builtin ~= nil or not filesystem.stat(own_path(script, name))
end

---@param script runtime.Script
---@param name string
---@return any
local function load_own(script, name)
  if name == "" or ("." .. name .. "."):find("%.%.") or name:find("[^%w_.-]") then
    check.misuse(
      "require: '%s' is not a valid module name (a.b loads lib/a/b.lua next to the script)",
      name
    )
  end
  local chunk, problem = compile.for_script(script, own_path(script, name))
  if not chunk then error(("require('%s'): %s"):format(name, problem), 0) end
  script.modules[name] = LOADING
  local _ <close> = setmetatable({}, { __close = function() script.modules[name] = nil end })
  local module = chunk(name)
  return module == nil or module
end

---@param name string
---@return table
local function load_public(name)
  run.record("required", name)
  return read_only.view(require(name))
end

---@param script runtime.Script
---@param name any
---@return any
function M.require(script, name)
  local found = script.modules[check.expect(name, "string", "require: the name")]
  if found == LOADING then check.misuse("require: %s requires itself", name) end
  if found == nil then
    found = M.is_public(script, name) and load_public(name) or load_own(script, name)
    script.modules[name] = found
  end
  return found
end

return M ---@lazy
