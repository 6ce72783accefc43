-- What a program's operands must be for it to be read-only, where that is more than files in bounds.
-- A record's `operand_check` names one of these, or of git.lua, packages.lua or services.lua. Each raises,
-- or tells whether the operands are files.

local AllowedPaths = require("shell.read_only.allowed_paths")
local arguments = require("shell.programs.arguments")
local awk_prints = require("shell.read_only.awk")
local filesystem = require("base.filesystem")
local jq_prints = require("shell.read_only.jq")
local operands = require("shell.read_only.operands")
local sed_prints = require("shell.read_only.sed")
local tables = require("base.tables")

local need = AllowedPaths.need
local usual, each_matches, values = operands.usual, operands.each_matches, operands.values

---@alias shell.Takes fun(reading: shell.Reading, proof: shell.Proof, place: string): "files"?

---@type table<string, shell.Takes>
local M = {}

-- Words

function M.text() end

function M.command() end -- the walk lists the command by itself

function M.nothing(reading) each_matches(reading, "", 0) end

function M.number(reading) each_matches(reading, "^%d+$", 1) end -- zsh takes arithmetic there

function M.variables(reading) each_matches(reading, "^[%a_][%w_]*$") end

function M.version(reading)
  usual(reading.given[1] and not reading.operands[1], reading)
  for _, given in ipairs(reading.given) do
    usual(not (given.unknown and given.value), reading) -- `--version=false`
  end
end

function M.date(reading) each_matches(reading, "^%+", 1) end -- any other sets the clock

function M.set(reading, ...)
  M.version(reading, ...)
  for _, option in ipairs(values(reading, "-o")) do
    usual(option == "pipefail", reading)
  end
end

---An `e` shows each one's environment. Linux's ps reads all its options in that way, dashes or
---not, when they make no sense in the other: `ps -axe`, `ps -u e`.
function M.ps(reading)
  local options = "" -- in short: "ef" for `-ef`, and for `-e -f`
  for _, given in ipairs(reading.given) do
    local selects = given.name == "-u" or given.name == "-p"
    usual(not (given.value or ""):lower():find(selects and "e" or "env"), reading)
    options = options .. (given.name == "--sort" and "s" or given.name:sub(2))
  end
  local every = reading.flags["-e"]
  usual(not every or options:find("^e[fw]*$") or options:find("^eo[os]*$"), reading)
  each_matches(reading, "^[auxw]+$", every and 0 or 1)
end

---It is `-v` that sets a variable, and `%n`; and zsh takes arithmetic for a number.
function M.printf(reading)
  local words = reading.command.words
  local format = words[2] and words[2].text or "-"
  usual(not format:find("^%-") or format:find("^%-%-%-"), reading)
  local letters = ""
  for letter in format:gsub("%%%%", ""):gmatch("%%[-%d.]*(.?)") do
    usual(letter:find("[sbdfx]"), reading)
    letters = letters .. letter
  end
  if not letters:find("[dfx]") then return end
  for i = 3, #words do
    local is_text = letters:find("^[sb]", (i - 3) % #letters + 1)
    usual(is_text or words[i].text:find("^%-?[%d.]+$"), reading)
  end
end

local COMPARES = tables.set({ "=", "==", "!=", "-eq", "-ne", "-lt", "-le", "-gt", "-ge" })

---Bash evaluates the operand of `-v`, so only the common forms will do.
function M.test(reading, proof, place)
  local argv = tables.slice(reading.command.argv, 2)
  if reading.command.argv[1] == "[" then usual(table.remove(argv) == "]", reading) end
  if argv[2] and argv[1] == "!" then table.remove(argv, 1) end
  local operator = argv[#argv - 1]
  if not operator then return end
  if #argv == 3 then return usual(COMPARES[operator], reading) end
  usual(#argv == 2 and operator:find("^%-[nzefdsrwxLh]$"), reading)
  if not operator:find("[nz]") then proof.allowed:path(argv[2], place) end
end

-- Files

---Whether all the commands after one run only if it has succeeded.
---@param first shell.Command
---@param commands shell.Command[]
---@return boolean
local function is_required(first, commands)
  local is_after = false
  for _, command in ipairs(commands) do
    local waits = false
    for _, condition in ipairs(command.runs_if) do
      waits = waits or condition.succeeded and condition.command == first
    end
    if is_after and not waits then return false end
    is_after = is_after or command == first
  end
  return true
end

---If `cd` fails, later commands run in the old directory. In a pipeline, the shells differ on that.
function M.cd(reading, proof, place)
  local command, name = reading.command, reading.operands[1] or ""
  each_matches(reading, "^[^+-]", 1)
  usual(name:find("^%.?%.?/") or name ~= "" and not os.getenv("CDPATH"), reading)
  usual(not (command.stdin or command.wrapper or command.output.to == "pipe"), reading)
  local folder = proof.allowed:path(name, place)
  need(
    filesystem.stat(folder .. "/.") or is_required(proof.current, proof.commands),
    "%s is not a folder",
    name
  )
end

---On a Mac the first operand ends the options, so a later one would be taken for a file.
function M.ordered(reading)
  local last = reading.given[#reading.given]
  usual(not (last and reading.at[1] and last.at > reading.at[1]), reading)
  return "files"
end

---It has no clusters: `-pl` is `-p`.
function M.xxd(reading, ...)
  for _, given in ipairs(reading.given) do
    usual(reading.command.argv[given.at]:find("^%-?%a?[%dx]*$"), reading)
  end
  return M.ordered(reading, ...)
end

---Each letter of a cluster takes its value from the next word: `-Lo 1 x` writes x.
function M.tree(reading)
  for _, given in ipairs(reading.given) do
    usual(not given.value or given.value == reading.command.argv[given.at], reading)
  end
  return "files"
end

function M.find(reading, proof, place)
  for _, name in ipairs(values(reading, "-newer")) do
    proof.allowed:path(name, place)
  end
  return "files"
end

---Of two folders it shows the files.
function M.diff(reading, proof, place)
  for _, name in ipairs(reading.operands) do
    proof.allowed:tree(name, place, { opens = true })
  end
  return "files"
end

---The globs that all searched files match, if the options say so plainly. To rg, `#` is a comment.
---@param reading shell.Reading
---@return string[]?
local function included(reading)
  local globs = {}
  for _, given in ipairs(reading.given) do
    if given.name == "--exclude" or given.name == "-t" then return nil end
    local pattern = reading.record.values[given.name] == "select" and (given.value or "")
    local extensions = pattern and given.name == "-g" and pattern:match("^%*%.{(%w[%w,]*%w)}$")
    if extensions then
      for extension in extensions:gmatch("%w+") do
        globs[#globs + 1] = "*." .. extension
      end
    elseif pattern and not (given.name == "-g" and pattern:find("^!")) then
      if not pattern:find("^[%w_.*?-]+$") then return nil end
      globs[#globs + 1] = pattern
    end
  end
  return globs[1] and globs or nil
end

function M.search(reading, proof, place)
  local record, command = reading.record, reading.command
  usual(not table.concat(values(reading, "-C")):find("%D"), reading) -- BSD's may take no value
  local first = arguments.has(reading, record.instead) and 1 or 2
  local names, asked = tables.slice(reading.operands, first), reading.flags[record.recursive]
  local filters = not asked and not names[1] and (command.stdin or {}).kind == "pipe"
  for _, given in ipairs(reading.given) do -- with its stdin used for patterns, it searches the folder
    filters = filters and record.values[given.name] ~= "read"
  end
  if filters or not (asked or record.recursive == true) then return "files" end
  local line = table.concat(command.argv, " ") -- the record has one option for -r and -R
  local follows = line:find(" %-%w*R") or line:find(" %-%-deref")
  for _, given in ipairs(reading.given) do
    if record.with[given.name] and not follows then return "files" end -- it shows no line
  end
  for _, name in ipairs(names[1] and names or { "." }) do
    proof.allowed:tree(name, place, follows and { opens = true } or { globs = included(reading) })
  end
  return "files"
end

-- Programs

---@param reading shell.Reading
---@param prints fun(program: string): boolean
local function each_program(reading, prints)
  local programs = values(reading, "-e")
  for _, program in ipairs(programs[1] and programs or { reading.operands[1] }) do
    need(prints(program), "its %s program may do more than print", reading.command.program)
  end
end

function M.sed(reading, ...)
  each_program(reading, sed_prints)
  return reading.flags["-e"] and M.ordered(reading, ...) or "files"
end

function M.awk(reading)
  each_program(reading, awk_prints)
  return "files"
end

function M.jq(reading)
  need(jq_prints(reading.operands[1] or ""), "its jq filter may read more than its input")
  return "files"
end

return M ---@lazy
