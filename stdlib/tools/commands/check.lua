-- luahook check

local config = require("runtime.config.file")
local console = require("tools.console")
local filesystem = require("base.filesystem")
local known_rules = require("tools.known_rules")
local listed = require("tools.settings.listed")
local lua_files = require("tools.lua_files")
local options = require("runtime.options")
local pack_folders = require("tools.packs.folder")
local pack_grants = require("tools.packs.grants")
local pathname = require("base.pathname")
local project_file = require("tools.settings.project_file")
local survey = require("tools.inspect.survey")
local tables = require("base.tables")

---A module has the globals of the script that requires it, so it is surveyed through that.
---@param path string
---@return tools.Survey
local function survey_in_place(path)
  local folder = path:match("^(.*)/lib/")
  if not folder then return survey({ path = path }) end
  local own = survey({ path = path })
  if not own.faults[1] then return own end
  for _, name in ipairs(filesystem.list(folder) or {}) do
    local found = name:find("%.lua$") and survey({ path = folder .. "/" .. name })
    if found and found.files[path] then return found end
  end
  local as_module = survey({ path = path, folder = folder })
  return #as_module.faults <= #own.faults and as_module or own
end

---@param path string
---@return string[]
local function faults_of_config(path)
  local found, problem = config.read(path)
  if not found then return { problem } end
  local faults = listed.faults(tables.extend({ found.options }, found.scripts))
  for _, name in ipairs(tables.keys(found.packs or {})) do
    faults[#faults + 1] = pack_folders.fault(path, name, found.packs[name])
  end
  local given =
    options.complete({ scripts = {}, grants = {}, config = path, project = project_file.root() })
  if not given.problem and (given.rules or given.exceptions) then
    tables.extend(faults, known_rules.faults(given, known_rules.of(given, true)))
  end
  faults = tables.map(faults, function(fault) return ("%s: %s"):format(path, fault) end)
  local folder = pathname.dirname(path)
  local is_pack = folder == project_file.root() and project_file.is_pack(folder)
  return tables.extend(faults, is_pack and pack_grants.unasked(found, folder) or {})
end

---@param arguments string[]
---@return string[] faults each once
---@return integer scripts how many were read
local function check(arguments)
  local paths, faults, read = lua_files(arguments, "%.lua$"), {}, {}
  if not paths[1] then console.die("there is no script in %s", table.concat(arguments, ", ")) end
  for _, path in ipairs(paths) do
    local found = not path:find("%.json$") and survey_in_place(path) or { faults = {}, files = {} }
    tables.extend(faults, found.faults)
    for name in pairs(found.files) do
      read[name] = true
    end
  end
  for _, path in ipairs(lua_files(arguments, "^luahook%.?%l*%.json$")) do
    local is_config = path:find("%.json$") and not path:find("%.schema%.json$")
    tables.extend(faults, is_config and faults_of_config(path) or {})
  end
  local distinct, seen = {}, {}
  for _, fault in ipairs(faults) do
    distinct[#distinct + 1], seen[fault] = not seen[fault] and fault or nil, true
  end
  return distinct, #tables.keys(read)
end

---@param given runtime.Options
---@return integer
local function run(given)
  local root = project_file.root()
  local faults, scripts =
    check(given.operands or { project_file.is_pack(root) and root or root .. "/.claude" })
  local faulty = {}
  for _, fault in ipairs(faults) do
    console.say("%s", console.short(fault))
    faulty[fault:match("^[^:]*")] = true
  end
  console.say("%s checked, %d with errors", console.count(scripts, "script"), #tables.keys(faulty))
  return faults[1] and 1 or 0
end

---@type tools.Command
return {
  summary = "find syntax errors and unknown names",
  usage = [[
Usage: luahook check [PATH...]

Finds syntax errors, undefined globals, and unknown events, scripts, options, modules and
functions, without running anything. A PATH may be a script, a luahook.json or a folder, and
defaults to the project's .claude folder. Files that the scripts load are checked too.]],
  run = run,
}
