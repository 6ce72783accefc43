-- Text that a shell is handed as code: by eval, sh -c, backquotes or its stdin.

local scanner = require("shell.parse.scanner")
local scope = require("shell.eval.scope")
local syntax = require("shell.parse.syntax")
local tables = require("base.tables")
local values = require("shell.eval.values")

local M = {}

---Lists the commands in a shape. Where it does not parse, the shell would still run the lines
---before the fault. The rest appears in the list as a command that cannot be determined.
---@param w shell.Walk
---@param shape string
---@return shell.Node? list if it parses
function M.follow(w, shape)
  w:spend(#shape / 8)
  local list = {}
  local valid = scanner.valid(syntax.parse, shape, w, list)
  w:list(list)
  if valid then return list end
  w:run({ { text = shape:gsub("\0", "…"), known = false, shape = "\0" } })
end

---Words joined with spaces, as eval and ssh join them.
---@param words shell.Word[]
---@param first integer
---@param between string? default: a space
---@return shell.Word
function M.joined(words, first, between)
  if first == #words then return words[first] end
  local shapes, commands, variables, item = {}, {}, {}, nil
  for i = first, #words do
    item = item or words[i].item
    shapes[#shapes + 1] = words[i].shape or words[i].text
    tables.extend(commands, words[i].commands or {})
    tables.extend(variables, words[i].variables or {})
  end
  local word = values.word(table.concat(shapes, between or " "))
  word.commands, word.variables, word.item =
    commands[1] and commands, variables[1] and variables, item
  return word
end

---The code that a shell reads from a script of this name, or from stdin, if the text shows it.
---@param w shell.Walk
---@param script shell.Word?
---@return shell.Word?
function M.source(w, script)
  local stdin = w.stdin
  if script and script.process then
    stdin = w:pipe(script.commands)
  elseif
    script
    and script.text ~= "-"
    and script.text ~= "/dev/stdin"
    and not script.text:find("/fd/0$")
  then
    return nil
  end
  if not stdin or stdin.kind == "file" then return nil end
  if stdin.kind == "text" then return stdin.body end
  local word = values.word(stdin.body and (stdin.body.shape or stdin.body.text) or "\0")
  word.commands = stdin.commands
  return word
end

---Follows code that a command runs in the shell that `w` is in.
---@param w shell.Walk
---@param command shell.Command
---@param code shell.Word
function M.run(w, command, code)
  local shape = code.shape or code.text
  local offset = false ---@type integer|false
  if code.known and code.from and code.to - code.from - #shape <= 1 then
    local written = w.job.text:sub(code.from, code.to)
    local start = written == shape and 0 or written:sub(2, -2) == shape and 1
    offset = start and code.from + start - 1
  end
  command.code = code
  local reads_it = w.stdin and (w.stdin.body == code or w.stdin.commands == code.commands)
  local inside = w:derive({ wrapper = command, offset = offset, external = false })
  inside.item = code.item
  if reads_it then inside.stdin = false end
  M.follow(inside, shape)
end

---The walk in a new shell, which knows only what was exported to it.
---@param w shell.Walk
---@param env table<string, string>?
---@param arguments shell.Word[]? $0, $1 and so on
---@return shell.Walk
function M.new_shell(w, env, arguments)
  local fresh = scope.inherited(w, env)
  local inside = w:derive({ variables = fresh, trail = {}, zsh = false })
  if arguments then
    fresh["0"], fresh["@"] = scope.list(arguments, 1)[1], scope.list(arguments, 2)
    if arguments[1] and arguments[1].spreads then fresh["@"] = nil end
  end
  return inside
end

return M ---@lazy
