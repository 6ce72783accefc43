-- What protect-files says about the programs that print a password from the system's keychain.

local shell = require("shell")

---The subcommands of `security` and `secret-tool` that reach passwords, each with the letters of
---the options that print them; "" if it always does.
local PRINTING = {
  ["find-generic-password"] = "wg",
  ["find-internet-password"] = "wg",
  ["dump-keychain"] = "dr",
  export = "",
  lookup = "",
  search = "",
}

---@param command shell.Command
local function judge(command)
  local arguments = shell.arguments(command)
  local letters = PRINTING[arguments.operands[1]]
  if not letters then return end
  local prints = letters == ""
  for letter in letters:gmatch(".") do
    prints = prints or arguments.flags["-" .. letter] ~= nil
  end
  if prints and (command.output.onward or command.output).to ~= "variable" then
    deny(
      "protect-files refused to read the keychain: it holds secrets. The user can supply a value that is needed."
    )
  end
  ask("protect-files asks about reading the keychain: it holds secrets.")
end

return { judge = judge }
