-- What protect-files says about the programs that print a password from the system's keychain.

local shell = require("shell")
local stops = require("stops")

---@param command shell.Command
local function judge(command)
  local prints = shell.has_trait(command, "prints-secrets")
  local finds = (shell.arguments(command).operands[1] or ""):find("^find%-.*password$")
  if not (prints or finds or command.argv[2] == "dump-keychain") then return end
  local is_shown = prints and (command.output.onward or command.output).to ~= "variable"
  stops.report("protect.keychain", {
    why = stops.of_deed("protect-files", "read the keychain: it contains secrets."),
    instead = is_shown and "If you need a value, ask the user for it." or nil,
    unsure = not is_shown,
  })
end

return { judge = judge }
