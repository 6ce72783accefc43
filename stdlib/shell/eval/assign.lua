-- Assignments: on their own, before a command, and as arguments of declare and similar commands.

local scope = require("shell.eval.scope")
local tables = require("base.tables")
local values = require("shell.eval.values")
local variables = require("shell.eval.variables")

local M = {}

---An array after `name=(elements)` or `name+=(elements)`.
---@param w shell.Walk
---@param token shell.Token
---@param elements shell.Word[]
---@return shell.Value?
local function array(w, token, elements)
  local list, old = scope.list(elements, 1), token.appends and w.variables[token.name]
  if token.array.keyed then w:may_hide("it has an array subscript") end
  if token.subscript or token.array.keyed or token.value then return scope.any(list) end
  if not token.appends then return list end
  if type(old) ~= "table" or old.shape or old.exact or list.exact or #old >= 100 then
    return scope.any({ list, old or nil }, 100)
  end
  return tables.extend(tables.slice(old, 1), list)
end

---The variable's new value, and the word that was written for it.
---@param w shell.Walk
---@param token shell.Token
---@return shell.Value? value
---@return shell.Word word
local function evaluate(w, token)
  local elements = {}
  w = w:derive({ capture = { to = "variable", target = token.name } })
  if token.subscript then
    w:may_hide("it has an array subscript")
    values.rare("arithmetic").follow(w, token.subscript)
  end
  for _, element in ipairs(token.array or {}) do
    w:expand(element, elements)
  end
  local word = values.single(w, token.value or {})
  local old, new = w.variables[token.name], scope.value(word)
  if token.array then
    local texts = {}
    for i, element in ipairs(elements) do
      texts[i] = element.shape or element.text
    end
    word = values.word("(" .. table.concat(texts, " ") .. ")" .. scope.shape(new))
    return array(w, token, elements), word
  end
  local of_array = type(old) == "table" and not old.shape and (token.appends or not w.zsh)
  if token.subscript or of_array then return scope.any({ new, old }, 100), word end
  if token.appends then new = scope.shape(old) .. scope.shape(new) end
  w:spend(#scope.shape(new) / 64)
  return new ~= "\0" and new or nil, word
end

---NAME=VALUE as an argument. The builtin finds the value in `assigns`.
---@param w shell.Walk
---@param token shell.Token
---@return shell.Word
function M.argument(w, token)
  local value, word = evaluate(w, token)
  word.text, word.shape = token.head .. word.text, word.shape and token.head .. word.shape
  word.assigns = { name = token.name, value = value }
  return values.placed(w, word, token.from, token.to)
end

---@param w shell.Walk
---@param tokens shell.Token[]
---@param for_command boolean whether they last only for the command that follows
---@return table<string, string>? env
function M.all(w, tokens, for_command)
  local mark, env = #w.trail, {}
  for _, token in ipairs(tokens) do
    local value = evaluate(w, token)
    if for_command then
      scope.set(w, token.name, value)
    else
      variables.assign(w, token.name, value)
    end
    env[token.name] = scope.shape(value)
  end
  if not for_command then return nil end
  local touched = scope.changes(w, mark)
  scope.undo(w, mark)
  for name in pairs(touched) do -- what their expansions set, as in A=${B:=x}, stays set
    if env[name] or name == "!ifs" then touched[name] = nil end
  end
  scope.unset(w, touched)
  if w.zsh and env.path then env.PATH = "\0" end
  return env
end

return M ---@lazy
