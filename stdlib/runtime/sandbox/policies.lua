-- The files that make up this hook: its configuration, its scripts, and all that those could load
-- by a literal `use` or `require`. A name in a comment or on a branch not taken counts too.

local filesystem = require("base.filesystem")
local folders = require("runtime.folder")
local options = require("runtime.options")
local pathname = require("base.pathname")
local project = require("runtime.project")
local run = require("runtime.run")

---@param code string
---@return fun(): string?, string? # each call of `use` or `require`, and its literal name
local function loads(code)
  local calls = code:gmatch("%f[%w_]([ur][se][eq]%l*)[%s(,]*[\"'[][=[]*([^\"'%]\n]+)")
  return function()
    for verb, name in calls do
      if verb == "use" or verb == "require" then return verb, name end
    end
  end
end

---@class runtime.Policies
---@field list string[]
---@field seen table<string, true>

---@type fun(found: runtime.Policies, path: string, folder: string?)
local add

---@param found runtime.Policies
---@param code string
---@param folder string where the script's lib/ and relative names are
local function add_loaded(found, code, folder)
  for verb, name in loads(code) do
    if verb == "require" then
      add(found, ("%s/lib/%s.lua"):format(folder, (name:gsub("%.", "/"))), folder)
    elseif not options.is_word(name) then
      add(found, project.absolute(name, folder))
    end
  end
end

---A module loads what it names from its script's folder, not from its own.
function add(found, path, folder)
  folder = folder or path:match("^(.*)/")
  local resolved = pathname.resolve(path)
  local key = resolved and resolved .. "\0" .. tostring(pathname.resolve(folder))
  if not resolved or not key or found.seen[key] then return end
  if not found.seen[resolved] then table.insert(found.list, resolved) end
  found.seen[key], found.seen[resolved] = true, true
  local kind = (filesystem.stat(resolved) or {}).type
  if kind == "file" then add_loaded(found, filesystem.read(resolved) or "", folder) end
  for _, script in ipairs(kind == "directory" and folders.scripts(path) or {}) do
    add(found, script)
  end
end

---@return string[] # resolved; some may not exist
return function()
  local found, given = { list = {}, seen = {} }, run.options
  if given.config then found.list[1] = pathname.resolve(given.config) end
  for _, argument in ipairs(given.scripts) do
    if argument.path then add(found, project.absolute(argument.path)) end
    if argument.code then add_loaded(found, argument.code, project.folder()) end
  end
  for _, entry in ipairs(given.entries or {}) do
    add(found, entry.path)
  end
  for _, pack in ipairs(given.packs or {}) do
    table.insert(found.list, pack.folder)
  end
  local script = run.script
  while script do
    if script.folder and not script.builtin then add(found, script.name) end
    script = script.caller
  end
  return found.list
end
