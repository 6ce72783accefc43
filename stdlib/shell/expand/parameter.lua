-- Parameter expansion: looks up a value, and puts it in the word.

local fields = require("shell.expand.fields")
local is_known = require("base.is_known")
local scope = require("shell.eval.scope")
local tables = require("base.tables")
local values = require("shell.eval.values")

local is_array = scope.is_array

---@param w shell.Walk
---@param part shell.Part
---@return shell.Value?
local function look_up(w, part)
  local name, index = part.name, part.index
  if name == "IFS" and not w.variables["!ifs"] then return " \t\n" end
  if name == "@" or name == "*" or name == "argv" and w.zsh then name = "@" end
  local value, position = w.variables[name], tonumber(index)
  if name:find("^%d") and name ~= "0" then
    value, position = w.variables["@"], tonumber(name)
  elseif name == "@" and not position or index and not position then
    return value
  elseif not w.zsh then
    position = (position or 0) + 1
  elseif w.variables["!split"] and is_array(value) or position and not is_array(value) then
    return scope.any({ value }) -- counted as in another shell, or a subscript of a string
  elseif not position then
    return value
  end
  if not is_array(value) then
    return (position == 1 or type(value) ~= "string") and value or value and "" or nil
  end
  if value.exact and (position < 0 or position > value.exact) then return scope.any({ value }) end
  return value[position < 0 and #value + 1 + position or position] or ""
end

---An array's elements as one value.
---@param w shell.Walk
---@param list shell.List
---@return string|shell.Guess
local function joined(w, list)
  if #list == 1 then return list[1] end
  w:spend(#list / 16)
  return w.variables["!ifs"] and "\0" or table.concat(tables.map(list, scope.shape), " ")
end

---An unknown value, marked with the variable that it comes from, unless it names others already.
---@param value shell.Value?
---@param name string?
---@return shell.Value?
local function with_origin(value, name)
  local shape = scope.shape(value)
  if not name or not name:find("^[%a_]") or is_array(value) or is_known(shape) then return value end
  local guess = type(value) == "table" and tables.copy(value) or { shape = shape }
  guess.variables = guess.variables or { name }
  return guess
end

---@param b shell.Builder
---@param part shell.Part
return function(b, part)
  local w, flags, signs = b.w, part.flags or {}, part.signs or ""
  local value = part.name and look_up(w, part)
  local plain = part.operator == "" and signs == ""
  if not plain or part.inner[1] or part.flags or part.nested or part.subscript then
    value = values.rare("operators")(w, part, value)
  end
  if not part.operator:find("+", 1, true) and not signs:find("[#+]") then
    value = with_origin(value, part.name)
  end
  local as_bash = not w.zsh or w.variables["!split"]
  local splits = signs:find("=") or flags.s or flags.f or flags.z
  local treatment = { splits = as_bash or splits, globs = as_bash or signs:find("~") }
  local several = part.name == "@" or part.index == "@" or flags["@"]
  if splits and not b.whole then part = { kind = part.kind, text = part.text } end -- even in quotes
  local list = (is_array(value) and value or { value or "\0", exact = 0 }) --[[@as shell.List]]
  if b.whole or part.quoted and not several then
    return fields.put(b, joined(w, list), part, treatment)
  end
  for i, element in ipairs(list) do
    if i > 1 then values.split(b) end
    fields.put(b, element, part, treatment)
    local uncounted = list.exact and (several or list == value) and scope.shape(element):find("\0")
    if uncounted and b.word then b.word.spreads = true end
  end
end
