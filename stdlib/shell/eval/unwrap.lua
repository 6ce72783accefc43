-- Commands inside commands: finds them by the `runs` of each program's record.

local arguments = require("shell.programs.arguments")
local code = require("shell.eval.code")
local items = require("shell.eval.items")
local lookup = require("shell.programs.lookup")
local pathname = require("base.pathname")
local place = require("shell.eval.place")
local scanner = require("shell.parse.scanner")
local scope = require("shell.eval.scope")
local tables = require("base.tables")
local values = require("shell.eval.values")

local MAX_ALIASES = 8 -- that lead to one another; Git itself refuses a loop

---The word that holds the last value of any of these options.
---@param reading shell.Reading
---@param names string[]?
---@return shell.Word?
local function value_of(reading, names)
  for _, name in ipairs(names or {}) do
    local word = table.remove(arguments.values(reading, name))
    if word then return word end
  end
end

---The words from an operand on. Operand 0 is the subcommand itself.
---@param reading shell.Reading
---@param operand integer?
---@return shell.Word[]
local function words_from(reading, operand)
  local first = operand == 0 and reading.first - 1 or reading.at[operand]
  return first and tables.slice(reading.command.words, first) or {}
end

---The walk inside a wrapper.
---@param w shell.Walk
---@param reading shell.Reading
---@param env table<string, string>?
---@return shell.Walk
local function enter(w, reading, env)
  local command, wrapper = reading.command, reading.record.runs --[[@as shell.Wrapper]]
  local inside = wrapper.same_shell and w:derive({}) or code.new_shell(w, env)
  inside.wrapper, inside.external = command, command.name ~= "time"
  scanner.descend(inside)
  local folder = place.within(reading)
  if folder ~= command.place then
    scope.move(inside, folder)
  elseif wrapper.remote or arguments.has(reading, wrapper.elsewhere) then
    scope.move(inside, nil)
  end
  if wrapper.remote then inside.remote = true end
  return inside
end

---Runs words as a command, after any NAME=VALUE that the wrapper takes.
---@param inside shell.Walk
---@param words shell.Word[]
---@param wrapper shell.Wrapper
---@param env table<string, string>?
---@return boolean # whether there was a command
local function run_words(inside, words, wrapper, env)
  local first, own = 1, wrapper.same_shell and env and tables.copy(env) or nil
  while wrapper.assigns and words[first] do
    local name, shape = (words[first].shape or words[first].text):match("^([^=\0]+)=(.*)$")
    if not name then break end
    own, first = own or {}, first + 1
    own[name] = shape
  end
  words = tables.slice(words, first)
  if not words[1] then return false end
  local package = wrapper.fetches and words[1].known and words[1].text:match("^(.[^@=]*)[@=]")
  if package then
    words[1] = { text = package, known = true, from = words[1].from, to = words[1].to }
  end
  inside:run(words, own)
  return true
end

---Programs that match no pattern. Each gets the walk inside it.
---@type table<string, fun(inside: shell.Walk, reading: shell.Reading)>
local READERS = tables.copy(items)

function READERS.shell(inside, reading)
  local command, flags, operands = reading.command, reading.flags, arguments.words(reading)
  if flags["-n"] or flags["--version"] or flags["--help"] then return end
  local first = not flags["-s"] and table.remove(operands, 1) or nil
  if not flags["-c"] then table.insert(operands, 1, values.word(command.argv[1])) end
  local text = flags["-c"] and first or code.source(inside, first)
  if not text then return end
  local shell = code.new_shell(inside, nil, operands)
  shell.zsh = command.program == "zsh"
  code.run(shell, command, text)
end

function READERS.env(inside, reading)
  local words = words_from(reading, reading.operands[1] == "-" and 2 or 1)
  local split = value_of(reading, { "-S" })
  if not split then
    run_words(inside, words, reading.record.runs --[[@as shell.Wrapper]])
    return
  end
  local text = code.joined({ split, values.word('"$@"') }, 1)
  code.run(code.new_shell(inside, nil, tables.extend({ split }, words)), reading.command, text)
end

---The command is all that follows -c.
function READERS.after_option(inside, reading)
  for _, given in ipairs(reading.given) do
    local words = given.name == "-c" and tables.slice(reading.command.words, given.at + 1) or {}
    if words[1] then return inside:run(words) end
  end
end

---Each operand is shell code.
function READERS.each(inside, reading)
  for _, word in ipairs(arguments.words(reading)) do
    code.run(code.new_shell(inside), reading.command, word)
  end
end

---The name is a script of the project's, unless it is that of a packaged program.
---@param inside shell.Walk
---@param words shell.Word[]
---@return boolean
local function run_packaged(inside, words)
  local record = words[1] and lookup.record(lookup.program(pathname.basename(words[1].text)))
  return record and record.packaged and run_words(inside, words, {}) or false
end

function READERS.by_name(inside, reading)
  run_packaged(inside, words_from(reading, reading.record.runs.at))
end

---`npm create NAME` runs the package create-NAME.
function READERS.initializer(inside, reading)
  local words = {}
  for _, word in ipairs(words_from(reading, 1)) do
    words[#words + 1] = word.text ~= "--" and word or nil
  end
  local name = words[1] and words[1].known and words[1].text:match("^[%w-]+")
  if not name then return end
  words[1] = values.word("create-" .. name)
  run_packaged(inside, words)
end

---The program that an interpreter is handed on its command line or its stdin.
---@param inside shell.Walk
---@param reading shell.Reading
---@return shell.Word?
local function inline_program(inside, reading)
  local wrapper = reading.record.runs --[[@as shell.Wrapper]]
  local given = {}
  for _, name in ipairs(wrapper.code) do
    tables.extend(given, arguments.values(reading, name))
  end
  if given[1] then return code.joined(given, 1, "\n") end
  if reading.flags["-m"] or arguments.has(reading, reading.record.instead) then return nil end
  local first = arguments.words(reading)[1]
  return wrapper.at and first or code.source(inside, first)
end

function READERS.interpreter(inside, reading)
  local command, program = reading.command, inline_program(inside, reading)
  if not program then
    run_packaged(inside, words_from(reading, 1))
    return
  end
  command.inline = { code = program, files = {}, queries = {} }
  if not program.text:find("['\"`(.]") then return end -- as most of awk's: no string, call or name
  inside:spend(#program.text / 8)
  local lifted = require("shell.programs.inline.calls")(
    program.shape or program.text,
    reading.record.runs.language
  )
  local function word(shape)
    local made = values.word(pathname.from_home(shape))
    if program.item then values.rare("patterns").fill(inside, made, program.item) end
    return made
  end
  for i, file in ipairs(lifted.files) do
    command.inline.files[i] = { action = file.action, word = word(file.path), tree = file.tree }
  end
  command.inline.queries = lifted.queries
  inside.stdin, inside.offset = false, false
  for _, shapes in ipairs(lifted.commands) do
    local child = code.new_shell(inside)
    if shapes.cwd then
      scope.move(child, place.of(pathname.from_home(shapes.cwd), command.place))
    end
    if not shapes[2] or shapes[1]:find(" ") then
      code.follow(child:derive({ external = false }), shapes[1])
    else
      child:run(tables.map(shapes, word))
    end
  end
end

---An alias runs as Git, or after a `!` as shell code. The command may define it for itself.
function READERS.git_alias(inside, reading)
  local command, wanted = reading.command, "alias." .. reading.subcommand[1]:lower()
  local text
  for name, key in pairs(command.env) do
    local defines = key and name:find("^GIT_CONFIG_KEY_") and key:lower() == wanted
    if defines then text = command.env[name:gsub("KEY", "VALUE")] or "\0" end
  end
  for _, setting in
    ipairs(arguments.values(reading.outer --[[@as shell.Reading]], "-c"))
  do
    local key, value = (setting.shape or setting.text):match("^([^=]*)=(.*)")
    if key and key:lower() == wanted then text = value end
  end
  local depth, folder = inside.aliases or 0, place.within(reading)
  if not text and inside.job.alias and not command.remote then
    text = inside.job.alias(wanted, folder)
  end
  if not text or depth == MAX_ALIASES then return end
  local shell = code.new_shell(inside, nil, words_from(reading, 0))
  shell.via, shell.aliases =
    { alias = reading.subcommand[1], script = (inside.via or {}).script }, depth + 1
  code.run(shell, command, values.word((text:match("^!(.*)") or ("git " .. text)) .. ' "$@"'))
end

---@param w shell.Walk
---@param reading shell.Reading
---@param env table<string, string>?
return function(w, reading, env)
  local wrapper = reading.record.runs --[[@as shell.Wrapper]]
  if arguments.has(reading, wrapper.unless) then return end
  local inside = enter(w, reading, env)
  if wrapper.reader then return READERS[wrapper.reader](inside, reading) end

  local at = wrapper.dashes and reading.dashes and reading.dashes + 1 or wrapper.at
  local words, text = words_from(reading, at), value_of(reading, wrapper.code)
  if not text and words[1] and wrapper.joins and not arguments.has(reading, wrapper.exec) then
    text = code.joined(words, 1)
  end
  if not text and run_words(inside, words, wrapper, env) then
    -- What seemed the program may be the value of a long option that the record lacks.
    local first = reading.at[1]
    local may_be_value = first and arguments.may_be_value(reading, first)
    if at and at > 0 and may_be_value and reading.command.argv[first - 1]:find("^%-%-.") then
      local rest = tables.slice(reading.command.words, first + 1)
      if rest[1] and not rest[1].text:find("^%-") then
        run_words(inside, tables.slice(rest, at), wrapper, env)
      end
    end
    return
  end
  text = text or arguments.has(reading, wrapper.shell) and code.source(inside) or nil
  if text then code.run(inside, reading.command, text) end
end
