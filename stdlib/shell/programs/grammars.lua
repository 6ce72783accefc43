-- The programs whose arguments getopt does not read. Each function stands in for options.parse.

local options = require("shell.programs.options")

---@type table<shell.Syntax, fun(argv: string[], spec: string, first: integer, stop: integer?): shell.Options>
local M = {}

---@return shell.Options
local function empty() return { flags = {}, given = {}, operands = {}, at = {} } end

---@param result shell.Options
---@param given shell.Given
local function give(result, given)
  table.insert(result.given, given)
  result.flags[given.name] = given.value or true
end

---The `;` or `+` that ends the command which starts at `i`.
---@param argv string[]
---@param i integer
---@return integer
local function end_of_command(argv, i)
  while argv[i] and argv[i] ~= ";" and not (argv[i] == "+" and argv[i - 1] == "{}") do
    i = i + 1
  end
  return i
end

---The roots are the operands, and each word of the expression is an option. In the spec,
---`=;` takes a command.
function M.find(argv, spec, first)
  local result, known, i = empty(), options.compile(spec), first
  local in_expression = false
  while argv[i] do
    local name = argv[i]
    local leads = name:find("^%-[HLPEXdsxfD-]$")
      or name:find("^%-O%d$")
      or name:find("^%-[HLPEXsx]+$")
    in_expression = in_expression or not leads and (name:find("^%-.") or name:find("^[(!]$")) ~= nil
    if in_expression or leads then
      local option = known[name] or name:find("^%-newer%a%a$") and known["-newer"]
      local given = { name = option and option[1] or name, at = i, unknown = not option or nil }
      if option and option.takes == "=;" then
        i = end_of_command(argv, i + 1)
        given.last = i - 1
      elseif option and option.takes ~= "" then
        given.value, given.at, i = argv[i + 1], i + 1, i + #option.takes
      end
      give(result, given)
    else
      table.insert(result.operands, name)
      table.insert(result.at, i)
    end
    i = i + 1
  end
  return result
end

---The command after -x is no part of its own arguments.
function M.fd(argv, spec, first)
  for _, given in ipairs(options.parse(argv, spec, first).given) do
    if given.name == "-x" then
      local result = options.parse(table.move(argv, 1, given.at, 1, {}), spec, first)
      result.given[#result.given].last = end_of_command(argv, given.at + 1) - 1
      return result
    end
  end
  return options.parse(argv, spec, first)
end

---Options may begin with a plus, and -o takes the next argument wherever it appears in a cluster.
function M.sh(argv, spec, first)
  local dashed = {}
  for i, argument in ipairs(argv) do
    dashed[i] = argument:gsub("^%+(%a)", "-%1"):gsub("^%-(%a*)([oO])(%a+)$", "-%1%3%2")
  end
  local result = options.parse(dashed, spec, first, 1)
  for i, at in ipairs(result.at) do
    result.operands[i] = argv[at]
  end
  return result
end

---A first argument with no dash is a cluster, whose values follow it in order.
function M.tar(argv, spec, first)
  local letters = (argv[first] or ""):match("^%a+$")
  if not letters then return options.parse(argv, spec, first, nil, "gnu") end
  local known, bundled, i = options.compile(spec), {}, first
  for letter in letters:gmatch(".") do
    local option = known["-" .. letter]
    local given = { name = option and option[1] or "-" .. letter, at = first }
    if option and option.takes == "=" then
      i = i + 1
      given.value, given.at = argv[i], i
    end
    bundled[#bundled + 1] = given
  end
  local result = options.parse(argv, spec, i + 1, nil, "gnu")
  for at, given in ipairs(bundled) do
    table.insert(result.given, at, given)
    result.flags[given.name] = given.value or true
  end
  return result
end

---Each NAME=VALUE is an option.
function M.dd(argv, _, first)
  local result = empty()
  for i = first, #argv do
    local name, value = argv[i]:match("^([^=]*)=(.*)$")
    give(result, { name = name or argv[i], value = value, at = i })
  end
  return result
end

return M ---@lazy
