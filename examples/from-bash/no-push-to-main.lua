-- no-push-to-main.sh in Lua. It sees `git -C . push origin main`, lets a commit message mention
-- a push, and refuses the call if it breaks.

local shell = require("shell")
local tool = require("tool")

on("PreToolUse", function()
  for _, command in ipairs(tool.commands()) do
    local operands = shell.options(command.argv, "-C= -c=").operands
    if command.name == "git" and operands[1] == "push" and operands[3] == "main" then
      deny("Push a branch and open a pull request.")
    end
  end
end)
