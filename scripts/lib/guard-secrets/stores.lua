-- Whether a call's output is a secret store's answer.

local set = require("set")
local shell = require("shell")

local PRINT_ARGUMENTS = set({ "echo", "printf" })

---@param command shell.Command
---@param seen table<shell.Command, true>
---@return boolean # whether it is a store, or passes on what one prints
local function prints_secrets(command, seen)
  if seen[command] then return false end
  seen[command] = true
  if shell.has_trait(command, "prints-secrets") then return true end
  local sources = { table.unpack(command.stdin and command.stdin.commands or {}) }
  for _, word in ipairs(PRINT_ARGUMENTS[command.program] and command.words or {}) do
    table.move(word.commands or {}, 1, #(word.commands or {}), #sources + 1, sources)
  end
  for _, source in ipairs(sources) do
    if prints_secrets(source, seen) then return true end
  end
  return false
end

---@param commands shell.Command[]
---@return boolean
return function(commands)
  local seen = {}
  for _, command in ipairs(commands) do
    if command.output.to == "agent" and prints_secrets(command, seen) then return true end
  end
  return false
end
