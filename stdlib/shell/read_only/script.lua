-- Whether all of a shell text is read-only. Whatever is not known to be harmless ends the proof.

local AllowedPaths = require("shell.read_only.allowed_paths")
local check_program = require("shell.read_only.command")
local check_syntax = require("shell.read_only.syntax")
local tables = require("base.tables")

local need = AllowedPaths.need

---@class shell.Proof
---@field commands shell.Command[]
---@field current shell.Command the one that is being checked
---@field allowed shell.AllowedPaths
---@field trusted string[][] the team's own commands; a last word `*` is any operands
---@field wrappers table<shell.Command, true> those whose inner command is listed

---What a command's environment may be given, and the values.
-- stylua: ignore
local SETTINGS = {
  LANG = "^[%w_.-]*$", LC_ALL = "^[%w_.-]*$", LC_COLLATE = "^[%w_.-]*$", LC_CTYPE = "^[%w_.-]*$",
  TZ = "^%a[%w_/+-]*$", NO_COLOR = "^%w*$", COLUMNS = "^%d+$", CI = "^%w*$",
  PAGER = "^cat$", GIT_PAGER = "^cat$", GH_PAGER = "^cat$",
}

local SINKS = tables.set({ "/dev/null", "/dev/stdout", "/dev/stderr" })

---A file is opened as stdin alone, or `1<file >/dev/stdout` would write to it.
---@param redirect shell.Redirect
---@param place string
---@param proof shell.Proof
local function check_redirect(redirect, place, proof)
  local copies = redirect.duplicates -- with its stdin gone, a filter may search the folder instead
  need(not copies or redirect.fd ~= 0 and copies:find("^[12-]$"), "it uses another descriptor")
  local file = redirect.file
  if not file then return end
  if redirect.writes then
    return need(file.known and SINKS[file.text], "it writes %s", file.text)
  end
  need(redirect.fd == 0, "it uses another descriptor")
  need(file.known and not file.glob, "%s is not known", file.text)
  proof.allowed:path(file.text, place)
end

---@param command shell.Command
---@param proof shell.Proof
local function check_surroundings(command, proof)
  need(command.cwd, "its folder is not known")
  proof.allowed:path(".", command.place)
  for name, value in pairs(command.env) do
    need(value and SETTINGS[name] and value:find(SETTINGS[name]), "it sets %s", name)
  end
  for _, redirect in ipairs(command.redirects) do
    check_redirect(redirect, command.place, proof)
  end
end

---Whether a command is this one of the team's.
---@param command shell.Command
---@param argv string[]
---@param proof shell.Proof
---@return boolean
local function is_trusted(command, argv, proof)
  local fixed = argv[#argv] == "*" and #argv - 1 or #argv
  for i, word in ipairs(command.words) do
    local free = i > fixed and fixed < #argv and word.text:find("^[%w_./][%w_./:-]*$")
    if not word.known or word.glob or not free and (i > fixed or word.text ~= argv[i]) then
      return false
    end
  end
  if #command.words < fixed then return false end
  for i = fixed + 1, #command.argv do
    proof.allowed:path(command.argv[i], command.place)
  end
  proof.allowed:repository(command.place)
  return true
end

---Raises as shell.AllowedPaths does.
---@param text string
---@param commands shell.Command[] those of the text
---@param allowed shell.AllowedPaths
---@param trusted string[][]
return function(text, commands, allowed, trusted)
  need(not text:find("[\0-\8\11-\31]"), "it contains a control character")
  check_syntax(text)
  need(commands[1], "it runs no command")
  local proof = { commands = commands, allowed = allowed, trusted = trusted, wrappers = {} }
  for _, command in ipairs(commands) do
    if command.wrapper then proof.wrappers[command.wrapper] = true end
  end
  local vouched = {} -- the team's commands, and all that they run
  for _, command in ipairs(commands) do
    proof.current, vouched[command] = command, vouched[command.wrapper]
    if not vouched[command] then
      need(command.name and not command.remote, "%s is not known", command.argv[1])
      check_surroundings(command, proof)
      for _, argv in ipairs(trusted) do
        vouched[command] = vouched[command] or is_trusted(command, argv, proof)
      end
      if not vouched[command] then check_program(command, proof) end
    end
  end
end
