-- The command line of a hook. The subcommands read theirs with it too.

local M = {}

---@alias runtime.Mode "halt"|"deny"|"ask"|"warn"

---@class runtime.Options
---@field scripts { path: string?, code: string? }[]
---@field timeout number seconds
---@field max_memory number MiB
---@field on_failure runtime.Mode?
---@field grants table<string, string[]> by kind: run, read, write, env, export
---@field audit string|true|nil
---@field dry_run boolean?
---@field help boolean?
---@field version boolean?
---@field problem string? the first thing that was wrong
---@field [string] any what a subcommand's own flags set

---A flag's reader stores its value, or returns what it wants instead.
---@alias runtime.Flag { value: boolean|"optional", read: fun(options: runtime.Options, value: any, flag: string): string? }

---The failure modes, by strictness.
M.MODES = { halt = 4, deny = 3, ask = 2, warn = 1 }

---@param flag string
---@return string
local function field(flag)
  return (flag:sub(3):gsub("-", "_"))
end

---@type runtime.Flag
M.SWITCH = {
  value = false,
  read = function(options, value, flag) options[field(flag)] = value end,
}
M.TEXT = { value = true, read = M.SWITCH.read }

---@type runtime.Flag
M.AMOUNT = {
  value = true,
  read = function(options, value, flag)
    local amount = value:find("^[%d.]+$") and tonumber(value)
    if not amount or amount <= 0 or amount > 1e6 then return "a number above 0, up to 1000000" end
    options[field(flag)] = amount
  end,
}

---@type runtime.Flag
local GRANT = {
  value = true,
  read = function(options, value, flag)
    local kind = flag:sub(#"--allow-" + 1)
    local list = options.grants[kind] or {}
    for item in (value .. ","):gmatch("%s*(.-)%s*,") do
      if item == "" then return "a comma-separated list with no empty item" end
      list[#list + 1] = item
    end
    options.grants[kind] = list
  end,
}

---@type table<string, runtime.Flag>
M.FLAGS = {
  ["-e"] = {
    value = true,
    read = function(options, code) table.insert(options.scripts, { code = code }) end,
  },
  ["--on-failure"] = {
    value = true,
    read = function(options, mode)
      if not M.MODES[mode] then return "halt, deny, ask or warn" end
      options.on_failure = mode
    end,
  },
  ["--timeout"] = M.AMOUNT,
  ["--max-memory"] = M.AMOUNT,
  ["--allow-run"] = GRANT,
  ["--allow-read"] = GRANT,
  ["--allow-write"] = GRANT,
  ["--allow-env"] = GRANT,
  ["--allow-export"] = GRANT,
  ["--audit"] = { value = "optional", read = M.SWITCH.read },
  ["--dry-run"] = M.SWITCH,
  ["--help"] = M.SWITCH,
  ["--version"] = M.SWITCH,
}

---Whether an argument is a bare word: neither a flag nor a script.
---@param argument string
---@return boolean
function M.is_word(argument)
  return not (argument:find("^%-") or argument:find("/", 1, true) or argument:sub(-4) == ".lua")
end

---@param options runtime.Options
---@param argument string
---@return string? problem
local function script(options, argument)
  if M.is_word(argument) then return require("tools.main").neither(argument) end
  table.insert(options.scripts, { path = argument })
end

---Never raises: a hook reports a bad option only once it knows the event.
---@param argv string[]
---@param flags table<string, runtime.Flag>? default: a hook's
---@param operand (fun(options: runtime.Options, argument: string): string?)? default: a script
---@return runtime.Options
function M.parse(argv, flags, operand)
  flags, operand = flags or M.FLAGS, operand or script
  local options = { scripts = {}, grants = {}, timeout = 5, max_memory = 256 }
  local i = 1
  while argv[i] do
    local name, equals, value = argv[i]:match("^(%-[^=]*)(=?)(.*)$")
    local flag, problem = flags[name], nil
    if not name then
      problem = operand(options, argv[i])
    elseif not flag then
      problem = ("unknown option %s%s"):format(name, require("runtime.suggest").hint(name, flags))
    elseif equals == "" and flag.value ~= true then
      flag.read(options, true, name)
    elseif not flag.value then
      problem = name .. " takes no value"
    else
      if equals == "" then
        i = i + 1
        value = argv[i]
      end
      local wanted = value and flag.read(options, value, name)
      problem = not value and name .. " needs a value"
        or wanted and ("%s needs %s, not '%s'"):format(name, wanted, value)
    end
    options.problem = options.problem or problem
    i = i + 1
  end
  return options
end

return M
