-- Whether a call may print the variables that it loads from a file.

local shell = require("shell")

local M = {}

local SOURCES = { source = true, ["."] = true }
local ENVIRONMENT = { "environ%f[%W]", "process%.env", "getenv", "ENV[[{]", "%$_ENV" }
local PRINTS = { "print", "console%.", "puts", "echo" }
local ORDINARY = { HOME = true, PWD = true, PATH = true, USER = true, PIPESTATUS = true }

---@param text string
---@param patterns string[]
---@return integer? # where one of them is
local function find_any(text, patterns)
  for _, pattern in ipairs(patterns) do
    local at = text:find(pattern)
    if at then return at end
  end
end

---`${NAME:+set}` and `${#NAME}` give no value away.
---@param word shell.Word
---@return boolean
local function has_value(word)
  for _, name in ipairs(word.variables or {}) do
    if not ORDINARY[name] then return true end
  end
  return false
end

---@param command shell.Command
---@return string # its arguments, and the text on its stdin
local function text_of(command)
  local body = (command.stdin or {}).body
  return table.concat(command.argv, " ", 2) .. " " .. (body and body.text or "")
end

---@param command shell.Command
---@return boolean # whether it prints variables, and does not just use them
local function prints(command)
  local program, first = command.program, command.argv[2]
  if program == "printenv" or shell.has_trait(command, "prints-environment") then return true end
  if program == "set" then return (first or ""):find("^%-%a*[xv]") ~= nil end
  if program == "declare" or program == "typeset" or program == "export" then
    return first == "-p"
  end
  if program == "echo" or program == "printf" then
    for _, word in ipairs(command.words) do
      if has_value(word) then return true end
    end
  elseif program == "cat" then
    local body = (command.stdin or {}).body
    return body ~= nil and has_value(body)
  end
  for statement in (command.inline and text_of(command) or ""):gmatch("[^\n;]+") do
    local at = statement:find("%f[%S]%-p ") or find_any(statement, PRINTS)
    local shown = at and statement:sub(at):gsub("%f[%w]bool%b()", ""):gsub("!![%w_.]+", "")
    if shown and find_any(shown, ENVIRONMENT) then return true end
  end
  return false
end

---@param command shell.Command?
---@param outer shell.Command
---@return boolean # whether it is that command, or is run by it
local function is_within(command, outer)
  return command ~= nil and (command == outer or is_within(command.wrapper, outer))
end

---What a shell loads, any of its commands may print. A program keeps it to itself and its children.
---@param use shell.Use
---@param commands shell.Command[] all of the call
---@return boolean
function M.may_be_shown(use, commands)
  local program = use.action == "load" and not SOURCES[use.command.name] and use.command
  for _, command in ipairs(commands) do
    local shows = program and is_within(command, program) and prints(command)
      or not program and (prints(command) or find_any(text_of(command), ENVIRONMENT))
    if shows and not (command.via and command.via.script) then return true end
  end
  return false
end

return M
