-- The JSON Schema of the configuration file, for editors. It is derived from the table of flags.

local config = require("runtime.config.file")
local flags = require("runtime.flags")
local splice = require("tools.settings.splice")
local tables = require("base.tables")

local ABOUT = {
  ["$schema"] = "The path of this schema, for editors.",
  requires = "The minimum version of luahook that this file needs.",
  options = "Options and grants that apply to every script.",
  scripts = "The scripts to run, with their options. Each path is relative to this file's folder.",
  rules = "The level of each rule, by id. An id may contain * as a wildcard. `luahook rules` \z
    lists them.",
  exceptions = "Rules that are turned off until a given date.",
  packs = "The packs in packs/. `luahook pack` keeps this up to date.",
  run = "If false, the script does not run, but keeps its grants.",
  background = "If true, the script runs after luahook has answered, and the agent does not wait \z
    for it.",
  events = "The only events that the script runs on.",
  ["skip-events"] = "Events that the script does not run on.",
  ["on-failure"] = "What happens when a script fails. The default is deny.",
  asks = 'How to handle ask(). "deny" turns every ask into a denial. "dialog" uses Gemini CLI\'s \z
    own dialog.',
  timeout = "The time limit, in seconds. The default is 5.",
  ["max-memory"] = "The memory limit, in MiB. The default is 256.",
  ["allow-run"] = "Programs that scripts may run: names on PATH, paths, or globs for paths in the \z
    project. * allows all.",
  ["allow-read"] = "Files and folders outside the project that scripts may read. * allows all.",
  ["allow-write"] = "Files and folders that scripts may write. * allows all.",
  ["allow-env"] = "Environment variables that scripts may read with os.getenv. * allows all.",
  ["allow-export"] = "Environment variables that scripts may set with export_env. * allows all.",
  ["allow-net"] = "Hosts that http.request may reach, as HOST or HOST:PORT. *.example.com allows \z
    its subdomains, and * allows all.",
  audit = "Whether to log each run: true, or the path of the log, relative to the project.",
  ["dry-run"] = "Enforce nothing, and report what would have happened.",
}

local TYPES = {
  boolean = { type = "boolean" },
  ["boolean or string"] = { type = { "boolean", "string" }, minLength = 1 },
  number = { type = "number", exclusiveMinimum = 0, maximum = flags.MAX_AMOUNT },
  string = { type = "string" },
  array = { type = "array", items = { type = "string", minLength = 1 } },
}

local TEXT = { type = "string", minLength = 1 }

local SHAPES = {
  rules = { additionalProperties = { enum = { "deny", "ask", "warn", "off" } } },
  exceptions = {
    items = {
      type = "object",
      required = { "rule", "until", "reason" },
      properties = {
        rule = TEXT,
        ["until"] = { type = "string", pattern = "^[0-9]{4}-[0-9]{2}-[0-9]{2}$" },
        reason = TEXT,
        paths = TYPES.array,
      },
      additionalProperties = false,
    },
  },
  packs = {
    additionalProperties = {
      type = "object",
      required = { "source", "commit", "digest" },
      properties = {
        source = TEXT,
        ref = TEXT,
        commit = TEXT,
        digest = TEXT,
        grants = { type = "object", additionalProperties = TYPES.array },
      },
      additionalProperties = false,
    },
  },
  requires = { pattern = "^[0-9]+\\.[0-9]+\\.[0-9]+$" },
  options = { allOf = { { ["$ref"] = "#/definitions/options" } } },
  scripts = {
    propertyNames = { pattern = "\\.lua$|/" },
    additionalProperties = { ["$ref"] = "#/definitions/script" },
  },
}

---@param key string
---@param ... table
---@return table # their fields together, and the key's description
local function property(key, ...)
  local all = { description = assert(ABOUT[key], key) }
  for _, fields in ipairs({ ... }) do
    for name, value in pairs(fields) do
      all[name] = value
    end
  end
  return all
end

local keys, settings = {}, {}
for key, kind in pairs(config.KEYS) do
  keys[key] = property(key, { type = kind }, SHAPES[key])
end
for key, flag in pairs(config.settings()) do
  settings[key] = property(key, TYPES[flag.type], { enum = flag.choices })
end
local of_script = tables.copy(settings)
for key, kind in pairs(config.SCRIPT_KEYS) do
  of_script[key] = property(key, TYPES[kind])
end

return splice.document({
  ["$schema"] = "http://json-schema.org/draft-07/schema#",
  title = "luahook's configuration",
  type = "object",
  properties = keys,
  additionalProperties = false,
  definitions = {
    options = { type = "object", properties = settings, additionalProperties = false },
    script = { type = "object", properties = of_script, additionalProperties = false },
  },
})
