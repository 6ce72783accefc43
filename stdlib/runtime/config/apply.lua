-- Gives a command line, and each of its scripts, the options in its configuration file.

local config_file = require("runtime.config.file")
local filesystem = require("base.filesystem")
local flags = require("runtime.flags")
local json = require("base.json")
local missing = require("runtime.config.missing")
local packs = require("runtime.config.packs")
local pathname = require("base.pathname")
local project = require("runtime.project")
local repositories = require("base.repository")
local tables = require("base.tables")
local verdicts = require("runtime.verdict")

local M = {}

---The agent's timeout for an entry that names no script, in seconds. It is fixed, so that a change
---to the configuration needs no change to the settings.
M.AGENT_TIMEOUT = 3600

---The seconds by which a run ends before the agent's timeout.
M.MARGIN = 5

---The options that each script has for itself.
---@class runtime.ScriptOptions
---@field timeout number
---@field max_memory number
---@field on_failure runtime.Mode?
---@field asks "deny"|"dialog"|nil
---@field dry_run boolean? set only if other scripts of the run are enforced
---@field audit string|boolean|nil
---@field background boolean?
---@field run boolean?
---@field events string[]? the only ones that it runs on
---@field skip_events string[]?

---The run as a whole needs these too. Where its scripts' differ, it takes the highest.
---@type table<string, fun(value: any): number>
local CAUTION = {
  on_failure = function(mode) return verdicts.MODES[mode] or verdicts.MODES.deny - 0.5 end,
  timeout = function(seconds) return seconds end,
  max_memory = function(mebibytes) return mebibytes end,
  audit = function(audit) return audit and 1 or 0 end,
  dry_run = function(dry_run) return dry_run and 0 or 1 end,
}

local NONE = {}
local SHARED =
  tables.set({ "on_failure", "asks", "timeout", "max_memory", "audit", "dry_run", "background" })

---@param own table
---@param layer table
local function overlay(own, layer)
  for field, value in pairs(layer) do
    if SHARED[field] then own[field] = value end
  end
end

---A flag outranks the script's section, that its folder's, and that the file's `options`.
---@param options runtime.Options
---@param path string? absolute; nil for inline code
---@return runtime.ScriptOptions
local function merged(options, path)
  local common, line, defaults = options.common or NONE, options.line, flags.DEFAULTS
  local own = {
    timeout = common.timeout or defaults.timeout,
    max_memory = common.max_memory or defaults.max_memory,
    on_failure = common.on_failure,
    asks = common.asks,
    audit = common.audit,
    dry_run = common.dry_run,
  }
  path = path and options.entries and (options.listed and path or project.locate(path))
  for _, section in ipairs(path and options.entries or NONE) do
    local may_hold = section.is_folder or not options.listed
    if
      section.path == path or may_hold and pathname.below(path --[[@as string]], section.path)
    then
      overlay(own, section)
      if options.listed then
        if section.run ~= nil then own.run = section.run end
        own.events, own.skip_events =
          section.events or own.events, section.skip_events or own.skip_events
      end
    end
  end
  local mode = own.on_failure
  overlay(own, line)
  -- On an entry that names no script, --on-failure=halt is for a failure that prevents masking.
  if options.listed and line.on_failure == "halt" then own.on_failure = mode end
  return own
end

---@param options runtime.Options
---@param path string? absolute; nil for inline code
---@param script runtime.Argument? the one that the path comes from
---@return runtime.ScriptOptions
function M.script_options(options, path, script)
  local is_known = options.listed and script and script.path == path and script.own
  local own = is_known and tables.copy(is_known) or merged(options, path)
  own.background = own.background or script and script.background
  own.dry_run = options.partly_dry and own.dry_run or nil
  return own
end

---Whether the configuration lets a script run on an event.
---@param own { events: string[]?, skip_events: string[]? }|runtime.ScriptOptions
---@param event string
---@return boolean
function M.runs_on(own, event)
  if own.skip_events and tables.set(own.skip_events)[event] then return false end
  return not own.events or tables.set(own.events)[event] == true
end

---Finds a relative configuration file in the project, or above it in the same checkout.
---@param options runtime.Options gets the folder above as its project
---@return string # absolute
local function locate(options)
  local name, folder = pathname.from_home(options.config), project.of(options)
  local nearest = pathname.absolute(name, folder)
  local checkout = name:sub(1, 1) ~= "/"
    and not filesystem.stat(nearest)
    and repositories.find(folder)
  folder = checkout and pathname.resolve(folder) or folder
  while checkout and folder ~= checkout.root do
    folder = pathname.dirname(folder)
    if filesystem.stat(pathname.absolute(name, folder)) then
      options.project = folder
      return pathname.absolute(name, folder)
    end
  end
  return nearest
end

---The scripts and folders that a configuration runs. One inside a listed folder runs with that.
---@param sections runtime.Section[]
---@return { path: string }[]
local function listed_scripts(sections)
  local scripts = {}
  for _, section in ipairs(sections) do
    local runs = section.run ~= false
    for _, other in ipairs(sections) do
      local inner = other.is_folder
        and other ~= section
        and other.run ~= false
        and pathname.below(section.path, other.path)
      runs = runs and not (inner and inner:find("^%a*/?[^/]+$"))
    end
    scripts[#scripts + 1] = runs and { path = section.path } or nil
  end
  return scripts
end

---The project's section for a script of a pack changes its options, and does not list it.
---@param options runtime.Options
---@param config runtime.Config
---@return { path: string }[] # the scripts of the project, and then those of the packs
local function add_packs(options, config)
  local own, sections = {}, {}
  options.packs = packs.load(config.packs, options)
  for _, section in ipairs(config.scripts) do
    own[#own + 1] = not packs.holding(options.packs, section.path) and section or nil
  end
  local scripts = listed_scripts(own)
  for _, pack in ipairs(options.packs) do
    tables.extend(scripts, listed_scripts(pack.scripts))
    tables.extend(sections, pack.scripts)
  end
  options.entries = tables.extend(sections, config.scripts)
  return scripts
end

---The options of each script, and of each that has a section inside a folder among them.
---@param options runtime.Options
---@return runtime.ScriptOptions[]
local function options_of_scripts(options)
  local list = {}
  for _, script in ipairs(options.scripts) do
    local path = script.path and pathname.absolute(script.path, project.of(options))
    list[#list + 1] = merged(options, path)
    script.own = options.listed and list[#list] or nil
    for _, section in ipairs(path and path:sub(-4) ~= ".lua" and options.entries or {}) do
      local inner = pathname.below(section.path, project.locate(path --[[@as string]]))
      list[#list + 1] = inner and merged(options, section.path) or nil
    end
  end
  return list[1] and list or { merged(options, nil) }
end

---Fills in the options of the run as a whole, from those of its scripts.
---@param options runtime.Options
local function combine(options)
  local logs, any_dry = {}, false
  for i, own in ipairs(options_of_scripts(options)) do
    for field, caution in pairs(CAUTION) do
      if not options.line[field] and (i == 1 or caution(own[field]) > caution(options[field])) then
        options[field] = own[field] or nil
      end
    end
    any_dry = any_dry or own.dry_run == true
    if own.audit and not tables.set(logs)[own.audit] then logs[#logs + 1] = own.audit end
  end
  options.logs, options.partly_dry = logs, any_dry and not options.dry_run
  if options.listed and not options.line.timeout then
    options.timeout, options.run_timeout = flags.DEFAULTS.timeout, M.AGENT_TIMEOUT - M.MARGIN
  end
end

---@param options runtime.Options
---@return string? problem
local function apply(options)
  options.config = locate(options)
  local config, problem = config_file.read(options.config, options.config_text)
  if config then
    options.entries, options.common = config.scripts, config.options
    options.grants = json.copy(options.grants)
    for kind, list in pairs(config.options.grants) do
      options.grants[kind] = tables.extend(options.grants[kind] or {}, list)
    end
    options.rules, options.exceptions = config.rules, config.exceptions
    local scripts = config.packs and add_packs(options, config) or listed_scripts(config.scripts)
    if not options.scripts[1] and (config.scripts[1] or options.packs) then
      options.scripts, options.listed = scripts, true
    end
  elseif missing.is_expected(options) then
    options.scripts, options.listed, options.lacks_config = missing.default_guards(), true, true
  else
    return problem
  end
  combine(options)
end

---Fills in what the command line leaves open. A file with a fault gives nothing but that problem.
---@param options runtime.Options
function M.apply(options)
  local _, problem = pcall(apply, options)
  options.problem = options.problem or problem
end

return M ---@lazy
