-- What each ready-made script says about itself, through scripts/lib/catalog.lua.

local bundle = require("runtime.bundle")
local compile = require("runtime.sandbox.compile")
local tables = require("base.tables")

---Runs a script as far as its declaration, which comes straight after its imports.
---@param name string
---@return catalog.Entry
local function entry_of(name)
  local imports = { require = function() return { declare = error } end }
  local _, entry = pcall(assert(compile.bundled(assert(bundle.script(name)), imports)))
  assert(type(entry) == "table", name .. " does not begin with catalog.declare")
  if entry.on_failure then
    entry.flags = tables.extend({ "--on-failure=" .. entry.on_failure }, entry.flags or {})
  end
  return entry
end

local catalog = {} ---@type table<string, catalog.Entry>
for name in pairs(bundle.scripts()) do
  catalog[name] = entry_of(name)
end
return catalog ---@lazy
