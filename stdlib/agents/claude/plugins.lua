-- Claude Code's plugins: which are on, where the agent keeps them, and where their hooks appear.

local document = require("base.document")
local json = require("base.json")
local pathname = require("base.pathname")
local tables = require("base.tables")

local M = {}

---@param value any
---@return table # itself, or an empty one if it is no table
local function fields(value) return type(value) == "table" and value or {} end

---The files that hold a plugin's hooks. Its manifest may name more, or hold them itself.
---@param folder string
---@return agents.Source[]
function M.sources(folder)
  local manifest = folder .. "/.claude-plugin/plugin.json"
  local hooks, files = fields(document.read(manifest)).hooks, { folder .. "/hooks/hooks.json" }
  for _, item in ipairs(json.type(hooks) == "array" and hooks or { hooks }) do
    files[#files + 1] = type(item) == "string" and pathname.join(folder, item) or nil
  end
  files[#files + 1] = json.type(hooks) == "object" and manifest or nil
  local list = {}
  for i, file in ipairs(files) do
    list[i] = { scope = "plugin", file = file, plugin = folder }
  end
  return list
end

---@param id string NAME@MARKETPLACE
---@param store string the agent's folder of plugins
---@param project string
---@return string? # where the agent runs it from
local function folder_of(id, store, project)
  local all, found = fields(fields(document.read(store .. "/installed_plugins.json")).plugins), nil
  for _, entry in ipairs(json.type(all[id]) == "array" and all[id] or { all[id] }) do
    local owner = fields(entry).projectPath
    if owner == project or not found then found = fields(entry) end
  end
  if not found then return nil end
  local markets = fields(document.read(store .. "/known_marketplaces.json"))
  local market = fields(markets[id:match("@(.*)")])
  local within = fields(found.entryDeclarations).relativeSource
  local in_place = fields(market.source).source == "directory" and market.installLocation
  if type(in_place) == "string" and type(within) == "string" then
    return pathname.join(in_place, within)
  end
  return type(found.installPath) == "string" and found.installPath or nil
end

---The hooks of the plugins that some settings turn on.
---@param settings agents.Source[] from the weakest to the strongest
---@param home string the user's .claude
---@param project string
---@return agents.Source[]
function M.enabled(settings, home, project)
  local switches, list = {}, {}
  for _, source in ipairs(settings) do
    for id, on in pairs(fields(fields(document.read(source.file)).enabledPlugins)) do
      switches[tostring(id)] = on
    end
  end
  local store = pathname.in_variable("CLAUDE_CODE_PLUGIN_CACHE_DIR") or home .. "/plugins"
  for _, id in ipairs(tables.keys(switches)) do
    local folder = switches[id] and folder_of(id, store, project)
    if folder then tables.extend(list, M.sources(folder)) end
  end
  return list
end

return M ---@lazy
