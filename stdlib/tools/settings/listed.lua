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

---A fault for each section whose script does not exist, unless it is turned off.
---@param sections runtime.Section[]
---@return string[]
function M.missing(sections)
  local faults = {}
  for _, section in ipairs(sections) do
    local path = section.path --[[@as string]]
    if section.run ~= false and not filesystem.stat(path) then
      local hint =
        suggest.file(pathname.basename(path), filesystem.list(pathname.dirname(path)) or {})
      faults[#faults + 1] = ("it lists %s, which does not exist%s"):format(
        console.short(path),
        hint
      )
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
