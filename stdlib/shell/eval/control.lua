-- The walk through compound commands and functions. Every branch is followed, and
-- what a branch sets is unknown after it.

local redirections = require("shell.eval.redirections")
local scope = require("shell.eval.scope")
local values = require("shell.eval.values")
local variables = require("shell.eval.variables")

local M = {}

local MAX_UNROLLED = 100 -- values of a `for` that are followed one by one

---@type table<string, fun(w: shell.Walk, node: shell.Node): shell.Outcomes?>
local FOLLOW = {}

function FOLLOW.group(w, node) return w:list(node.body) end

function FOLLOW.subshell(w, node)
  local mark = #w.trail
  local outcomes = w:list(node.body)
  scope.undo(w, mark)
  return outcomes
end

function FOLLOW.coproc(w, node) FOLLOW.subshell(w:derive({ background = true }), node) end

local COMPARES = { ["-eq"] = 1, ["-ne"] = 1, ["-lt"] = 1, ["-le"] = 1, ["-gt"] = 1, ["-ge"] = 1 }

function FOLLOW.test(w, node)
  local words, argv = { values.word("[[") }, { "[[" }
  for i, token in ipairs(node) do
    local word = values.single(w, token)
    words[i + 1], argv[i + 1] = word, word.text
    local before, after = (node[i - 1] or {}).bare, (node[i + 1] or {}).bare
    local subscripted = (before == "-v" or before == "-R") and not word.text:find("^[%w_]+$")
    if COMPARES[before] or COMPARES[after] or subscripted or before == "-t" then
      values.rare("arithmetic").evaluate(w, word.shape or word.text)
    end
  end
  local test =
    { name = "[[", program = "[[", words = words, argv = argv, place = w.variables["."] or "\0" }
  return not node.has_operators and w:outcomes(test --[[@as shell.Command]]) or nil
end

FOLLOW["if"] = function(w, node)
  local touched = {}
  local outcomes, rest = w:list(node[1].condition) or {}, w
  local sure = #w.trail
  for i, branch in ipairs(node) do
    if i > 1 then
      rest = rest:given(outcomes[false])
      outcomes = rest:list(branch.condition) or {}
    end
    local mark = #w.trail
    rest:given(outcomes[true]):list(branch.body)
    for name in pairs(scope.changes(w, mark)) do
      local value, earlier = w.variables[name] or true, touched[name]
      local variable = value ~= true and earlier and earlier ~= true and name:find("^[%a_]")
      touched[name] = variable and scope.any({ value, earlier }, 16) or value
    end
    scope.undo(w, mark)
  end
  scope.blur(w, sure)
  scope.unset(w, touched)
end

function FOLLOW.case(w, node)
  values.single(w, node.subject)
  for _, branch in ipairs(node) do
    local mark = #w.trail
    FOLLOW.test(w, branch.patterns)
    w:list(branch.body)
    scope.blur(w, mark) -- it may fall through to the next
  end
end

---@param list any[]
---@param length integer
local function truncate(list, length)
  for i = #list, length + 1, -1 do
    list[i] = nil
  end
end

---Follows a body that may run any number of times. If it changes what was known going
---in, its commands were listed with stale values: drop them and go round again.
---@param w shell.Walk
---@param body fun()
local function loop(w, body)
  local job = w.job
  local listed, sunk, later = #job.commands, #w.sink, #job.later
  repeat
    truncate(job.commands, listed)
    truncate(w.sink, sunk)
    truncate(job.later, later)
    local mark, stale = #w.trail, false
    body()
    local changes = scope.changes(w, mark)
    for name, old in pairs(changes) do
      local switch = name:find("^[!+]")
      stale = stale or switch and not old or not switch and name ~= ":env" and scope.telling(old)
    end
    scope.unset(w, changes)
  until not stale
end

FOLLOW["while"] = function(w, node)
  loop(w, function()
    w:list(node.condition)
    w:list(node.body)
  end)
end

FOLLOW["for"] = function(w, node)
  local list, names = w.variables["@"], node.variables or {}
  if node.values then
    local words = {}
    for _, token in ipairs(node.values) do
      w:expand(token, words)
    end
    list = scope.list(words, 1)
  end
  -- Each level of unrolled loops multiplies the work, so they share one allowance.
  local rounds = list and #names == 1 and #list * (w.rounds or 1) or 0
  if rounds == 0 or rounds > MAX_UNROLLED then
    list, rounds = { scope.any(list or {}) or "\0" }, w.rounds
  end
  local inside = w:derive({ rounds = rounds })
  loop(w, function()
    if node.arithmetic then values.rare("arithmetic").follow(w, node.arithmetic) end
    for _, value in ipairs(list) do
      for _, name in ipairs(names) do
        variables.assign(w, name, value ~= "\0" and value or nil)
      end
      local mark = #w.trail
      inside:list(node.body)
      scope.blur(w, mark) -- `continue` may skip any of it
    end
  end)
end

---Follows a function's body. `return` may skip any of it.
---@param w shell.Walk
---@param definition table
---@param arguments table?
local function enter(w, definition, arguments)
  local calling = setmetatable({ [definition] = true }, { __index = w.calling })
  local mark, outer = #w.trail, w.variables["@"]
  definition.followed = true
  scope.set(w, "@", arguments)
  w:derive({ calling = calling, offset = definition.offset }):command(definition.node.body)
  scope.set(w, "@", outer)
  scope.blur(w, mark)
end

FOLLOW["function"] = function(w, node)
  local job, definition = w.job, { node = node, offset = w.offset }
  if node.arguments then
    local words = {}
    for _, token in ipairs(node.arguments) do
      w:expand(token, words)
    end
    return enter(w, definition, scope.list(words, 1))
  end
  job.functions = job.functions or {}
  local known = { HOME = w.variables.HOME }
  for _, name in ipairs(node.names) do
    job.functions[name], known["()" .. name] = true, definition
    scope.set(w, "()" .. name, definition)
  end
  local anywhere = w:derive({ variables = known, trail = {}, sink = {} })
  table.insert(job.later, function()
    if not definition.followed then enter(anywhere, definition, nil) end
  end)
end

---Follows a command that may be a call of a function.
---@param w shell.Walk
---@param command shell.Command
---@param env table<string, string>? the shapes of the assignments before it
---@return boolean # whether it surely is one
function M.call(w, command, env)
  local name = command.argv[1]
  local definition = w.variables["()" .. name]
  if w.external then return false end
  if not definition then -- defined in a branch, or in another shell
    scope.forget(w)
    scope.move(w, nil)
  elseif w.calling and w.calling[definition] then
    command.recursive = true
  else
    local mark = #w.trail
    for variable, shape in pairs(env or {}) do
      scope.set(w, variable, shape ~= "\0" and shape or nil)
      scope.export(w, variable)
    end
    enter(w, definition, scope.list(command.words, 2))
    scope.blur(w, mark)
  end
  command.calls_function = definition ~= nil or nil
  return definition ~= nil
end

---Whether a pipeline ends the shell or the function: `exit`, or a group that ends with it.
---@param pipeline shell.Node
---@return boolean
local function leaves(pipeline)
  local node = #pipeline == 1 and pipeline[1]
  if not node then return false end
  if node.kind == "group" and node.body[1] then return leaves(node.body[#node.body][1]) end
  return node.kind == "simple"
    and node[1] ~= nil
    and (node[1].bare == "exit" or node[1].bare == "return")
end

---Follows a link of a chain that may be reached because an earlier one failed, in which
---case that one's `cd` did not happen. After `|| exit`, though, it did.
---@param w shell.Walk
---@param pipeline shell.Node
---@param start integer the trail's length where the doubt begins
---@param sure integer and up to where its changes are certain once the chain is over
---@return integer start
---@return integer sure
---@return shell.Outcomes
function M.otherwise(w, pipeline, start, sure)
  local mark = #w.trail
  scope.blur(w, start)
  start = #w.trail
  local outcomes = w:pipeline(pipeline)
  if pipeline.after ~= "||" or not leaves(pipeline) then return start, sure, outcomes end
  scope.undo(w, mark)
  return mark, mark, outcomes
end

---@param w shell.Walk
---@param node shell.Node
---@return shell.Outcomes?
function M.command(w, node)
  if not node.redirects then return FOLLOW[node.kind](w, node) end
  local inside = redirections.apply(w, node.redirects)
  local sunk = #w.sink
  local outcomes = FOLLOW[node.kind](inside, node)
  if #w.sink == sunk then inside:run({}) end -- its files are opened all the same
  return outcomes and { [true] = outcomes[true] } -- a failure may be a redirection's
end

return M ---@lazy
