-- Follows a parsed text in the order Bash would, without running anything, and lists
-- the commands. The other files here call back through a walk's methods.
-- A value is a shape (see base/is_known.lua), and can be parsed again as code.

local arguments = require("shell.programs.arguments")
local assign = require("shell.eval.assign")
local builtins = require("shell.eval.builtins")
local code = require("shell.eval.code")
local control = require("shell.eval.control")
local directories = require("shell.eval.directories")
local helpers = require("shell.eval.helpers")
local index = require("shell.eval.index")
local is_known = require("base.is_known")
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
local MAX_CONDITIONS = 32 -- the nearest that are kept for a command
local MAX_WORDS = 15000 -- of one command, whose rules cannot stop halfway

---The state of the walk. Going into a subshell, a wrapper or a redirection derives another.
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
---@field runs_if shell.Condition[]
---@field output shell.Output
---@field capture shell.Output|false|nil where a substitution's output goes, if not to an argument
---@field background boolean?
---@field via shell.Via?
---@field aliases integer? how many Git aliases have led here
---@field is_helper boolean? it is in a command that a program runs on the side
---@field item shell.Word? what xargs or the like has put in its text's unknown partes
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
---@field alias shell.AliasLookup?
---@field hidden string? the first thing that may run a command which is not in the list
---@field search glob.Search?
---@field has_attributes boolean? so an assignment may no longer mean what it says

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
  error({ message = "expands beyond the limit of 250,000 words", limit = true })
end

---Notes that the text may run a command which is not in the list.
---@param w shell.Walk
---@param why string
function Walk.may_hide(w, why) w.job.hidden = w.job.hidden or why end

---The walk for what runs only under some more conditions.
---@param w shell.Walk
---@param conditions shell.Condition[]?
---@return shell.Walk
function Walk.given(w, conditions)
  if not conditions or not conditions[1] then return w end
  local all = table.move(w.runs_if, 1, #w.runs_if, 1, {})
  table.move(conditions, 1, #conditions, #all + 1, all)
  w:spend(#all / 16)
  return w:derive({ runs_if = table.move(all, math.max(#all - MAX_CONDITIONS + 1, 1), #all, 1, {}) })
end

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
  if not text or not is_known(text) then return values.fields(w, token, words) end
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
    error({ message = "a command exceeds the limit of 15,000 words", limit = true })
  end
  w:spend(6 + #words + #w.redirects)
  local argv, program, place = {}, words[1], w.variables["."] or "\0"
  for i, word in ipairs(words) do
    argv[i] = word.text
  end
  local whole = program and (program.shape or program.text) or ""
  local name = whole:match("^.*/(.*)") or whole
  local is_syntax = name:find("^[%w_[]+%[") -- Bash reads on to a closing bracket, blanks and all
  if is_syntax or not is_known(name) or program and program.glob and name:find("[*?[(]") then
    name = nil
  end
  local command = {
    name = name,
    program = name and lookup.program(name),
    argv = argv,
    words = words,
    cwd = is_known(place) and place or nil,
    place = place,
    env = (env or w.variables[":env"]) and scope.environment(w, env) or {},
    redirects = w.redirects,
    stdin = w.stdin or nil,
    wrapper = w.wrapper,
    remote = w.remote,
    runs_if = w.runs_if,
    output = w.output,
    background = w.background,
    via = w.via,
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
    local finder = lookup.record(command.program).helpers
    if finder then helpers.follow(w, reading, finder, env) end
    if reading.record.runs then require("shell.eval.unwrap")(w, reading, env) end
  end
end

---What is known if a part of the text has succeeded, and if it has failed.
---@alias shell.Outcomes { [true]: shell.Condition[]?, [false]: shell.Condition[]? }

---@param command shell.Command
---@return shell.Outcomes
function Walk.outcomes(_, command)
  return {
    [true] = { { command = command, succeeded = true } },
    [false] = { { command = command, succeeded = false } },
  }
end

---@param w shell.Walk
---@param node shell.Node
---@return shell.Outcomes?
function Walk.command(w, node)
  if node.kind ~= "simple" then return control.command(w, node) end
  local words = {}
  for _, token in ipairs(node) do
    w:expand(token, words)
  end
  local env = node.assignments and assign.all(w, node.assignments, words[1] ~= nil)
  if node.redirects then w = redirections.apply(w, node.redirects) end
  if not (words[1] or node.redirects) then return nil end
  local at = #w.job.commands + 1
  w:run(words, env)
  return w:outcomes(w.job.commands[at])
end

---@param w shell.Walk
---@param node shell.Node
---@return shell.Outcomes?
local function stages(w, node)
  local mark, stdin, outcomes = #w.trail, w.stdin, nil
  local pipe = { to = "pipe", onward = w.output.onward or w.output }
  for i, command in ipairs(node) do
    local stage =
      w:derive({ stdin = stdin, sink = node[i + 1] and {}, output = node[i + 1] and pipe })
    outcomes = stage:command(command)
    local apart = node[i + 1] or not w.zsh -- zsh runs the last itself
    if apart and #w.trail > mark then scope.undo(w, mark) end
    stdin = node[i + 1] and w:pipe(stage.sink)
  end
  return outcomes and { [true] = outcomes[true] } -- with pipefail, any stage may have failed
end

---@param w shell.Walk
---@param node shell.Node
---@return shell.Outcomes
function Walk.pipeline(w, node)
  if node.timed then w:command(node.timed) end
  local outcomes = (#node == 1 and w.command or stages)(w, #node == 1 and node[1] or node) or {}
  return node.inverts and { [true] = outcomes[false], [false] = outcomes[true] } or outcomes
end

---@param w shell.Walk
---@param chain shell.Node
---@return shell.Outcomes
local function follow_chain(w, chain)
  local start, outcomes = #w.trail, w:pipeline(chain[1])
  local sure = #w.trail -- what is set beyond here may not have been
  for i = 2, #chain do
    local status = chain[i].after == "&&"
    local link, known = w:given(outcomes[status]), outcomes[status] or {}
    local own ---@type shell.Outcomes
    local may_have_failed = not status or chain[i - 1].after == "||" or chain[i - 1].negated
    if #w.trail > start and may_have_failed then
      start, sure, own = control.otherwise(link, chain[i], start, sure)
    else
      own = link:pipeline(chain[i])
    end
    known = table.move(known, math.max(#known - MAX_CONDITIONS, 1), #known, 1, {})
    outcomes =
      { [status] = table.move(own[status] or {}, 1, #(own[status] or {}), #known + 1, known) }
  end
  if #w.trail > sure then scope.blur(w, sure) end
  return outcomes
end

---@param w shell.Walk
---@param list shell.Node
---@return shell.Outcomes? # those of its last chain
function Walk.list(w, list)
  scanner.descend(w)
  w:spend(#list)
  local outcomes
  for _, chain in ipairs(list) do
    local before = #w.trail
    outcomes = follow_chain(chain.background and w:derive({ background = true }) or w, chain)
    if chain.background then
      scope.undo(w, before)
      outcomes = nil
    end
  end
  w.depth = w.depth - 1
  return outcomes
end

---Gives the text of a Git alias in the settings on the disk.
---@alias shell.AliasLookup fun(name: string, folder: string): string?

---@class shell.Start
---@field alias shell.AliasLookup?
---@field script { path: string, runner: shell.Command, arguments: shell.Word[] }? the file that the text is from
---@field cwd string?
---@field zsh boolean?
---@field late (fun(): boolean)?

---Raises a shell.Problem if the text is invalid or exceeds a limit.
---@param text string
---@param start shell.Start
---@return shell.Job
return function(text, start)
  local budget = BUDGET + #text / 16 -- a long here-document is little work
  local job = { text = text, commands = {}, budget = budget, later = {}, alias = start.alias }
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
    runs_if = {},
    output = { to = "agent" },
    offset = 0,
    zsh = start.zsh,
    late = start.late,
  }, Walk)
  if text:find("\\\n", 1, true) and text:find("[<>$(]\\\n%p") then
    w:may_hide("a line is continued in the middle of an operator")
  end
  local script = start.script
  if script then
    local runner = script.runner
    w.variables["0"], w.variables["@"] = script.path, scope.list(script.arguments, 1)
    w.via, w.wrapper, w.offset = { script = script.path }, runner, false
    w.runs_if, w.output, w.background = runner.runs_if, runner.output, runner.background
    code.follow(w, text)
  else
    w:list(syntax.parse(text, w))
  end
  for _, walk in ipairs(job.later) do
    walk()
  end
  return job
end
