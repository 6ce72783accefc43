-- A command's arguments, read by its program's record.

local grammars = require("shell.programs.grammars")
local lookup = require("shell.programs.lookup")
local options = require("shell.programs.options")

local M = {}

---The arguments of the innermost subcommand.
---@class shell.Reading: shell.Options
---@field command shell.Command
---@field record shell.Record
---@field subcommand string[]
---@field first integer the index in argv at which they start
---@field outer shell.Reading? those of what it is a subcommand of

local UNKNOWN = { name = "", key = "" } ---@type shell.Record

---Whether an operand may be the value of an option that the record lacks.
---@param reading shell.Options
---@param at integer its index in argv
---@return boolean
function M.may_be_value(reading, at)
  for _, given in ipairs(reading.given) do
    if given.at == at - 1 and given.unknown and not given.value then return true end
  end
  return false
end

---@param command shell.Command
---@param record shell.Record
---@param first integer
---@param spec string
---@param syntax shell.Syntax?
---@return shell.Reading
local function read_level(command, record, first, spec, syntax)
  local stop = (record.subcommands or record.ordered) and 1 or record.runs and record.runs.at
  local parse = options.parse
  if syntax and syntax ~= "gnu" and syntax ~= "go" then parse = grammars[syntax] end
  local reading = parse(command.argv, spec, first, stop, syntax) --[[@as shell.Reading]]
  local at = record.subcommands and reading.at[1]
  if at and M.may_be_value(reading, at) and not lookup.subcommand(record, command.argv[at]) then
    local further = parse(command.argv, spec, first, 2, syntax) --[[@as shell.Reading]]
    if lookup.subcommand(record, further.operands[2]) then
      table.remove(further.operands, 1)
      table.remove(further.at, 1)
      reading = further
    end
  end
  reading.command, reading.record, reading.first = command, record, first
  return reading
end

---The flags before a subcommand count too, unless it has its own of the same name.
---@param reading shell.Reading
---@param outer shell.Reading
local function inherit(reading, outer)
  for name, value in pairs(outer.flags) do
    local shadowed = reading.flags[name] or options.compile(reading.record.options or "")[name]
    if not shadowed then reading.flags[name] = value end
  end
  reading.outer = outer
end

---@param reading shell.Reading
---@param rivals string[] options of which only the last one given counts
local function keep_last(reading, rivals)
  local spec, last = options.compile(reading.record.options), nil
  for _, given in ipairs(reading.given) do
    for _, name in ipairs(rivals) do
      last = given.name == name and name or last
    end
  end
  for _, name in ipairs(rivals) do
    for _, alias in ipairs(name ~= last and spec[name] or {}) do
      reading.flags[alias] = nil
    end
  end
end

---@param command shell.Command
---@return shell.Reading
function M.read(command)
  local record = lookup.of_command(command) or UNKNOWN
  local syntax, global, subcommand = record.syntax, "", {}
  local helps = record.help and record.help == command.argv[#command.argv]
  local reading = read_level(command, record, 2, record.options or "", syntax)
  while record.subcommands and reading.at[1] do
    local outer, word = reading, reading.operands[1]
    local inner = lookup.subcommand(record, word)
    if record.global then global = global .. record.options .. " " end
    record = inner or lookup.subcommand(record, "*") or UNKNOWN
    syntax = record.syntax or syntax
    subcommand[#subcommand + 1] = inner and inner.name or word
    reading = read_level(command, record, outer.at[1] + 1, global .. (record.options or ""), syntax)
    inherit(reading, outer)
  end
  if record.overrides then keep_last(reading, record.overrides) end
  reading.subcommand, reading.flags["--help"] = subcommand, helps or reading.flags["--help"]
  return reading
end

---Whether one of the options is given.
---@param reading shell.Options
---@param names string[]|true|nil true holds always
---@return boolean
function M.has(reading, names)
  if type(names) ~= "table" then return names == true end
  for _, name in ipairs(names) do
    if reading.flags[name] or name == "-" and reading.operands[1] == name then return true end
  end
  return false
end

---The end of a word, as a word of its own.
---@param word shell.Word
---@param text string
---@return shell.Word
function M.tail(word, text)
  if text == word.text then return word end
  local first, globs = #word.text - #text + 1, nil
  for i, glob in ipairs(word.shape and word.globs or {}) do
    globs = globs or {}
    globs[i] = glob:sub(first)
  end
  local shape = word.shape and word.shape:sub(first)
  return {
    text = text,
    known = word.known,
    shape = shape,
    commands = word.commands,
    variables = word.variables,
    globs = globs,
  }
end

---The words that hold an option's values, in order.
---@param reading shell.Reading
---@param name string?
---@return shell.Word[]
function M.values(reading, name)
  local words = {}
  for _, given in ipairs(reading.given) do
    if given.name == name and given.value then
      words[#words + 1] = M.tail(reading.command.words[given.at], given.value)
    end
  end
  return words
end

---The words of the operands.
---@param reading shell.Reading
---@param first integer? default: all
---@return shell.Word[]
function M.words(reading, first)
  local words = {}
  for i = first or 1, #reading.at do
    words[#words + 1] = reading.command.words[reading.at[i]]
  end
  return words
end

---The folders that its options tell it to go to, one after another.
---@param reading shell.Reading
---@return shell.Word[]
function M.folders(reading)
  local before = reading.outer and M.folders(reading.outer) or {}
  local own = M.values(reading, reading.record.chdir)
  return table.move(own, 1, #own, #before + 1, before)
end

return M ---@lazy
