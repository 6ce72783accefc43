-- luahook trust

local console = require("tools.console")
local filesystem = require("base.filesystem")
local flags = require("runtime.flags")
local pathname = require("base.pathname")
local Plan = require("tools.settings.plan")
local project = require("runtime.project")
local project_file = require("tools.settings.project_file")
local state_home = require("base.state_home")
local tables = require("base.tables")
local trust = require("runtime.trust")

---@return string[]
local function trusted()
  local folders, problem = trust.read()
  return folders or error(problem, 0)
end

---@param given runtime.Options
---@return integer
local function run(given)
  local named = (given.operands or {})[1]
  if named and given.operands[2] then console.die("specify only one folder") end
  if given.list then
    for _, folder in ipairs(trusted()) do
      console.say("%s", console.harmless(folder))
    end
    return 0
  end
  local start = named and project.absolute(named, pathname.cwd()) or project_file.root()
  if not given.revoke and not filesystem.list(start) then
    console.die("there is no folder %s", start)
  end
  local folder, home = trust.subject(start), assert(state_home())
  assert(filesystem.mkdir(home, filesystem.PRIVATE_FOLDER))
  Plan.carry_out(home, function(plan)
    local folders = tables.set(trusted())
    folders[folder] = not given.revoke or nil
    plan:put(trust.FILE, trust.encode(tables.keys(folders)))
  end)
  console.say(
    "Your user-level hooks may %srun the code in %s.",
    given.revoke and "not " or "",
    console.harmless(folder)
  )
  return 0
end

---@type tools.Command
return {
  summary = "let your user-level hooks run a project's code",
  usage = [[
Usage: luahook trust [OPTION...] [FOLDER]

format, lint and test-gate run a project's own programs. When they come from your user settings,
they run only in projects that you trust. This command trusts the current repository, or the one
that contains FOLDER, including its worktrees.

  --revoke    stop trusting the project
  --list      show the trusted projects]],
  flags = { ["--revoke"] = flags.SWITCH, ["--list"] = flags.SWITCH },
  run = run,
}
