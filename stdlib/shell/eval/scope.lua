-- What is known of the shell's state as the walk goes.
--
-- `variables` holds a value for each variable of which anything is known. Keys that no variable
-- can have hold the rest: "." the working directory and ":places" guesses at it, "@" the positional parameters, ":dirs"
-- pushd's stack, ":env" the exports, and "()name" a function. Two kinds of key are switches,
-- which stay on if they may have been set: "+name" for a name that is exported, and "!option"
-- for one of the shell's options, with "!ifs" for a change to IFS.
-- Each change goes on the `trail`, as a name and its old value, so that leaving a
-- subshell or a branch costs only as much as it changed.

local exports = require("shell.eval.exports")
local is_known = require("base.is_known")

local M = {}

local MAX_INHERITED = 200
local MAX_MERGED = 16 -- globs that a guess takes over from each earlier value

---A value that is not known, with what it may be and where it comes from, as on a shell.Word.
---@alias shell.Guess { shape: string, globs: string[]?, commands: shell.Command[]?, variables: string[]? }

---An array. `exact` counts the elements whose positions are certain, if not all are.
---@alias shell.List { [integer]: string|shell.Guess, exact: integer? }

---@alias shell.Value string|shell.Guess|shell.List

---@param w shell.Walk
---@param name string
---@param value any
function M.set(w, name, value)
  if name == "IFS" then M.set(w, "!ifs", true) end
  if w.job.has_attributes and name:find("^[%a_]") then value = nil end
  local trail, old, env = w.trail, w.variables[name], w.variables[":env"]
  if old == value then return end
  trail[#trail + 1] = name
  trail[#trail + 1] = old or false
  w.variables[name] = value
  if env and env.names[name] ~= nil then M.set(w, ":env", exports.with(env, name, value)) end
end

---@param w shell.Walk
---@param name string
function M.export(w, name)
  M.set(w, "+" .. name, true)
  M.set(w, ":env", exports.with(w.variables[":env"], name, w.variables[name]))
end

---Takes back all changes since the trail had this length.
---@param w shell.Walk
---@param mark integer
function M.undo(w, mark)
  local trail = w.trail
  for i = #trail - 1, mark + 1, -2 do
    w.variables[trail[i]] = trail[i + 1] or nil
    trail[i + 1], trail[i] = nil, nil
  end
end

---What differs since the mark, each with the value it had then, or false.
---@param w shell.Walk
---@param mark integer
---@return table<string, any>
function M.changes(w, mark)
  local trail, before = w.trail, {}
  w:spend((#trail - mark) / 16)
  for i = #trail - 1, mark + 1, -2 do
    before[trail[i]] = trail[i + 1]
  end
  for name, old in pairs(before) do
    if w.variables[name] == (old or nil) then before[name] = nil end
  end
  return before
end

---@param text string
---@return string # a glob that stands for just that
function M.escape(text) return (text:gsub("[*?[\\{]", "\\%0")) end

---A guess that is any one of these values.
---@param choices shell.Value[]
---@param most integer? how many globs to take from each, where there may be other values besides
---@return shell.Guess?
function M.any(choices, most)
  local globs, seen, commands = {}, {}, nil
  for _, value in ipairs(choices) do
    if type(value) == "string" then
      value = { globs = { M.escape(value) } }
    elseif not value.shape then
      value = M.any(value --[[@as shell.List]], most) or {}
    end
    commands = #choices == 1 and not most and value.commands or nil
    for i, glob in ipairs(value.globs or {}) do
      if most and i > most then break end
      if not seen[glob] and glob:find("[^%d\0]") then globs[#globs + 1] = glob end
      seen[glob] = true
    end
  end
  if globs[1] or commands then return { shape = "\0", globs = globs, commands = commands } end
end

---Each name may hold what it does, or the value given for it: so it is not known.
---@param w shell.Walk
---@param names table<string, any>
function M.unset(w, names)
  for name, other in pairs(names) do
    if name:find("^[%a_]") and name ~= "PWD" and name ~= "OLDPWD" then
      local choices = { w.variables[name] }
      choices[#choices + 1] = other ~= true and other or nil
      M.set(w, name, M.any(choices, MAX_MERGED))
    elseif name:find("^!") then
      M.set(w, name, true)
    elseif name:find("^%+") then
      M.export(w, name:sub(2))
    elseif name ~= ":env" then
      M.set(w, name, nil)
    end
  end
end

---The changes since the mark may or may not have happened: they become unknown.
---@param w shell.Walk
---@param mark integer
function M.blur(w, mark) M.unset(w, M.changes(w, mark)) end

---@param value any
---@return boolean # whether anything is sure of it
function M.telling(value) return value and not (type(value) == "table" and value.shape == "\0") end

---After code that cannot be seen, any variable may have any value. Such code is taken to
---leave the working directory, HOME and IFS alone, or no path after `source` could be determined.
---@param w shell.Walk
function M.forget(w)
  local names = {}
  for name, value in pairs(w.variables) do
    w:spend(1 / 4)
    local kept = name == "HOME" or name == "PWD" or name == "IFS"
    if name:find("^[%a_@]") and not kept and M.telling(value) then names[name] = true end
  end
  M.unset(w, names)
end

---@param w shell.Walk
---@param own table<string, string>? the shapes of a command's own assignments
---@return shell.Exports?
local function exports_with(w, own)
  local env = w.variables[":env"]
  for name, shape in pairs(own or {}) do
    env = exports.with(env, name, shape)
  end
  return env
end

---What the text puts in a command's environment. Commands share it.
---@param w shell.Walk
---@param own table<string, string>?
---@return table<string, string|false>
function M.environment(w, own) return (exports_with(w, own) or { names = {} }).names end

---The variables that a new shell starts with. Of very many exports, the values are not followed.
---@param w shell.Walk
---@param own table<string, string>?
---@return table<string, any>
function M.inherited(w, own)
  local old, env = w.variables, exports_with(w, own)
  local fresh =
    { [":env"] = env, ["."] = old["."], PWD = old["."], HOME = old.HOME, TMPDIR = old.TMPDIR }
  for name in pairs(env and env.count <= MAX_INHERITED and env.names or own or {}) do
    w:spend(1 / 16)
    local value = own and own[name] or old[name]
    local passed = name ~= "IFS" and value ~= "\0" and (type(value) ~= "table" or value.shape)
    fresh[name] = passed and value or nil
  end
  return fresh
end

---@param w shell.Walk
---@param place string? the shape of the new working directory
---@param globs string[]? what it may be, if it is not known
function M.move(w, place, globs)
  M.set(w, ":places", globs)
  if place == "\0" then place = nil end
  M.set(w, "OLDPWD", w.variables["."])
  M.set(w, ".", place)
  M.set(w, "PWD", place)
end

---A word as a variable holds it. Of a glob, that is one of its matches.
---@param word shell.Word
---@return string|shell.Guess
function M.value(word)
  local shape = word.shape or word.text
  if word.glob then shape = shape:gsub("[*?[(][^/]*", "\0") end
  if is_known(shape) or not (word.globs or word.commands or word.variables) then return shape end
  return { shape = shape, globs = word.globs, commands = word.commands, variables = word.variables }
end

---@param value shell.Value?
---@return boolean
function M.is_array(value) return type(value) == "table" and not value.shape end

---@param value shell.Value?
---@return string # of an array, nothing is told
function M.shape(value) return type(value) == "string" and value or value and value.shape or "\0" end

---Words as the elements of an array.
---@param words shell.Word[]
---@param first integer
---@return shell.List
function M.list(words, first)
  local list = {}
  for i = first, #words do
    local word = words[i]
    list[#list + 1] = M.value(word)
    if not list.exact and (word.glob or word.spreads) then
      list.exact = (word.glob or (word.shape or ""):find("^\0")) and #list - 1 or #list
    end
  end
  return list
end

return M ---@lazy
