-- Whether one command's program is read-only, by the `read_only` and `operand_check` of its record.

local AllowedPaths = require("shell.read_only.allowed_paths")
local arguments = require("shell.programs.arguments")
local git = require("shell.read_only.git")
local lookup = require("shell.programs.lookup")
local options = require("shell.programs.options")
local packages = require("shell.read_only.packages")
local services = require("shell.read_only.services")
local tables = require("base.tables")
local operand_checks = require("shell.read_only.operand_checks")

local need = AllowedPaths.need

local HARMLESS = tables.set({ "none", "read", "test", "select" })
local OWN_GRAMMAR = tables.set({ "printf", "test" })

---@param level shell.Reading
---@param field "options"|"read_only"
---@param name string
---@return table? # the option, if that field has it here or in a record whose options reach here
local function option_in(level, field, name)
  local found = options.compile(level.record[field] or "")[name] ---@type table?
  local outer = level.outer
  while outer and not found do
    found = outer.record.global and options.compile(outer.record[field])[name] or nil
    outer = outer.outer
  end
  return found
end

---@param level shell.Reading a program's, or a subcommand's
---@param proof shell.Proof
---@param place string
local function check_options(level, proof, place)
  local argv, record = level.command.argv, level.record
  for _, given in ipairs(level.given) do
    local name, value = given.name, given.value
    local number = name:find("^%-%d$") and option_in(level, "read_only", "-#")
    need(number or option_in(level, "read_only", name), "%s has the option %s", argv[1], name)
    local action = value and (record.values or {})[name] or "none"
    need(HARMLESS[action], "%s writes with %s", argv[1], name)
    local is_file = action ~= "none" and action ~= "select"
    if value and value == argv[given.at] then
      -- Another system's program may take no value there, or no option after an operand.
      need(
        name == "-e" and record.instead or not value:find("^%-[^%d]"),
        "%s may treat %s as an option",
        argv[1],
        value
      )
      local late = level.at[1] and level.at[1] < given.at
      is_file = is_file or late and not (level.outer or record.instead or record.syntax == "find")
    end
    if value and is_file then proof.allowed:file(value, place) end
  end
end

---Checks that the reading has passed over no word, and has taken none for an abbreviation.
---@param level shell.Reading
---@param last integer the index of its last word
local function check_spelling(level, last)
  local argv, read = level.command.argv, tables.set(level.at)
  for _, given in ipairs(level.given) do
    local apart = given.value == argv[given.at]
    local pair = apart and (option_in(level, "options", given.name) or {}).takes == "=="
    for at = given.at - (pair and 1 or 0), given.at do
      read[at] = read[at] or apart or level.record.syntax == "find"
    end
  end
  for at = level.first, last do
    local long = argv[at]:match("^%-%-[^=]+")
    local exact = not long
      or option_in(level, "options", long)
      or option_in(level, "read_only", long) and level.flags[long]
    need(read[at] or argv[at]:find("^%-") and exact, "%s has %s", argv[1], argv[at])
  end
end

---@param reading shell.Reading
---@param proof shell.Proof
---@param place string
local function check_operands(reading, proof, place)
  local record, name = reading.record, reading.command.argv[1]
  local kind = record.operand_check
  local check = operand_checks[kind] or git[kind] or packages[kind] or services[kind]
  need(kind or not record.subcommands, "%s has no subcommand that is read-only", name)
  local are_files = not kind or check(reading, proof, place) == "files"
  local actions = record.operands or { "none" }
  local shift = arguments.has(reading, record.instead) and 1 or 0
  for i, operand in ipairs(reading.operands) do
    local action = actions[math.min(i + shift, #actions)]
    local is_pattern = action == "none" and i + shift < #actions
    local is_file = are_files and not is_pattern
    need(not operand:find("^%-.") or is_pattern and reading.dashes, "%s has %s", name, operand)
    need(not is_file or HARMLESS[action], "%s writes to an operand", name)
    if is_file then proof.allowed:file(operand, place) end
  end
end

---The command with its globs expanded.
---@param command shell.Command
---@param last integer
---@param proof shell.Proof
---@return shell.Command
local function expanded(command, last, proof)
  local words = {}
  for i = 1, last do
    local word = command.words[i]
    need(word.known, "%s is not known", word.text)
    local texts = word.glob and proof.allowed:matches(word, command.place)
    if texts and not texts[1] then texts = nil end
    for _, text in ipairs(texts or {}) do
      words[#words + 1] = { text = text, known = true }
    end
    if not texts then words[#words + 1] = word end
  end
  local copy = tables.copy(command)
  copy.words, copy.argv = words, tables.map(words, function(word) return word.text end)
  return copy
end

---Where a wrapper's own words end. The walk has listed the command that follows them.
---@param command shell.Command
---@param record shell.Program
---@param proof shell.Proof
---@return integer
local function own_words(command, record, proof)
  if record.operand_check ~= "command" then return #command.words end
  local reading = arguments.read(command)
  if arguments.has(reading, record.runs.unless) then return #command.words end
  local inner = reading.at[record.runs.at]
  local idle = not inner and not record.runs.reader -- without one, env prints every variable
  need(proof.wrappers[command] or idle, "%s runs no known command", command.name)
  return (inner or #command.words + 1) - 1
end

---@param command shell.Command
---@param proof shell.Proof
---@return shell.Program
local function record_of(command, proof)
  local name, record = command.argv[1], lookup.record(command.program) or {}
  local itself = name == command.program or options.compile(record.same or "")[name]
  need(itself and record.read_only, "%s is not known to be read-only", name)
  proof.allowed:program(name, command.place)
  return record
end

---@param command shell.Command
---@param proof shell.Proof
return function(command, proof)
  local name, record, place = command.argv[1], record_of(command, proof), command.place
  command = expanded(command, own_words(command, record, proof), proof)
  if record.operand_check == "anything" then return end
  local reading = arguments.read(command)
  if OWN_GRAMMAR[record.operand_check] then
    return operand_checks[record.operand_check](reading, proof, place)
  end

  for _, folder in ipairs(arguments.folders(reading)) do
    place = proof.allowed:path(folder.text, place)
  end
  if record.repository then git.check_repository(reading, proof, place) end

  local whole = table.concat({ name, table.unpack(reading.subcommand) }, " ")
  local level, last = reading, #command.argv ---@type shell.Reading?, integer
  while level do
    need(level.record.read_only, "%s is not known to be read-only", whole)
    need(level == reading or not level.dashes, "%s has -- before its subcommand", name)
    proof.allowed:lacks(level.record.obeys or {}, place)
    check_options(level, proof, place)
    check_spelling(level, last)
    level, last = level.outer, level.first - 1
  end
  check_operands(reading, proof, place)
end
