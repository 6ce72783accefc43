-- Follows a parsed text in the order Bash would, without running anything, and lists
-- the commands. The other files here call back through a walk's methods.
--
-- A value is a *shape*: its text, with a NUL for each stretch that cannot be known.
-- No shell word can hold a NUL, so a shape can be parsed again as code.

local arguments = require("shell.programs.arguments")
local assign = require("shell.eval.assign")
local builtins = require("shell.eval.builtins")
local control = require("shell.eval.control")
local directories = require("shell.eval.directories")
local index = require("shell.eval.index")
local lookup = require("shell.programs.lookup")
local output = require("shell.eval.output")
local pathname = require("base.pathname")
local redirections = require("shell.eval.redirections")
local scanner = require("shell.parse.scanner")
local scope = require("shell.eval.scope")
local substitute = require("shell.expand.substitute")
local syntax = require("shell.parse.syntax")
local values = require("shell.eval.values")

local BUDGET = 250000 -- words, or their like in work
local MAX_WORDS = 15000 -- of one command, whose rules cannot stop halfway

---Where the walk stands. Going into a subshell, a wrapper or a redirection derives another.
---@class shell.Walk
---@field job shell.Job
---@field depth integer
---@field variables table<string, any> see scope.lua
---@field trail any[] see scope.lua
---@field sink shell.Command[] the commands whose output goes where this walk's does
---@field redirects shell.Redirect[]
---@field stdin shell.Stdin|false|nil
---@field offset integer|false where its text starts in the whole, if it appears there verbatim
---@field wrapper shell.Command?
---@field remote boolean?
---@field external boolean? a wrapper runs its command, so that is no function
---@field rounds integer? how many times the loops around it are unrolled
---@field calling table<table, true>? the functions that are being followed
---@field item shell.Word? what xargs or the like has put in its text's unknown stretches
---@field late (fun(): boolean)? whether to give up
---@field zsh boolean? whether the shell is zsh, not Bash
local Walk = {}
Walk.__index = Walk

---@class shell.Job
---@field text string
---@field commands shell.Command[]
---@field budget number
---@field later fun()[] walks put off to the end: traps, and functions that nothing called
---@field functions table<string, true>? every name that was defined as one
---@field assigned table<string, true> every variable that the text sets
---@field inherited table<string, true> those that it expands before it sets them
---@field oracle shell.Oracle?
---@field unseen string? the first thing that may run or change more than the commands show
---@field search glob.Search?
---@field opaque boolean? an assignment may no longer mean what it says

---Puts what a part that is no plain text expands to.
---@param b shell.Builder
---@param part shell.Part
function Walk.substitute(_, b, part) substitute.put(b, part) end

---The stdin of a command that reads what these commands print.
---@param w shell.Walk
---@param commands shell.Command[]
---@return shell.Stdin
function Walk.pipe(w, commands)
  for _, command in ipairs(commands) do
    if index.prints[command.name] then return output.pipe(w, commands) end
  end
  return { kind = "pipe", commands = commands }
end

---Counts work against a budget, which keeps the walk linear in the text.
---@param w shell.Walk
---@param units number
function Walk.spend(w, units)
  local job = w.job
  job.budget = job.budget - units
  if job.budget >= 0 then return end
  error({ message = "expands past the limit of 250,000 words", limit = true })
end

---Notes something whose effect the list of commands may not show.
---@param w shell.Walk
---@param what string
function Walk.unseen(w, what) w.job.unseen = w.job.unseen or what end

---@param w shell.Walk
---@param changes table
---@return shell.Walk
function Walk.derive(w, changes)
  for key, value in pairs(w) do
    if changes[key] == nil then changes[key] = value end
  end
  return setmetatable(changes, Walk)
end

---Appends the words that a token expands to.
---@param w shell.Walk
---@param token shell.Token
---@param words shell.Word[]
function Walk.expand(w, token, words)
  if token.name then return table.insert(words, assign.argument(w, token)) end
  local bare, offset = token.bare, w.offset or nil
  local expands = bare and bare:find("[*?[{~]") and (bare:find("[*?[{=]") or bare:find("^~"))
  local text = not (expands or w.variables["!extended"]) and (bare or token.plain)
  if not text or text:find("\0", 1, true) then return values.fields(w, token, words) end
  words[#words + 1] = {
    text = text,
    known = true,
    from = offset and token.from + offset,
    to = offset and token.to + offset,
  }
end

---Lists one command, and whatever it runs in turn.
---@param w shell.Walk
---@param words shell.Word[]
---@param env table<string, string>? the shapes of the assignments before it
function Walk.run(w, words, env)
  if #words > MAX_WORDS then
    error({ message = "a command is past the limit of 15,000 words", limit = true })
  end
  w:spend(6 + #words + #w.redirects)
  local argv, program, place = {}, words[1], w.variables["."] or "\0"
  for i, word in ipairs(words) do
    argv[i] = word.text
  end
  local whole = program and (program.shape or program.text) or ""
  local name = whole:match("^.*/(.*)") or whole
  if name:find("\0", 1, true) or program and program.glob and name:find("[*?[(]") then
    name = nil
  end
  local command = {
    name = name,
    program = name and lookup.program(name),
    argv = argv,
    words = words,
    cwd = not place:find("\0", 1, true) and place or nil,
    place = place,
    env = (env or w.variables[":env"]) and scope.environment(w, env) or {},
    redirects = w.redirects,
    stdin = w.stdin or nil,
    wrapper = w.wrapper,
    remote = w.remote,
  }
  table.insert(w.job.commands, command)
  if #w.job.commands % 500 == 0 then scanner.mind_time(w) end
  table.insert(w.sink, command)
  if not name then
    scope.forget(w)
  elseif w.job.functions and w.job.functions[argv[1]] and control.call(w, command, env) then
    return
  elseif index.directories[name] then
    directories[name](w, command)
  elseif index.builtins[name] then
    builtins[name](w, command, env)
  elseif lookup.may_run(command.program) then
    local reading = arguments.read(command)
    if reading.record.runs then require("shell.eval.unwrap")(w, reading, env) end
  end
end

---@param w shell.Walk
---@param node shell.Node
function Walk.command(w, node)
  if node.kind ~= "simple" then return control.command(w, node) end
  local words = {}
  for _, token in ipairs(node) do
    w:expand(token, words)
  end
  local env = node.assignments and assign.all(w, node.assignments, words[1] ~= nil)
  if node.redirects then w = redirections.apply(w, node.redirects) end
  if words[1] or node.redirects then w:run(words, env) end
end

---@param w shell.Walk
---@param node shell.Node
function Walk.pipeline(w, node)
  if node.timed then w:command(node.timed) end
  if #node == 1 then return w:command(node[1]) end
  local mark, stdin = #w.trail, w.stdin
  for i, command in ipairs(node) do
    local stage = w:derive({ stdin = stdin, sink = node[i + 1] and {} })
    stage:command(command)
    local apart = node[i + 1] or not w.zsh -- zsh runs the last itself
    if apart and #w.trail > mark then scope.undo(w, mark) end
    stdin = node[i + 1] and w:pipe(stage.sink)
  end
end

---@param w shell.Walk
---@param list shell.Node
function Walk.list(w, list)
  scanner.descend(w)
  w:spend(#list)
  for _, chain in ipairs(list) do
    local before = #w.trail
    local start = before
    w:pipeline(chain[1])
    local sure = #w.trail -- what is set beyond here may not have been
    for i = 2, #chain do
      if
        #w.trail > start
        and (chain[i].after == "||" or chain[i - 1].after == "||" or chain[i - 1].negated)
      then
        start, sure = control.otherwise(w, chain[i], start, sure)
      else
        w:pipeline(chain[i])
      end
    end
    if #w.trail > sure then scope.blur(w, sure) end
    if chain.background then scope.undo(w, before) end
  end
  w.depth = w.depth - 1
end

---What a caller knows beyond the text.
---@class shell.Oracle
---@field printed fun(commands: shell.Command[]): string? what a substitution gives
---@field matched fun(word: shell.Word, place: string): shell.Word[] what a glob gives to a loop

---@class shell.Start
---@field oracle shell.Oracle?
---@field cwd string
---@field zsh boolean?
---@field late (fun(): boolean)?

---Raises a shell.Problem if the text is invalid or passes a limit.
---@param text string
---@param start shell.Start
---@return shell.Job
return function(text, start)
  local budget = BUDGET + #text / 16 -- a long here-document is little work
  local job =
    { text = text, commands = {}, budget = budget, later = {}, assigned = {}, inherited = {} }
  job.oracle = start.oracle
  local w = setmetatable({
    job = job,
    depth = 0,
    variables = {
      ["."] = start.cwd,
      PWD = start.cwd,
      HOME = pathname.in_variable("HOME"),
      TMPDIR = pathname.in_variable("TMPDIR"),
    },
    trail = {},
    sink = {},
    redirects = {},
    offset = 0,
    zsh = start.zsh,
    late = start.late,
  }, Walk)
  w:list(syntax.parse(text, w))
  for _, walk in ipairs(job.later) do
    walk()
  end
  return job
end
