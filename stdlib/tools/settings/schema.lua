-- The JSON Schema of the configuration file, for editors. It is derived from the table of flags.

local config = require("runtime.config.file")
local flags = require("runtime.flags")
local splice = require("tools.settings.splice")
local tables = require("base.tables")

local ABOUT = {
  ["$schema"] = "This schema.",
  requires = "The oldest luahook that may read this file.",
  options = "For every script.",
  scripts = "The scripts to run, by their paths from this file's folder, with their options.",
  rules = "The level of each rule, by its id. A key may have *. `luahook rules` lists them.",
  exceptions = "Rules that are lifted until a date.",
  packs = "The packs in packs/. `luahook pack` keeps this up to date.",
  run = "false: the script keeps its grants, and does not run.",
  background = "true: the script runs after the answer, and the agent does not wait for it.",
  events = "The only events that the script runs on.",
  ["skip-events"] = "Events that the script does not run on.",
  ["on-failure"] = "What a failure does. The default is deny.",
  asks = "deny: every ask is a denial. dialog: Gemini CLI asks with its own dialog.",
  timeout = "The deadline, in seconds. The default is 5.",
  ["max-memory"] = "The memory cap, in MiB. The default is 256.",
  ["allow-run"] = "Programs: names on PATH, paths, or globs for paths in the project. * is all.",
  ["allow-read"] = "Files and folders to read, besides the project. * is all.",
  ["allow-write"] = "Files and folders to write. * is all.",
  ["allow-env"] = "Variables for os.getenv. * is all.",
  ["allow-export"] = "Variables for export_env. * is all.",
  ["allow-net"] = "Hosts for http.request, as HOST or HOST:PORT. *.example.com is its subdomains. * is all.",
  audit = "Log each run: true, or the log's path from the project.",
  ["dry-run"] = "Enforce nothing, and say what would have happened.",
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
