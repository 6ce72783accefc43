-- Rules: code that cannot be read.

local matches_any = require("guard-shell.matches_any")

local DOWNLOADERS = "curl|wget|fetch|http|https|xh|aria2c|nc|ncat|lwp-request"

---Whether any of these commands downloads, or passes on what one does.
---@param commands shell.Command[]?
---@param seen table?
---@return boolean
local function downloads(commands, seen)
  seen = seen or {}
  if not commands or seen[commands] then return false end
  seen[commands] = true
  for _, command in ipairs(commands) do
    if matches_any(DOWNLOADERS, command.program or "") then return true end
    if command.stdin and downloads(command.stdin.commands, seen) then return true end
    for _, word in ipairs(command.words) do
      if downloads(word.commands, seen) then return true end
    end
  end
  return false
end

---The commands whose output is run in the place of this one.
---@param command shell.Command
---@return shell.Command[]
local function sources(command)
  local code = command.inline and command.inline.code
    or not command.name and command.wrapper and command.wrapper.code
  return code and code.commands or not command.name and command.words[1].commands or {}
end

---Programs, and subcommands of any program, that print their own set-up for `eval`.
local TRUSTED = "ssh-agent|dircolors|direnv|lesspipe|dbus-launch|keychain|minikube"
local SET_UP = "init|shellenv|env|hook|activate|completion|completions|shell.*"

---@param command shell.Command
---@return boolean
local function is_set_up(command)
  local from = sources(command)
  for _, source in ipairs(from) do
    local says = matches_any(SET_UP, source.argv[2] or "")
    if not (says or matches_any(TRUSTED, source.program or "")) then return false end
  end
  return from[1] ~= nil
end

---@type guard.Family
return {
  rules = {
    {
      id = "code.download",
      level = "ask",
      when = function(call) return downloads(sources(call.command)) end,
      why = "it runs downloaded code that nobody has reviewed",
      instead = "Save it to a file, read it, and then run that.",
    },
    {
      id = "code.unknown-program",
      level = "ask",
      when = function(call)
        local command = call.command
        return not (
          command.name
          or command.remote
          or is_set_up(command)
          or downloads(sources(command))
        )
      end,
      why = "the program that it runs cannot be determined from the command",
      instead = "Write out the program's name so that it can be checked.",
    },
    {
      id = "code.fork-bomb",
      when = function(call)
        return call.command.recursive and call.command.stdin and not call.command.argv[2]
      end,
      why = "it is a fork bomb (a function that pipes into itself forever)",
    },
    -- guard-shell.lua reports these for the call as a whole.
    { id = "code.unparsed", level = "ask", why = "it cannot be parsed" },
    { id = "code.too-large", level = "ask", why = "it is too large to check in time" },
    { id = "code.powershell", level = "ask", why = "guard-shell cannot read PowerShell" },
  },
}
