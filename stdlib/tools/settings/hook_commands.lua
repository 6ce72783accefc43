-- Recognises luahook in a hook's or a server's command, reads its arguments, and writes it anew.

local adapters = require("agents.adapters")
local common = require("agents.settings")
local flags = require("runtime.flags")
local npm = require("tools.settings.npm")
local options = require("runtime.options")
local pathname = require("base.pathname")
local shell = require("shell")
local tables = require("base.tables")

local M = {}

---@class tools.HookCommand
---@field program string
---@field arguments string[]
---@field options runtime.Options with its project absolute
---@field given table what the command line itself says
---@field written string[]? each argument as it appears there, if each appears by itself
---@field head string? the text before them, unless they are a list
---@field tail string? and after them
---@field prelude string? what comes before the head, to find the npm package
---@field serves boolean? it is `luahook mcp`
---@field closing agents.FailureSetting? the one that it ends in
---@field opening string? and ending: that, as it spells it
---@field ending string?
---@field unquoted boolean? a variable in it would be split at a space
---@field masked boolean? the agent would not get luahook's own exit status and output
---@field skippable boolean? the shell may not get as far as luahook, or give it other input
---@field unknown string? a word whose value cannot be determined

---The variables that name places, as the agent sets them.
---@param source tools.Source
---@param instead string? a value for them all
---@return table<string, string>
local function variables_of(source, instead)
  local root = instead or source.root
  return {
    [adapters.default.environment.project] = root,
    [source.agent.environment.project or "PWD"] = root,
    PWD = root,
    CLAUDE_PLUGIN_ROOT = source.plugin and (instead or source.plugin),
    HOME = instead and "/h" or pathname.in_variable("HOME") or "/",
  }
end

---@param text string
---@param source tools.Source
---@param instead string? a value for all the variables
---@return shell.Command? luahook's
---@return shell.Command[] all
---@return string parsed the text, after a line that sets the variables
local function parse(text, source, instead)
  local variables, assignments = variables_of(source, instead), {}
  for name, value in pairs(variables) do
    assignments[#assignments + 1] = name .. "=" .. shell.quote(value)
  end
  for _, name in ipairs(source.settings.pasted or {}) do
    text = text:gsub("%$" .. name, function() return shell.quote(variables[name]) end)
  end
  text = text:gsub("%$%(git rev%-parse %-%-show%-toplevel%)", "${PWD}")
  text = table.concat(assignments, " ") .. "\n" .. text
  local commands = shell.commands(text, { cwd = variables.PWD }) or {}
  for _, command in ipairs(commands) do
    if command.name == "luahook" then return command, commands, text end
  end
  return nil, commands, text
end

---Notes where the arguments appear in the text, if nothing but spaces comes between them.
---@param line table
---@param words shell.Word[]
---@param parsed string
---@param text string the end of that
local function note_places(line, words, parsed, text)
  local written, stop = {}, words[1].to
  if not stop or parsed:sub(-#text) ~= text then return end
  for i = 2, #words do
    local from, to = words[i].from, words[i].to
    if not from or not parsed:sub(stop + 1, from - 1):find("^ +$") then return end
    written[i - 1], stop = parsed:sub(from, to), to
  end
  line.written, line.tail = written, parsed:sub(stop + 1)
  line.head = parsed:sub(#parsed - #text + 1, words[1].to)
end

---Commands that prepare for the next, and seldom fail.
local PREPARING = tables.set({ "", ".", "cd", "export", "source" })

---@param command shell.Command luahook's
---@param all shell.Command[]
---@param head string the text up to its name
---@return boolean
local function is_skippable(command, all, head)
  local wrappers, wrapper, tests = {}, command.wrapper, false
  while wrapper do
    wrappers[wrapper], wrapper = true, wrapper.wrapper
  end
  for _, other in ipairs(all) do
    if other == command then break end
    if other.name == "exit" and (other.argv[2] or "0") == "0" then return true end
    tests = tests or not (wrappers[other] or PREPARING[other.name])
  end
  local conditional = head:find("[&|][&|][^;\n]*$") or head:find("%f[%w]then%s[^;\n]*$")
  return command.stdin ~= nil or tests and conditional ~= nil
end

---@param text string
---@param source tools.Source
---@return table?
local function shell_line(text, source)
  local line ---@type table
  text, line = common.unwrap(source.settings, text)
  line.prelude = npm.prelude_of(text)
  text = text:sub(#(line.prelude or "") + 1)
  local command, all, parsed = parse(text, source)
  local plain, spaced = command, command
  if text:find("$", 1, true) then
    plain, spaced = parse(text, source, "/p"), parse(text, source, "/p q")
  end
  if command then
    note_places(line, command.words, parsed, text)
    line.skippable = is_skippable(command, all, line.head or text)
  end
  command = command or plain
  if not command then return nil end
  line.program, line.arguments = command.argv[1], tables.slice(command.argv, 2)
  line.unquoted = plain ~= nil and (not spaced or #spaced.argv ~= #plain.argv)
  line.masked = all[#all] ~= command or text:find("[^&]&%s*$") ~= nil
  for _, redirect in ipairs(command.redirects) do
    line.masked = line.masked or redirect.fd ~= 2 or redirect.duplicates ~= nil
  end
  for _, word in ipairs(command.words) do
    line.unknown = line.unknown or not word.known and word.text or nil
  end
  return line
end

---@param entry table with `command` and `args`
---@param source tools.Source
---@return table?
local function listed_line(entry, source)
  if pathname.basename(entry.command) ~= "luahook" then return nil end
  local function filled(text)
    return (tostring(text):gsub("%${([%w_]+)[^}]*}", variables_of(source)))
  end
  local line = { program = filled(entry.command), arguments = {}, written = {} }
  for i, argument in ipairs(entry.args) do
    line.arguments[i], line.written[i] = filled(argument), tostring(argument)
  end
  return line
end

---A hook's options, as if the agent had started it.
---@param arguments string[]
---@param root string what the agent takes for the project
---@return runtime.Options
---@return table given what the arguments themselves say
function M.options(arguments, root)
  local given = options.parse(arguments).line
  local placed = tables.copy(given)
  placed.project = pathname.absolute(pathname.from_home(given.project or "."), root)
  return options.complete(placed), given
end

---A hook's or a server's command, if it starts luahook.
---@param entry table
---@param source tools.Source
---@return tools.HookCommand?
function M.read(entry, source)
  local text = entry[source.settings.command] or entry.command
  if type(text) ~= "string" or not text:find("luahook", 1, true) then return nil end
  local line
  if type(entry.args) == "table" and source.agent == adapters.default then
    line = listed_line(entry, source)
  else
    line = shell_line(text, source)
  end
  if not line then return nil end
  if line.arguments[1] == "mcp" then
    line.serves = table.remove(line.arguments, 1) ~= nil
    line.written = line.written and tables.slice(line.written, 2)
  end
  line.options, line.given = M.options(line.arguments, source.root)
  return line
end

---One flag of a command line with its value, or one script.
---@class tools.Term
---@field flag string? its name
---@field text string as one argument
---@field written string[]? as it appears

---@param line tools.HookCommand
---@return tools.Term[]
function M.terms(line)
  local terms, first = {}, 1
  while line.arguments[first] do
    local flag, last = line.arguments[first]:match("^%-[^=]*"), first
    if flag then
      last = flags.read(options.parse({}), line.arguments, first)
      last = math.min(last, #line.arguments)
    end
    terms[#terms + 1] = {
      flag = flag,
      text = table.concat(line.arguments, "=", first, last),
      written = line.written and tables.slice(line.written, first, last),
    }
    first = last + 1
  end
  return terms
end

---An argument as the shell needs it.
---@param argument string
---@return string
function M.quote(argument)
  local flag, value = argument:match("^(%-%-[%l-]+=)(.*)")
  return flag and flag .. shell.quote(value) or shell.quote(argument)
end

---The field that gives a command line other arguments, and its value.
---@param line tools.HookCommand whose arguments are `written`
---@param terms (tools.Term|string)[] its own, and new arguments
---@param source tools.Source
---@return string field
---@return string|string[] value
function M.rewrite(line, terms, source)
  local words = { line.serves and "mcp" or nil }
  for _, term in ipairs(terms) do
    local new = type(term) == "string" and (line.head and M.quote(term) or term)
    tables.extend(words, new and { new } or term.written or {})
  end
  if not line.head then return "args", words end
  local text = ("%s %s%s"):format(line.head, table.concat(words, " "), line.tail)
  text = (line.opening or "") .. (line.prelude or "") .. text .. (line.ending or "")
  return source.settings.command, text
end

return M ---@lazy
