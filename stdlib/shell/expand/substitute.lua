-- Expansion of the parts that are no plain text. Command and process substitution are here.

local code = require("shell.eval.code")
local fields = require("shell.expand.fields")
local arguments = require("shell.programs.arguments")
local parameter = require("shell.expand.parameter")
local scope = require("shell.eval.scope")
local values = require("shell.eval.values")

local M = {}

---What the substitutions print whose output the text tells.
---@type table<string, fun(command: shell.Command, w: shell.Walk): string?>
local PRINTS = {}

function PRINTS.pwd(command) return not command.argv[2] and command.place or nil end

---A here-document or here-string, less its last newlines.
function PRINTS.cat(command)
  local redirect = #command.redirects == 1 and command.redirects[1]
  local body = redirect and redirect.fd == 0 and redirect.body
  if not body or (command.argv[2] or "-") ~= "-" or command.argv[3] then return nil end
  return (body.shape or body.text):match("^.*[^\n]") or ""
end

---Its name is some name.
function PRINTS.mktemp(command, w)
  local options = arguments.read(command)
  local flags, template = options.flags, command.words[options.at[1]]
  local folder = flags["-p"] or flags["--tmpdir"]
  for _, word in ipairs(command.words) do
    if not word.known then return "\0" end
  end
  if type(folder) ~= "string" then
    if template and not folder and not flags["-t"] then
      return (template.text:gsub("XXX+", "tmp\0"))
    end
    folder = command.env.TMPDIR == nil and (w.variables.TMPDIR or "/tmp") or command.env.TMPDIR
  end
  return type(folder) == "string" and folder .. "/tmp.\0" or "\0"
end

---The command in a substitution, if that has nothing else and all that it prints arrives.
---@param list shell.Node?
---@param commands shell.Command[]
---@return shell.Command?
local function sole(list, commands)
  local chain, command = list and #list == 1 and list[1], commands[1]
  local alone = chain and #chain == 1 and #chain[1] == 1 and chain[1][1].kind == "simple"
  if not alone or #commands ~= 1 or command.calls_function then return nil end
  for _, redirect in ipairs(command.redirects) do
    if redirect.fd == 1 or redirect.duplicates == "1" then return nil end
  end
  return command
end

---@param w shell.Walk
---@param list shell.Node?
---@param commands shell.Command[]
---@return string|shell.Guess
local function output(w, list, commands)
  local command = sole(list, commands)
  local prints = command and PRINTS[command.name]
  local value = prints and prints(command --[[@as shell.Command]], w)
  if value then return value end
  local listings = values.rare("listings")
  return command and listings.located(command)
    or { shape = "\0", globs = listings.printed(w, commands) }
end

---@param b shell.Builder
---@param part shell.Part
local function substitution(b, part)
  local w = b.w
  local to = part.reads and w.output or part.kind == "command" and w.capture or { to = "argument" }
  local mark, inside =
    #w.trail, w:derive({ sink = {}, redirects = {}, output = to, capture = false })
  if part.reads then inside.stdin = { kind = "pipe", commands = {} } end
  local list = part.list
  if list then
    inside:list(list)
  else
    inside.offset = part.offset and w.offset and w.offset + part.offset or false
    list = code.follow(inside, part.code)
  end
  if not part.shares_shell then scope.undo(w, mark) end
  local has_document = inside.sink[1]
    and (inside.sink[1].redirects[1] or { op = "" }).op:find("^<<%-?$")
  if has_document and not part.text:find("\n") then list = nil end -- its body comes after the substitution
  if part.kind == "process" then
    values.put(b, "/dev/fd/\0", part.text).process = true
  else
    fields.put(b, output(w, list, inside.sink), part, { splits = true, globs = not w.zsh })
  end
  fields.trace(b, inside.sink)
end

---@type table<string, fun(b: shell.Builder, part: shell.Part)>
local PUT = { parameter = parameter, command = substitution, process = substitution }

function PUT.arithmetic(b, part)
  values.rare("arithmetic").follow(b.w, part.inner)
  values.put(b, "\0", part.text)
end

---zsh's `=name` is that program, in some folder.
function PUT.program(b, part) values.put(b, "\0/", part.text) end

---A group of zsh's in a pattern, where no file is looked for unless it says so.
function PUT.group(b, part)
  if part.text:find("#q", 1, true) then b.w:may_hide("it has a glob qualifier in a pattern") end
  values.put_parts(b, part.inner)
end

---@param b shell.Builder
---@param part shell.Part
function M.put(b, part)
  b.w:spend(1)
  PUT[part.kind](b, part)
end

return M ---@lazy
