-- Option parsing for an argv. shell.lua documents the spec.

local M = {}

---@alias shell.Spec table<string, { [integer]: string, takes: string }> each option lists its names

---@type table<string, shell.Spec>
local compiled = {}

---The options in a spec, under each of their names.
---@param spec string
---@return shell.Spec
function M.compile(spec)
  if compiled[spec] then return compiled[spec] end
  local options = {}
  for names, takes in spec:gmatch("([^%s=]+)(%S*)") do
    local option = { takes = takes }
    for name in names:gmatch("[^|]+") do
      options[name], option[#option + 1] = option, name
    end
  end
  compiled[spec] = options
  return options
end

---The option that a long name is the start of, if it is no other's.
---@param options shell.Spec
---@param name string
---@return table?
local function abbreviated(options, name)
  local found
  for other, option in pairs(options) do
    if other:sub(1, #name) == name then
      if found and found ~= option then return nil end
      found = option
    end
  end
  return found
end

---@param argv string[]
---@param spec string
---@param first integer? default: 2
---@param stop integer? how many operands end the options
---@param syntax shell.Syntax?
---@return shell.Options
function M.parse(argv, spec, first, stop, syntax)
  local i, result = first or 2, { flags = {}, given = {}, operands = {}, at = {} }

  ---Records one option. `attached` is what follows its name in the same argument.
  local function take(name, option, attached)
    local value, takes = attached, option and option.takes or ""
    if takes ~= "" and takes ~= "=?" and not value then
      i = i + (takes == "==" and 2 or 1)
      value = argv[i]
    end
    for _, alias in ipairs(option or { name }) do
      result.flags[alias] = value or true
    end
    name = option and option[1] or name
    table.insert(result.given, { name = name, value = value, at = i, unknown = not option or nil })
  end

  while argv[i] do
    local argument = argv[i]
    local name, equals, value = argument:match("^(%-[^=]+)(=?)(.*)$")
    if not name or result.dashes or stop and #result.at >= stop then
      table.insert(result.operands, argument)
      table.insert(result.at, i)
    elseif argument == "--" then
      result.dashes = #result.operands
    else
      local options = M.compile(spec)
      if syntax == "go" then name = name:gsub("^%-%-", "-") end
      if syntax == "go" or name:sub(1, 2) == "--" or #name > 2 and options[name] then
        local option = options[name] or syntax == "gnu" and abbreviated(options, name) or nil
        take(name, option, equals ~= "" and value or nil)
      else
        for at = 2, #argument do
          name = "-" .. argument:sub(at, at)
          local takes = options[name] and options[name].takes ~= ""
          take(name, options[name], takes and at < #argument and argument:sub(at + 1) or nil)
          if takes then break end
        end
      end
    end
    i = i + 1
  end
  return result
end

return M ---@lazy
