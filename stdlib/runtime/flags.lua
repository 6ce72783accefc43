-- The flags of a hook's command line, and how any flag is read.

local adapters = require("agents.adapters")
local suggest = require("base.suggest")

local M = {}

---@class runtime.Flag
---@field value boolean|"optional" whether it takes one
---@field read fun(options: runtime.Options, value: any, flag: string): string? stores its value, or returns what it wants instead
---@field type ("boolean"|"number"|"string"|"array"|"boolean or string")? of its value in the configuration file
---@field choices string[]? the values that it takes

M.MAX_AMOUNT = 1000000
M.DEFAULTS = { timeout = 5, max_memory = 256 }

---Where the options keep a flag's value.
---@param flag string
---@return string
function M.field(flag) return (flag:sub(3):gsub("-", "_")) end

local function store(options, value, flag) options[M.field(flag)] = value end

---@type runtime.Flag
M.SWITCH = { value = false, type = "boolean", read = store }

---@type runtime.Flag
M.TEXT = { value = true, type = "string", read = store }

---@type runtime.Flag
M.AMOUNT = {
  value = true,
  type = "number",
  read = function(options, value, flag)
    local amount = type(value) == "number" and value or value:find("^[%d.]+$") and tonumber(value)
    if not amount or amount <= 0 or amount > M.MAX_AMOUNT then
      return "a number above 0, up to " .. M.MAX_AMOUNT
    end
    store(options, amount, flag)
  end,
}

---@param choices string[]
---@return runtime.Flag
function M.choice(choices)
  local function read(options, value, flag)
    for _, choice in ipairs(choices) do
      if value == choice then return store(options, value, flag) end
    end
    return ("%s or %s"):format(table.concat(choices, ", ", 1, #choices - 1), choices[#choices])
  end
  return { value = true, type = "string", choices = choices, read = read }
end

---@param kind string
---@param items string[]
---@return string? wanted if one of them could never match
function M.unusable_grant(kind, items)
  local has_url = kind == "net" and table.concat(items):find("/", 1, true)
  return has_url and "a host with an optional port" or nil
end

---@type runtime.Flag
local GRANT = {
  value = true,
  type = "array",
  read = function(options, value, flag)
    local kind = flag:sub(#"--allow-" + 1)
    local list = options.grants[kind] or {}
    for item in (value .. ","):gmatch("%s*(.-)%s*,") do
      if item == "" then return "a comma-separated list with no empty item" end
      list[#list + 1] = item
    end
    options.grants[kind] = list
    return M.unusable_grant(kind, list)
  end,
}

---The flags that the configuration file takes too, as keys without the dashes.
---@type table<string, runtime.Flag>
M.CONFIGURABLE = {
  ["--on-failure"] = M.choice({ "halt", "deny", "ask", "warn" }),
  ["--asks"] = M.choice({ "deny", "dialog" }),
  ["--timeout"] = M.AMOUNT,
  ["--max-memory"] = M.AMOUNT,
  ["--allow-run"] = GRANT,
  ["--allow-read"] = GRANT,
  ["--allow-write"] = GRANT,
  ["--allow-env"] = GRANT,
  ["--allow-export"] = GRANT,
  ["--allow-net"] = GRANT,
  ["--audit"] = { value = "optional", type = "boolean or string", read = store },
  ["--dry-run"] = M.SWITCH,
}

---@type table<string, runtime.Flag>
M.HOOK = {
  ["-e"] = {
    value = true,
    read = function(options, code) table.insert(options.scripts, { code = code }) end,
  },
  ["--agent"] = M.choice(adapters.NAMEABLE),
  ["--background"] = M.SWITCH,
  ["--config"] = M.TEXT,
  ["--project"] = M.TEXT,
  ["--help"] = M.SWITCH,
  ["--version"] = M.SWITCH,
}
for name, flag in pairs(M.CONFIGURABLE) do
  M.HOOK[name] = flag
end

---Reads the flag at argv[i].
---@param options runtime.Options
---@param argv string[]
---@param i integer
---@param flags table<string, runtime.Flag>? default: a hook's
---@return integer last the index of its last argument
---@return string? problem
function M.read(options, argv, i, flags)
  flags = flags or M.HOOK
  local name, equals, value = argv[i]:match("^([^=]*)(=?)(.*)$")
  local flag = flags[name]
  if not flag then return i, ("unknown option %s%s"):format(name, suggest.hint(name, flags)) end
  if equals == "" and flag.value ~= true then return i, flag.read(options, true, name) end
  if not flag.value then return i, name .. " takes no value" end
  if equals == "" then
    i, value = i + 1, argv[i + 1]
  end
  if not value then return i, name .. " needs a value" end
  local wanted = flag.read(options, value, name)
  return i, wanted and ("%s needs %s, not '%s'"):format(name, wanted, value)
end

return M ---@lazy
