-- What protect-files says about the programs that print a password from the system's keychain.

local shell = require("shell")

---@param command shell.Command
local function judge(command)
  local prints = shell.has_trait(command, "prints-secrets")
  local finds = (shell.arguments(command).operands[1] or ""):find("^find%-.*password$")
  if not (prints or finds or command.argv[2] == "dump-keychain") then return end
  if prints and (command.output.onward or command.output).to ~= "variable" then
    deny(
      "protect-files refused to read the keychain: it holds secrets. The user can supply a value that is needed."
    )
  end
  ask("protect-files asks about reading the keychain: it holds secrets.")
end

return { judge = judge }
