-- A script's own modules, under lib/ beside it.

local disk = require("runtime.disk")
local run = require("runtime.run")
local scripts = require("runtime.scripts")

local LOADING = {}

---@param script runtime.Script
---@param name string
---@return any
return function(script, name)
  local found = script.modules[name]
  if found == LOADING then run.misuse("require: %s requires itself", name) end
  if found ~= nil then return found end
  if name == "" or ("." .. name .. "."):find("%.%.") or name:find("[^%w_.-]") then
    run.misuse("require: '%s' is no module name (a.b is lib/a/b.lua beside the script)", name)
  end
  local path = ("%s/lib/%s.lua"):format(script.folder or disk.project(), (name:gsub("%.", "/")))
  local chunk, problem = scripts.compile_for(script, path)
  if not chunk then error(("require('%s'): %s"):format(name, problem), 0) end
  script.modules[name] = LOADING
  local _ <close> = setmetatable({}, { __close = function() script.modules[name] = found end })
  found = chunk(name)
  if found == nil then found = true end
  return found
end
