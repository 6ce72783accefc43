-- The builtins that set the shell's variables, or run code in it.

local arguments = require("shell.programs.arguments")
local code = require("shell.eval.code")
local getopt = require("shell.programs.options").parse
local lookup = require("shell.programs.lookup")
local scope = require("shell.eval.scope")
local values = require("shell.eval.values")
local variables = require("shell.eval.variables")

---@type table<string, fun(w: shell.Walk, command: shell.Command, env: table<string, string>?)>
local BUILTINS = {}

---A builtin's options end at its first operand.
---@param command shell.Command
---@return shell.Options
local function options_of(command)
  return getopt(command.argv, (lookup.record(command.name) or {}).options or "", 2, 1)
end

---A builtin has set the variable that this word names, to a value that is not known.
---@param w shell.Walk
---@param word shell.Word?
---@param name string? if only a part of the word is the name
---@param guess shell.Guess?
local function clobber(w, word, name, guess)
  if not word then return end
  name = name or word.text
  if not name:find("^[%w_]+$") and not name:find("^[%w_]+=") then
    values.rare("arithmetic").expand_again(w, word.shape or name)
    w:may_hide("it sets a variable whose name is not plain")
  end
  if word.shape and not word.shape:find("^[%w_]+[[=]") then return scope.forget(w) end
  variables.assign(w, name:match("^[%w_]*"), guess)
end

---After -v, or after a word that may be -v, a variable's name can have a subscript that runs code.
function BUILTINS.test(w, command)
  local words = command.words
  for i = 2, #words do
    local text = words[i].shape or words[i].text
    local is_name = words[i - 1].text == "-v" and not text:find("^[%w_]*$")
    local may_follow = not words[i - 1].known or text:find("^\0.*%-v")
    if is_name or may_follow and text:find("[%w_]%[") then
      values.rare("arithmetic").evaluate(w, text)
    end
  end
end
BUILTINS["["] = BUILTINS.test

local NUMERIC = { integer = true, float = true }

function BUILTINS.declare(w, command)
  local options = options_of(command)
  local flags = options.flags
  local transforms = flags["-n"] and command.name ~= "export"
    or flags["-i"]
    or flags["-l"]
    or flags["-u"]
    or w.zsh and (flags["-T"] or flags["-E"] or flags["-F"] or NUMERIC[command.name])
  for _, at in ipairs(options.at) do
    local word = command.words[at]
    local assigns = word.assigns
    if flags["-a"] or flags["-A"] or scope.is_array(w.variables[word.text:match("^[%w_]*")]) then
      w:may_hide("it declares an array, whose text is expanded once more")
    end
    if assigns then
      variables.assign(w, assigns.name, not transforms and not flags["-A"] and assigns.value or nil)
    elseif
      command.name ~= "export" and command.name ~= "readonly" or not word.text:find("^[%w_]+$")
    then
      clobber(w, word)
    end
    local name = (command.name == "export" or flags["-x"]) and word.text:match("^[%a_][%w_]*")
    if name then scope.export(w, name) end
  end
  if not transforms then return end
  w:may_hide("it gives a variable an attribute that changes the values assigned to it")
  w.job.has_attributes = true
  if flags["-n"] then scope.forget(w) end
end

for _, name in ipairs({ "typeset", "export", "readonly", "local", "integer", "float" }) do
  BUILTINS[name] = BUILTINS.declare
end

---Builtins that set what their operands name, what an option names, and one more variable.
---Those with `lines` take the value from their stdin.
local SETTERS = {
  read = { operands = true, option = "-a", also = "REPLY", lines = true },
  mapfile = { operands = true, also = "MAPFILE", lines = true },
  readarray = { operands = true, also = "MAPFILE", lines = true },
  getopts = { operands = true, also = "OPTARG" },
  unset = { operands = true },
  printf = { option = "-v" },
  print = { option = "-v" },
  wait = { option = "-p" },
}

for name, setter in pairs(SETTERS) do
  BUILTINS[name] = function(w, command)
    local options = options_of(command)
    local first = command.words[2]
    if first and not first.known then BUILTINS.test(w, command) end
    local item = (options.at[2] or options.flags["-a"] or options.flags["-A"]) and "[^%s,:]+" or nil
    local guess = setter.lines and values.rare("listings").of_stdin(w, command.stdin, item) or nil
    for _, at in ipairs(setter.operands and options.at or {}) do
      clobber(w, command.words[at], nil, guess)
      if name == "unset" then scope.set(w, "()" .. command.argv[at], nil) end
    end
    for _, given in ipairs(options.given) do
      if given.name == setter.option then
        clobber(w, command.words[given.at], given.value, guess)
      end
    end
    if setter.also then scope.set(w, setter.also, guess) end
  end
end

function BUILTINS.let(w, command)
  for i = 2, #command.words do
    values.rare("arithmetic").evaluate(w, command.words[i].shape or command.argv[i])
  end
end

function BUILTINS.shift(w)
  local rest = scope.any(w.variables["@"] or {})
  scope.set(w, "@", rest and { rest, exact = 0 })
end

---The options that change what a word means, by all their names, and their switches in a scope.
local OPTIONS = {
  dotglob = "!dotglob",
  globdots = "!dotglob",
  globstar = "!globstar",
  extendedglob = "!extended",
  allexport = "!allexport",
  shwordsplit = "!split",
  globsubst = "!split",
  ksharrays = "!split",
}

---@param w shell.Walk
---@param name string
---@param on boolean
local function switch(w, name, on)
  local key = OPTIONS[name:lower():gsub("_", "")]
  if key then scope.set(w, key, on or nil) end
end

function BUILTINS.shopt(w, command)
  local on = command.name == "setopt" or options_of(command).flags["-s"] ~= nil
  for _, name in ipairs(command.argv) do
    if on or command.argv[2] == "-u" or command.name == "unsetopt" then switch(w, name, on) end
  end
end
BUILTINS.setopt, BUILTINS.unsetopt = BUILTINS.shopt, BUILTINS.shopt

function BUILTINS.emulate(w, command)
  local options = arguments.read(command)
  if (options.operands[1] or "zsh") ~= "zsh" then scope.set(w, "!split", true) end
  for _, given in ipairs(options.given) do
    if given.name == "-c" and given.value then code.run(w, command, command.words[given.at]) end
  end
end

function BUILTINS.set(w, command)
  local options = options_of(command)
  for _, given in ipairs(options.given) do
    switch(w, given.name == "-a" and "allexport" or given.value or "", true)
  end
  if command.argv[2] == "+a" then return switch(w, "allexport", false) end
  if not (options.at[1] or options.dashes or options.flags["-A"]) then return end
  local plain = options.dashes or not (options.operands[1] or ""):find("^[-+]")
  local list = plain and scope.list(command.words, options.at[1] or #command.words + 1) or nil
  local array = options.flags["-A"]
  if type(array) == "string" then return variables.assign(w, array, list) end
  scope.set(w, "@", list)
end

function BUILTINS.eval(w, command, env)
  local first = command.argv[2] == "--" and 3 or 2
  if not command.words[first] then return end
  for name, shape in pairs(env or {}) do
    scope.set(w, name, shape)
  end
  code.run(w, command, code.joined(command.words, first))
  scope.unset(w, env or {})
end

function BUILTINS.source(w, command)
  local text = command.words[2] and code.source(w, command.words[2])
  if text then code.run(w, command, text) end
  scope.forget(w)
end
BUILTINS["."] = BUILTINS.source

---A trap's code may run at any time from here on, so it is followed at the end, with the
---values that either stayed as they were or were set only since.
function BUILTINS.trap(w, command)
  local options = options_of(command)
  local action = options.at[2] and command.words[options.at[1]]
  if not action or action.text == "-" or options.flags["-p"] then return end
  local then_known = {}
  for name, value in pairs(w.variables) do
    w:spend(1 / 16)
    then_known[name] = value
  end
  local later = w:derive({ variables = {}, trail = {}, sink = {} })
  table.insert(w.job.later, function()
    for name, value in pairs(w.variables) do
      w:spend(1 / 16)
      if (then_known[name] or value) == value then later.variables[name] = value end
    end
    code.run(later, command, action)
  end)
end

return BUILTINS ---@lazy
