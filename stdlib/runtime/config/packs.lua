-- Loads the packs that a configuration lists. Each is a folder with a configuration of its own.

local config_file = require("runtime.config.file")
local pathname = require("base.pathname")
local tables = require("base.tables")

local M = {}

---@class runtime.Pack
---@field name string
---@field folder string resolved
---@field rules table<string, rules.Level>?
---@field grants runtime.Grants those that the project has accepted
---@field scripts runtime.Section[]

---These are for the project to decide.
local RESERVED = { "audit", "asks" }

---@param config string the project's file
---@param name string
---@return string
function M.folder(config, name) return ("%s/packs/%s"):format(pathname.dirname(config), name) end

---Reads a pack's own configuration. Raises if it has a fault, or sets what a pack may not.
---@param folder string resolved
---@return runtime.Config
function M.read(folder)
  local name = folder .. "/luahook.json"
  local config, problem = config_file.read(name)
  if not config then error(problem, 0) end
  local function refuse(key) error(("%s: a pack cannot set '%s'"):format(name, key), 0) end
  if config.exceptions or config.packs then refuse(config.packs and "packs" or "exceptions") end
  for _, section in ipairs(tables.extend({ config.options }, config.scripts)) do
    for _, key in ipairs(RESERVED) do
      if section[key] ~= nil then refuse(key) end
    end
    section.dry_run = section.dry_run or nil -- it cannot end the project's dry run
    if section.path and not pathname.below(section.path, folder) then
      error(("%s: the script %s is outside the pack"):format(name, section.key), 0)
    end
  end
  return config
end

---@param name string
---@param record runtime.PackRecord
---@param folder string
---@return runtime.Pack
local function load(name, record, folder)
  folder = pathname.resolve(folder) or folder
  local ok, config = pcall(M.read, folder)
  if not ok then
    error(
      ("the pack %s cannot be loaded (run `luahook pack update %s` to fetch it again): %s"):format(
        name,
        name,
        config
      ),
      0
    )
  end
  local pack =
    { name = name, folder = folder, rules = config.rules, grants = {}, scripts = config.scripts }
  for key, list in pairs(record.grants or {}) do
    pack.grants[key:sub(#"allow-" + 1)] = list
  end
  for _, section in ipairs(config.scripts) do
    for field, value in pairs(config.options) do
      if section[field] == nil then section[field] = value end
    end
    section.pack, section.grants = pack, {}
  end
  return pack
end

---Raises if one is missing or does not load.
---@param records table<string, runtime.PackRecord>
---@param options runtime.Options
---@return runtime.Pack[] # by name
function M.load(records, options)
  return tables.map(tables.keys(records), function(name)
    local moved = (options.pack_folders or {})[name]
    return load(name, records[name], moved or M.folder(options.config --[[@as string]], name))
  end)
end

---@param packs runtime.Pack[]?
---@param path string as project.locate gives it
---@return runtime.Pack?
function M.holding(packs, path)
  for _, pack in ipairs(packs or {}) do
    if pathname.below(path, pack.folder) then return pack end
  end
end

return M ---@lazy
