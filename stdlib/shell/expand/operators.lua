-- What may appear in `${name}` besides the name: operators, and zsh's flags and subscripts.

local arithmetic = require("shell.expand.arithmetic")
local is_known = require("base.is_known")
local scope = require("shell.eval.scope")
local values = require("shell.eval.values")
local variables = require("shell.eval.variables")

local is_array = scope.is_array

---What is left to know of a value that something has changed.
---@param value shell.Value?
---@return shell.Guess?
local function guessed(value) return scope.any({ value }) end

---Expands what an operator takes, which the shell may not get to.
---@param w shell.Walk
---@param parts shell.Part[]
---@return string|shell.Guess
local function operand(w, parts)
  local mark = #w.trail
  local word = values.single(w, parts)
  for _, part in ipairs(parts) do
    if part.expands then arithmetic.expand_again(w, part.text) end
    if w.zsh and part.kind == "text" and not part.quoted and part.text:find("(", 1, true) then
      w:may_hide("it has what may be a glob qualifier inside an expansion")
    end
  end
  scope.blur(w, mark)
  return scope.value(word)
end

---Whether a default word is split and matched just as a variable with this value would be.
---@param w shell.Walk
---@param part shell.Part
---@param shape string
---@return boolean
local function is_one_value(w, part, shape)
  if part.text:find("@", 1, true) then return false end
  if part.quoted or shape:find("^[^%s*?[]+$") then return true end
  return not part.inner[1] or not w.zsh and not part.text:find("['\"\\]")
end

---`${name:-word}` and `${name:=word}`, with or without the colon.
---@param w shell.Walk
---@param part shell.Part
---@param value shell.Value?
---@return shell.Value?
local function default(w, part, value)
  local other, given = operand(w, part.inner), value
  if value == "" and part.operator:sub(1, 1) == ":" then
    value = is_one_value(w, part, scope.shape(other)) and other or guessed(other)
  elseif is_array(value) or not scope.shape(value):find("[^\0]") then
    local temp = part.name == "TMPDIR" and part.text:find("/tmp/?}$")
    value = temp and "/tmp" or scope.any({ other, value }, 100)
  end
  if part.operator:find("=") and part.name and value ~= given then
    variables.assign(w, part.name, guessed(value))
  end
  return value
end

---`${name:offset}`, and in zsh the modifiers and operators that follow a colon.
---@param w shell.Walk
---@param part shell.Part
---@param value shell.Value?
---@return shell.Value?
local function after_colon(w, part, value)
  local shape = scope.shape(operand(w, part.inner))
  if w.zsh and shape:find("^[%a&]") then return values.rare("modifiers")(w, value, shape) end
  if w.zsh and shape:find("^:=") and part.name then
    variables.assign(w, part.name, nil)
  elseif not (w.zsh and shape:find("^[#/|*^]")) then
    arithmetic.evaluate(w, shape)
  end
  return is_array(value) and guessed(value) or nil
end

---What `#`, `##`, `%` or `%%` leaves of a text, for a pattern with at most a star at its outer end.
---@param text string
---@param operation string as in `##*/`
---@return string?
local function trimmed(text, operation)
  if operation:find("^%%") then
    local signs, pattern = operation:match("^(%%%%?)(.*)")
    local rest = trimmed(text:reverse(), ("#"):rep(#signs) .. pattern:reverse())
    return not pattern:find("#") and rest and rest:reverse() or nil
  end
  local longest, star, literal = operation:match("^#(#?)(%*?)([%w_./:@, -]+)$")
  if not literal then return nil end
  local quoted = literal:gsub("%p", "%%%0")
  return text:match(
    "^" .. (star == "" and "" or longest == "" and ".-" or ".*") .. quoted .. "(.*)"
  ) or text
end

---The forms that begin with no operator of the above: `${#name}`, `${name%word}`, `${name@P}`.
---@param w shell.Walk
---@param part shell.Part
---@param value shell.Value?
---@return shell.Value?
local function other_form(w, part, value)
  local shape = scope.shape(operand(w, part.inner))
  local harmless = part.name and shape:find("^[#%%/^,]")
    or not part.name and (shape:find("^#[%w_]*$") or shape:find("^#[%w_]+%[[@*]%]$"))
  if not harmless then w:may_hide("it has the expansion " .. part.text) end
  if shape == "@P" then arithmetic.expand_again(w, scope.shape(value)) end
  if shape:find("^%[") then
    arithmetic.evaluate(w, shape:match("^%b[]") or shape)
    return guessed(w.variables[part.name or ""])
  end
  if part.inner[2] or not is_known(shape) then return nil end
  if type(value) == "string" and is_known(value) then return trimmed(value, shape) end
  local guess = trimmed("", shape) and guessed(value)
  if not guess then return nil end
  guess.commands = nil
  for i, glob in ipairs(guess.globs) do
    local rest = trimmed(glob, shape)
    guess.globs[i] = rest ~= glob and rest or "\0"
  end
  return guess
end

---@param w shell.Walk
---@param part shell.Part
---@param value shell.Value?
---@return shell.Value?
local function operate(w, part, value)
  local operator = part.operator
  if operator:find("[-=]") then return default(w, part, value) end
  if operator == ":" then return after_colon(w, part, value) end
  if operator == "" then return other_form(w, part, value) end
  local other = operand(w, part.inner)
  if operator:find("?", 1, true) then return value end
  return guessed(other)
end

---What zsh's flags and signs make of a value. Only `(@)` leaves it as it is.
---@param w shell.Walk
---@param part shell.Part
---@param value shell.Value?
---@return shell.Value?
local function flagged(w, part, value)
  if part.signs:find("~") then w:may_hide("it takes a value as a glob, which may run code") end
  if part.signs:find("[#+]") then return nil end
  for flag, argument in pairs(part.flags or {}) do
    if not flag:find("[@fFjsuoOinaqQULCzkv0MRBENwWct]") or argument:find("[$`]") then
      w:may_hide("it has the expansion " .. part.text)
    end
    if flag == "e" then arithmetic.expand_again(w, scope.shape(value)) end
    if flag == "s" and argument ~= "" and type(value) == "string" then
      value = value:gsub(argument:gsub("%p", "%%%0"), " ")
    end
  end
  local only = part.flags and next(part.flags)
  if only and (only ~= "@" or next(part.flags, only)) then return guessed(value) end
  return part.signs:find("%^") and is_array(value) and guessed(value) or value
end

---@param w shell.Walk
---@param part shell.Part
---@param value shell.Value? the parameter's own
---@return shell.Value?
return function(w, part, value)
  if part.nested then
    value = scope.value(values.single(w, part.nested))
    if part.index or part.nested[1].kind ~= "text" then value = guessed(value) end
  end
  if not (part.name or part.nested) and part.operator ~= "" then
    w:may_hide("it has the expansion " .. part.text)
  end
  if part.subscript then
    w:may_hide("it has an array subscript")
    arithmetic.follow(w, part.subscript)
    value = guessed(value)
  end
  if part.operator ~= "" or part.inner[1] then value = operate(w, part, value) end
  if part.signs then return flagged(w, part, value) end
  return value
end
