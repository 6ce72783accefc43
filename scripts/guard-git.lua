-- Keeps commits and pushes off protected branches, and holds new branches and commit messages to
-- the team's patterns.
--
--   use("guard-git", {
--     protected = { "main", "release/*" },
--     branches = [[^(feat|fix)/]],
--     messages = [[^(feat|fix|docs|chore)(\(.+\))?!?: .]],
--   })

local catalog = require("catalog")
local final = require("final")
local re = require("re")
local tool = require("tool")

local options = catalog.declare({
  about = "Protects branches from commits and pushes, and checks branch names and messages.",
  options = { protected = "list", branches = "string", messages = "string" },
  rules = function() return catalog.stops().rules_of("guard-git") end,
  guard = true,
  tools = { "Bash" },
}, ...)
for _, name in ipairs({ "branches", "messages" }) do
  if options[name] then
    local ok, problem = pcall(re.compile, options[name])
    if not ok then error(("the option %s: %s"):format(name, problem), 0) end
  end
end

final.on({ "PreToolUse", "PreSkillShellCommand" }, function()
  local effects, unparsed = tool.effects(), select(3, tool.commands())
  local commands = effects.commands
  if unparsed and event.tool_input.command:find("git", 1, true) then
    catalog
      .stops()
      .report("branch.unknown", { why = "guard-git cannot parse this command: " .. unparsed })
  end
  for _, command in ipairs(commands) do
    if
      not (command.name or command.via)
      and (command.argv[2] == "commit" or command.argv[2] == "push")
    then
      local why = ("guard-git cannot tell whether %s is Git."):format(command.argv[1])
      catalog.stops().report("branch.unknown", { why = why })
    end
  end
  for _, effect in ipairs(effects.hosted) do
    require("guard-git.hosted")(effect, options)
  end
  for _, command in ipairs(commands) do
    if command.program == "git" then return require("guard-git.judge")(effects, options) end
  end
end)
