-- Reads the configuration file that --config names. docs/formats.md describes it.

local adapters = require("agents.adapters")
local expect = require("runtime.config.expect")
local filesystem = require("base.filesystem")
local flags = require("runtime.flags")
local json = require("base.json")
local pathname = require("base.pathname")
local policy = require("runtime.config.policy")
local project = require("runtime.project")
local tables = require("base.tables")
local VERSION = require("base.version")

local M = {}

---Options as the file has them: only those that it sets.
---@class runtime.Section
---@field grants runtime.Grants
---@field path string? a script's, as project.locate gives it
---@field key string? a script's, as the file spells it
---@field pack runtime.Pack? the one whose file has this section
---@field is_folder boolean?
---@field run boolean?
---@field background boolean?
---@field events string[]?
---@field skip_events string[]?
---@field [string] any

---@class runtime.Config
---@field options runtime.Section
---@field scripts runtime.Section[] in the order of their keys
---@field rules table<string, rules.Level>?
---@field exceptions runtime.Exception[]?
---@field packs table<string, runtime.PackRecord>?

M.KEYS = {
  ["$schema"] = "string",
  requires = "string",
  options = "object",
  scripts = "object",
  rules = "object",
  exceptions = "array",
  packs = "object",
}

---The keys that only a script's section takes.
M.SCRIPT_KEYS =
  { run = "boolean", background = "boolean", events = "array", ["skip-events"] = "array" }

---A sound file does not load the module that words the faults.
---@param where string
---@param wanted string
---@param value any
local function expect_type(where, wanted, value)
  if json.type(value) ~= wanted then expect.type(where, wanted, value) end
end

---@return table<string, runtime.Flag> # by their keys
function M.settings()
  local settings = {}
  for name, flag in pairs(flags.CONFIGURABLE) do
    settings[name:sub(3)] = flag
  end
  return settings
end

---@param section runtime.Section
---@param place string
---@param key string a flag's name, without the dashes
---@param value any
local function read_option(section, place, key, value)
  local flag = flags.CONFIGURABLE["--" .. key]
  if flag.type == "array" then
    expect.strings(place, value)
    local wanted = flags.unusable_grant(key:sub(#"allow-" + 1), value)
    if wanted then expect.wrong(place, wanted, value) end
    section.grants[key:sub(#"allow-" + 1)] = value
  else
    expect_type(place, flag.type, value)
    local wanted = flag.read(section --[[@as table]], value, "--" .. key)
    if wanted or value == "" then expect.wrong(place, wanted or expect.TYPES[flag.type], value) end
  end
end

---@param place string
---@param key string one of SCRIPT_KEYS
---@param value any
---@return any value
local function read_script_key(place, key, value)
  if M.SCRIPT_KEYS[key] == "array" then expect.strings(place, value) end
  expect_type(place, M.SCRIPT_KEYS[key], value)
  for _, name in ipairs(type(value) == "table" and value or {}) do
    adapters.check_event(name, place .. ": ")
  end
  return value
end

---@param object table
---@param where string
---@return runtime.Section
local function read_section(object, where)
  local section = { grants = {} }
  for key, value in pairs(object) do
    local flag, place = flags.CONFIGURABLE["--" .. key], ("'%s' in %s"):format(key, where)
    if M.SCRIPT_KEYS[key] then
      if where == "options" then error(("'%s' belongs in a script's section"):format(key), 0) end
      section[flags.field("--" .. key)] = read_script_key(place, key, value)
    elseif not flag then
      local valid = tables.copy(where == "options" and {} or M.SCRIPT_KEYS)
      for name in pairs(M.settings()) do
        valid[name] = name
      end
      expect.unknown(key, " in " .. where, valid)
    else
      read_option(section, place, key, value)
    end
  end
  return section
end

---@param version string
---@return string? # what sorts as versions do
function M.sortable(version)
  local major, minor, patch = version:match("^(%d+)%.(%d+)%.(%d+)$")
  return major and ("%20s%20s%20s"):format(major, minor, patch)
end

---Comes first, since a newer luahook may have more keys.
---@param required any
local function check_version(required)
  local wanted = type(required) == "string" and M.sortable(required)
  if not wanted then
    expect.wrong("'requires'", ('a version such as "%s"'):format(VERSION), required)
  end
  if wanted > M.sortable(VERSION) then
    error(("it requires luahook %s or newer, and this is %s"):format(required, VERSION), 0)
  end
end

---Raises if anything is wrong.
---@param text string
---@param folder string the file's
---@return runtime.Config
local function decode(text, folder)
  local value, problem = json.decode(text)
  if problem then error("not valid JSON: " .. problem, 0) end
  expect_type("the file", "object", value)
  if value.requires ~= nil then check_version(value.requires) end
  for key, item in pairs(value) do
    if flags.CONFIGURABLE["--" .. key] then error(("'%s' belongs in options"):format(key), 0) end
    if key:sub(-4) == ".lua" then error(("'%s' belongs in scripts"):format(key), 0) end
    if not M.KEYS[key] then expect.unknown(key, "", M.KEYS) end
    expect_type(("'%s'"):format(key), M.KEYS[key], item)
  end
  local config = { options = read_section(value.options or {}, "options"), scripts = {} }
  if value.rules or value.exceptions or value.packs then policy.read(config, value) end
  local home = pathname.resolve(folder) or folder
  for i, key in ipairs(tables.keys(value.scripts or {})) do
    local where = "scripts." .. key
    if not key:find("/", 1, true) and key:sub(-4) ~= ".lua" then
      error(
        ("'%s' in scripts is not a script path, which must end in .lua or contain a /"):format(key),
        0
      )
    end
    expect_type(where, "object", value.scripts[key])
    local script, p = read_section(value.scripts[key], where), pathname.from_home(key)
    script.path = key:find("/.") and project.locate(pathname.absolute(p, home))
      or pathname.join(home, p)
    config.scripts[i], script.key, script.is_folder = script, key, key:sub(-4) ~= ".lua"
  end
  return config
end

---@param name string absolute
---@param text string? the file's, if it is not saved yet
---@return runtime.Config?
---@return string? problem which names the file
function M.read(name, text)
  local status, problem = filesystem.stat(name)
  if not text and status and status.type == "file" then
    text, problem = filesystem.read(name)
  end
  if not text then
    return nil, "cannot read the configuration " .. (problem or name .. ": not a regular file")
  end
  local ok, config = pcall(decode, text, name:match("^(.*/)"))
  if ok then return config end
  return nil, ("%s: %s"):format(name, config)
end

return M ---@lazy
