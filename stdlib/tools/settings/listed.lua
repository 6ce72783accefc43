-- The scripts that an entry takes from its configuration, one at a time.

local configuration = require("runtime.config.apply")
local console = require("tools.console")
local filesystem = require("base.filesystem")
local options = require("runtime.options")
local packs = require("runtime.config.packs")
local pathname = require("base.pathname")
local suggest = require("base.suggest")
local tables = require("base.tables")

local M = {}

---@class tools.Listed
---@field path string absolute: a script, or a folder of them
---@field options runtime.Options for a run of this one alone
---@field pack runtime.Pack?
---@field own runtime.ScriptOptions

---@param entry runtime.Options
---@return tools.Listed[]
function M.of(entry)
  local list = {}
  for _, script in ipairs(entry.listed and entry.scripts or {}) do
    local alone = tables.copy(entry)
    alone.scripts = { script }
    list[#list + 1] = script.path
      and {
        path = script.path,
        options = alone,
        pack = packs.holding(entry.packs, script.path),
        own = configuration.script_options(entry, script.path),
      }
  end
  return list
end

---@param path string a script that does not exist
---@return string
local function missing(path)
  local names = {}
  for _, name in ipairs(filesystem.list(pathname.dirname(path)) or {}) do
    names[#names + 1] = not name:find("_test%.lua$") and name or nil
  end
  local hint = suggest.file(pathname.basename(path), names)
  return ("it lists %s, which does not exist%s"):format(console.short(path), hint)
end

---What is wrong with a configuration's sections, although the file is valid.
---@param sections runtime.Section[]
---@return string[]
function M.faults(sections)
  local faults = {}
  for _, section in ipairs(sections) do
    local is_missing = section.path and section.run ~= false and not filesystem.stat(section.path)
    faults[#faults + 1] = is_missing and missing(section.path) or nil
    for _, kind in ipairs({ "read", "write" }) do
      for _, path in ipairs(section.grants[kind] or {}) do
        local fault = '"%s" is a glob, but "allow-%s" takes files and folders'
        faults[#faults + 1] = path ~= "*" and path:find("*", 1, true) and fault:format(path, kind)
          or nil
      end
    end
  end
  return faults
end

---The options of an entry that names only a configuration, as a plan will leave that. Raises if
---the configuration has a fault.
---@param plan tools.Plan
---@param config string absolute
---@param project string
---@return runtime.Options
function M.planned(plan, config, project)
  local line = { scripts = {}, grants = {}, arguments = {}, config = config, project = project }
  line.config_text = plan:text(config) or "{}"
  local entry = options.complete(line)
  if entry.problem then error(entry.problem, 0) end
  entry.listed = true
  return entry
end

return M ---@lazy
