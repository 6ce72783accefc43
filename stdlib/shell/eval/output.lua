-- What the programs that only repeat their input print, so that literal text can be
-- followed through a pipe.

local unescape = require("shell.parse.escapes")
local values = require("shell.eval.values")

local M = {}

---@param command shell.Command
---@param first integer
---@return string[]
local function shapes_from(command, first)
  local shapes = {}
  for i = first, #command.words do
    local word = command.words[i]
    shapes[#shapes + 1] = word.glob and "\0" or word.shape or word.text
  end
  return shapes
end

---A NUL that an escape makes ends an item, as for xargs -0, and must not read as unknown.
---@param text string
---@return string
local function unescaped(text)
  return (text:gsub("[^\0]+", function(run) return (unescape(run):gsub("\0", "\n")) end))
end

---@param command shell.Command
---@return string
local function passed_on(command)
  local body = command.stdin and command.stdin.body
  return body and (body.shape or body.text) or "\0"
end

---Each gives the shape of a command's output.
---@type table<string, fun(command: shell.Command, w: shell.Walk): string>
local PRINTS = { tee = passed_on }
M.PRINTS = PRINTS

function PRINTS.cat(command)
  return (command.argv[2] or "-") == "-" and not command.argv[3] and passed_on(command) or "\0"
end

function PRINTS.yes(command)
  return (command.argv[2] and table.concat(shapes_from(command, 2), " ") or "y") .. "\n"
end

function PRINTS.echo(command, w)
  local first, flags = 2, w.zsh and "e" or ""
  while (command.argv[first] or ""):find("^%-[neE]+$") do
    first, flags = first + 1, flags .. command.argv[first]
  end
  local text = table.concat(shapes_from(command, first), " ")
  return (flags:find("e[^E]*$") and unescaped(text) or text) .. (flags:find("n") and "" or "\n")
end

function PRINTS.print(command, w)
  local first, flags = 2, ""
  while (command.argv[first] or ""):find("^%-[rln-]*$") do
    first, flags = first + 1, flags .. command.argv[first]
  end
  if not w.zsh or (command.argv[first] or ""):find("^%-") then return "\0" end
  local text = table.concat(shapes_from(command, first), flags:find("l") and "\n" or " ")
  return (flags:find("r") and text or unescaped(text)) .. (flags:find("n") and "" or "\n")
end

function PRINTS.printf(command, w)
  local arguments = shapes_from(command, command.argv[2] == "--" and 3 or 2)
  local format, taken, pieces = unescaped(arguments[1] or ""), 1, {}
  repeat
    local before = taken
    pieces[#pieces + 1] = format:gsub("%%([^%a%%]*.?)", function(conversion)
      if conversion == "%" then return "%" end
      taken = taken + 1
      local argument = arguments[taken] or ""
      return conversion == "s" and argument or conversion == "b" and unescaped(argument) or "\0"
    end)
    w:spend(#pieces[#pieces] / 64)
  until taken >= #arguments or taken == before
  return table.concat(pieces)
end

---The stdin of a command that reads what these commands print.
---@param w shell.Walk
---@param commands shell.Command[]
---@return shell.Stdin
function M.pipe(w, commands)
  local pieces, wrappers = {}, {}
  for _, command in ipairs(commands) do
    if command.wrapper then wrappers[command.wrapper] = true end
  end
  for _, command in ipairs(commands) do
    local prints = PRINTS[command.name]
    if not wrappers[command] and not command.calls_function then
      pieces[#pieces + 1] = prints and prints(command, w) or "\0\n"
      w:spend(#pieces[#pieces] / 64)
    end
  end
  local shape = table.concat(pieces)
  return {
    kind = "pipe",
    commands = commands,
    body = shape:find("[^\0\n]") and values.word(shape) or nil,
  }
end

return M ---@lazy
