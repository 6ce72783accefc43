-- The names that commands print, as globs: what may come of `$(ls *.key)`, or of reading lines
-- from it. These are guesses, which add to what is checked and never make a word known. Only
-- `located` tells more.

local arguments = require("shell.programs.arguments")
local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local repositories = require("base.repository")
local scope = require("shell.eval.scope")
local tables = require("base.tables")

local M = {}

---@param choices shell.Value[]
---@return string[]
local function globs_of(choices) return (scope.any(choices) or {}).globs or {} end

---@param reading shell.Reading
---@param first integer?
---@return string[]
local function operands(reading, first)
  return globs_of(scope.list(arguments.words(reading, first), 1))
end

---@param reading shell.Reading
---@param w shell.Walk
---@return string[]
local function passed_on(reading, w) return (M.of_stdin(w, reading.command.stdin) or {}).globs or {} end

---@type table<string, fun(reading: shell.Reading, w: shell.Walk): string[]>
local PRINTS = {}

for _, name in ipairs({ "echo", "print", "printf", "realpath", "readlink" }) do
  PRINTS[name] = function(reading) return operands(reading) end
end

for _, name in ipairs({ "cat", "tee", "sort", "uniq", "head", "tail", "tac", "shuf" }) do
  PRINTS[name] = passed_on
end

function PRINTS.basename(reading)
  local globs = globs_of(scope.list({ arguments.words(reading)[1] }, 1))
  return reading.operands[2] and {} or tables.map(globs, pathname.basename)
end

function PRINTS.dirname(reading) return tables.map(operands(reading), pathname.dirname) end

---An operand that looks like a folder's name stands for the names in it too.
function PRINTS.ls(reading)
  local globs, inside = operands(reading), not reading.operands[1]
  for _, glob in ipairs(reading.flags["-d"] and {} or globs) do
    inside = inside or not (pathname.basename(glob):find(".%.") or glob:find("[*?]"))
  end
  if not inside then return globs end
  return tables.extend(globs, { "*", arguments.has(reading, { "-a", "-A" }) and ".*" or nil })
end

---A search for plain text narrows the names that it is given. Of any other, nothing can be
---determined.
function PRINTS.grep(reading, w)
  if arguments.has(reading, { "-l", "-L" }) then return operands(reading, 2) end
  local from, text, to = (reading.operands[1] or ""):match("^(%^?)([%w_.\\-]+)(%$?)$")
  if not text or reading.operands[2] or reading.flags["-v"] then return {} end
  local globs, name = {}, text:gsub("\\", "")
  local tail = name .. (to == "" and "*" or "")
  for _, glob in ipairs(passed_on(reading, w)) do
    local hidden = name:find("^%.") and tail or from == "" and ".*" .. tail
    globs[#globs + 1] = glob == "*" and (from == "" and "*" or "") .. tail
      or glob == ".*" and hidden
      or glob:find(name, 1, true) and glob
      or nil
  end
  return globs
end

function PRINTS.rg(reading, w)
  local globs = {}
  for _, word in ipairs(reading.flags["--files"] and arguments.values(reading, "-g") or {}) do
    if not word.text:find("^!") then globs[#globs + 1] = "\0/" .. word.text end
  end
  return reading.flags["--files"] and globs or PRINTS.grep(reading, w)
end

function PRINTS.git(reading)
  if reading.subcommand[1] ~= "ls-files" then return {} end
  local ignored = reading.flags["-o"] and not reading.flags["--exclude-standard"]
  if not reading.operands[1] then return ignored and { "*", ".*" } or {} end
  return tables.map(reading.operands, function(spec) return (spec:gsub("^%*", "\0/*")) end)
end

local LOCATORS = tables.set({ "which", "command -v", "type -p", "type -P", "whence -p" })

---What a command prints that tells where a program is, or the root of the repository.
---@param command shell.Command
---@return string? shape
function M.located(command)
  local argv, last = command.argv, command.words[#command.words]
  local asked = table.concat(argv, " ", 1, math.max(#argv - 1, 0))
  if LOCATORS[asked] and last.known and last.text:find("^%w[%w_.+-]*$") then
    return "\0/" .. last.text
  end
  local root = asked == "git rev-parse" and last.text == "--show-toplevel"
  local cwd = root
    and not (command.remote or command.env.GIT_DIR ~= nil or command.env.GIT_WORK_TREE ~= nil)
    and command.cwd
  return cwd and filesystem.stat(cwd) and (repositories.find(cwd) or {}).root or nil
end

---@param w shell.Walk
---@param commands shell.Command[]
---@return string[]
function M.printed(w, commands)
  local globs = {}
  w.depth = w.depth + 1
  for _, command in ipairs(w.depth < 100 and commands or {}) do
    local prints = not command.calls_function and PRINTS[command.program]
    if prints then tables.extend(globs, prints(arguments.read(command), w)) end
    w:spend((1 + #command.words + #globs) / 16)
  end
  w.depth = w.depth - 1
  return globs
end

---@param w shell.Walk
---@param stdin shell.Stdin?
---@param item string? what one looks like; default: a line
---@return shell.Guess? # at any one of its items
function M.of_stdin(w, stdin, item)
  if not stdin then return nil end
  local body, items = stdin.body or { text = "" }, {}
  for text in (body.shape or body.text):gmatch(item or "[^\n]+") do
    w:spend(1 / 4)
    items[#items + 1] = text:match("^%s*(.*%S)")
  end
  local globs =
    tables.extend(globs_of(items), stdin.kind == "pipe" and M.printed(w, stdin.commands) or {})
  for _, glob in ipairs(body.globs or {}) do
    globs[#globs + 1] = glob:match("[^\n]+")
  end
  return { shape = "\0", globs = globs, commands = stdin.commands[1] and stdin.commands }
end

return M ---@lazy
