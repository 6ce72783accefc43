-- Only CI publishes packages.

local final = require("final")
local rules = require("rules")
local shell = require("shell")
local tool = require("tool")

local MANAGERS = { npm = true, pnpm = true, yarn = true }

-- final.on sees the call after other scripts have rewritten it.
final.on("PreToolUse", function()
  for _, command in ipairs(tool.commands()) do
    local arguments = MANAGERS[command.program] and shell.arguments(command)
    -- A subcommand that luahook does not know is the first operand.
    local action = arguments and (arguments.subcommand[1] or arguments.operands[1])
    if action == "publish" and not os.getenv("CI") then
      rules.report("team.publish", { why = "Only CI publishes.", instead = "Push a version tag." })
    end
  end
end)
