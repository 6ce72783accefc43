-- no-push-to-main.sh in Lua. It sees `git -C . push origin main`, lets a commit message mention
-- a push, and refuses the call if it breaks.

local shell = require("shell")
local tool = require("tool")

on("PreToolUse", function()
  local commands, _, unparsed = tool.commands()
  if unparsed then ask("This command cannot be checked: " .. unparsed) end
  for _, command in ipairs(commands) do
    local operands = shell.options(command.argv, "-C= -c=").operands
    local branch = (operands[3] or ""):match("[^+:]*$") -- also HEAD:main and +main
    if command.name == "git" and operands[1] == "push" and branch == "main" then
      deny("Push a branch and open a pull request.")
    end
  end
end)
