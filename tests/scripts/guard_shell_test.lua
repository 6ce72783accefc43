-- The commands here are strings for the parser. None is ever run.

local fs = require("fs")
local json = require("json")
local t = require("testing")

local WORLD = { env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/home/dev/project" } }
local guard = t.hook("guard-shell")

local function with(options) return t.hook("-e", "use('guard-shell', " .. options .. ")") end

---The ids of all rules, from the error for an unknown one.
local function rule_ids()
  local message, ids = with("{ rules = { x = 'off' } }")(t.bash("ls")).failure, {}
  for id in message:match("valid: (.-)%)"):gmatch("[^, ]+") do
    ids[#ids + 1] = id
  end
  assert(#ids >= 57, "too few rules are named: " .. message)
  return ids
end

---The groups of commands.txt. Every line is a heading, a command, a comment or blank.
local function read_groups()
  local groups = {}
  for line in assert(fs.lines("tests/scripts/commands.txt")) do
    if line:find("^=") then
      local id, verdict, tool = line:match("^= (%S+) ?(%S*) ?(%S*)$")
      assert(verdict == "deny" or verdict == "ask" or line == "= none", "a bad heading: " .. line)
      groups[#groups + 1] = { id = id, verdict = verdict, tool = tool ~= "" and tool or "Bash" }
    elseif line:find("^[^#]") then
      local group = assert(groups[#groups], "a command before any heading: " .. line)
      group[#group + 1] = t.tool(group.tool, { command = (line:gsub("¶", "\n")) })
    end
  end
  return groups
end

local GROUPS = read_groups()

t.case("the shared verdicts", function()
  local count = 0
  for line in assert(fs.lines("tests/verdicts.jsonl")) do
    local row = json.decode(line)
    local result = guard(t.bash(row.command), WORLD)
    t.contains(table.concat(row.expect, " "), result.failure or result.verdict, row.command)
    count = count + 1
  end
  assert(count >= 103, "only " .. count .. " verdicts were read")
end)

for _, group in ipairs(GROUPS) do
  t.case(group.id, function()
    local expect = ({ deny = t.denies, ask = t.asks })[group.verdict] or t.silent
    assert(#group > 0, "a heading with no command")
    for _, event in ipairs(group) do
      expect(guard(event, WORLD), "[" .. group.id .. "]")
    end
  end)
end

t.case("commands.txt is read to its end", function()
  local count = 0
  for _, group in ipairs(GROUPS) do
    count = count + #group
  end
  assert(count >= 265, "only " .. count .. " commands were read")
end)

---The rules that no command alone can meet: each has a call, and what else it takes.
local BEYOND_COMMANDS = {
  ["databases.tool"] = { t.tool("mcp__db__query", { sql = "drop table t" }) },
  ["git.discard-worktree"] = {
    t.tool("ExitWorktree", { action = "remove", discard_changes = true }),
  },
  ["files.delete-repository"] = { t.bash("rm -rf a"), files = { ["a/.git/HEAD"] = "" } },
  ["files.scaffold"] = { t.bash("npm create vite a -- --overwrite"), files = { ["a/b.js"] = "" } },
  ["git.worktree-secrets"] = {
    t.bash("git worktree remove a"),
    files = {
      [".git/HEAD"] = "",
      [".git/info/exclude"] = "*.p12",
      [".git/worktrees/a/gitdir"] = "/home/dev/project/a/.git",
      ["a/tls.p12"] = "binary",
    },
  },
  ["code.too-large"] = { t.bash(("true;"):rep(100)), late = true },
  ["files.too-many"] = { t.bash("rm f{1..200}"), late = true },
}

t.case("the rules that take more than a command", function()
  for id, case in pairs(BEYOND_COMMANDS) do
    local world = { env = WORLD.env, files = case.files }
    local wait = case.late and "repeat until require('tool').late() " or ""
    local function hook(level)
      local script = ("%suse('guard-shell', { rules = { [%q] = %q } })"):format(wait, id, level)
      return t.hook("--timeout=2", "-e", script)(case[1], world)
    end
    t.asks(hook("ask"), "[" .. id .. "]")
    t.silent(hook("off"))
  end
end)

t.case("every rule has a command whose verdict changes without it", function()
  local needed = setmetatable({}, { __index = BEYOND_COMMANDS })
  for _, group in ipairs(GROUPS) do
    local without = with(("{ rules = { [%q] = 'off' } }"):format(group.id))
    for _, event in ipairs(group) do
      if group.id == "none" or needed[group.id] then break end
      local result = without(event, WORLD)
      t.equal(result.failure, nil)
      needed[group.id] = result.verdict ~= group.verdict
    end
  end
  local lacking = {}
  for _, id in ipairs(rule_ids()) do
    if not needed[id] then lacking[#lacking + 1] = id end
  end
  t.equal(lacking, {}, "add a command to commands.txt for each of these")
end)

t.case("every tool that runs commands", function()
  t.denies(guard(t.tool("Monitor", { command = "git reset --hard" })))
  t.denies(guard(t.bash("git reset --hard", { hook_event_name = "PreSkillShellCommand" })))
  t.asks(guard(t.tool("PowerShell", { command = "dir" })), "PowerShell")
  t.silent(guard(t.tool("Monitor", { ws = { url = "ws://localhost" } })))
  t.silent(guard(t.tool("mcp__a__b", { command = "git reset --hard" })))
end)

t.case("the same verdict from any folder", function()
  t.denies(guard(t.bash("git reset --hard", { cwd = "src" }), WORLD))
  t.denies(guard(t.bash("rm -rf ..", { cwd = "src" }), WORLD))
  t.silent(guard(t.bash("rm -rf ../build", { cwd = "src" }), WORLD))
end)

t.case("a home or a project in the temp folder", function()
  local world = { env = { HOME = "/tmp/x/home", CLAUDE_PROJECT_DIR = "/tmp/x/project" } }
  for _, target in ipairs({ "~/notes", "..", "/tmp/x*" }) do
    t.denies(guard(t.bash("rm -rf " .. target), world))
  end
  t.silent(guard(t.bash("rm -rf build /tmp/y"), world))
  t.denies(
    guard(
      t.bash("rm -rf notes"),
      { env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/home/dev" } }
    )
  )
end)

t.case("copying over a key asks, and copying beside it does not", function()
  local world = { env = WORLD.env, files = { ["/home/dev/.ssh/id"] = "key" } }
  t.asks(guard(t.bash("cp new ~/.ssh/id"), world), "files.change-system")
  t.asks(guard(t.bash("mv new ~/.ssh/id"), world), "files.change-system")
  t.silent(guard(t.bash("cp ~/.ssh/id ~/.ssh/id.old; mv new ~/.ssh"), world))
end)

t.case("a call with a missing or mistyped field fails closed", function()
  for _, name in ipairs({ "guard-shell", "protect-files", "guard-secrets" }) do
    for _, event in ipairs({
      t.tool("Bash", {}),
      t.tool("Bash", { command = { "ls" } }),
      t.tool("Bash", "ls"),
      t.tool(1, {}),
    }) do
      local result = t.hook(name)(event)
      t.fails(result, "must be a")
      t.equal(result.verdict, "deny")
    end
  end
end)

t.case("options set a rule's level", function()
  local push = t.bash("git push -f")
  t.asks(with("{ rules = { ['git.force-push'] = 'ask' } }")(push))
  t.silent(with("{ rules = { ['git.force-push'] = 'off' } }")(push))
  local warned = with("{ rules = { ['git.force-push'] = 'warn' } }")(push)
  t.silent(warned)
  t.contains(warned.message, "[git.force-push]")
  t.denies(with("{ rules = { ['code.unparsed'] = 'deny' } }")(t.bash("echo 'a")))
end)

t.case("a wildcard sets many rules, and the key that says most decides", function()
  local relaxed =
    with("{ rules = { ['git.*'] = 'off', ['git.stash-*'] = 'warn', ['git.clean'] = 'ask' } }")
  t.silent(relaxed(t.bash("git reset --hard")))
  t.contains(relaxed(t.bash("git stash clear")).message, "noticed")
  t.asks(relaxed(t.bash("git clean -f")))
  t.denies(relaxed(t.bash("rm -rf /")))
  t.fails(with("{ rules = { ['git.clen'] = 'off' } }")(t.bash("ls")), "(valid: git.clean, ")
  t.fails(with("{ rules = { ['gti.*'] = 'off' } }")(t.bash("ls")), "unknown rule 'gti.*'")
  t.asks(with("{ rules = { ['code.unparsed'] = 'ask' } }")(t.bash("echo 'a")))
end)

t.case("a disposable folder is as a temp folder, and exempts nothing vital", function()
  local world = { env = WORLD.env, files = { ["clones/a/.git/HEAD"] = "" } }
  local relaxed = with("{ disposable = { '~/scratch', 'clones' } }")
  for _, command in ipairs({ "rm -rf ~/scratch", "git -C ~/scratch/a clean -f", "rm -rf clones/a" }) do
    t.silent(relaxed(t.bash(command), world))
    assert(guard(t.bash(command), world).verdict ~= "none", command)
  end
  t.denies(relaxed(t.bash("rm -rf ~/scratch-old"), world))
  for _, command in ipairs({ "rm -rf ~", "rm -rf .git", "git reset --hard" }) do
    t.denies(with("{ disposable = { '~', '.' } }")(t.bash(command), world))
  end
  t.fails(with("{ disposable = { '*/tmp' } }")(t.bash("ls")), "folders, not globs")
end)

t.case("the user is told which option would change a denial, and the model is not", function()
  local result = guard(t.bash("git clean -f"))
  t.contains(result.message, 'rules = { ["git.clean"] = "ask" }')
  t.equal(result.reason:find("rules", 1, true), nil)
end)

t.case("options add a team's rules", function()
  local team = with(
    "{ add = { { id = 'team.publish', match = 'npm publish !--tag', why = 'CI publishes' } } }"
  )
  t.denies(team(t.bash("cd a && sudo npm --registry x publish")), "CI publishes. [team.publish]")
  t.silent(team(t.bash("npm publish --tag=next; echo npm publish; npm run publish")))
end)

t.case(
  "a team's rule matches any spelling of its program, and either reading of its options",
  function()
    local function team(match)
      return with(("{ add = { { id = 'x', match = %q, why = 'no' } } }"):format(match))
    end
    t.denies(team("Rscript deploy.R")(t.bash("Rscript deploy.R")))
    t.denies(team("Rscript deploy.R")(t.bash("Rscript --vanilla ./deploy.R")))
    t.denies(team("python deploy.py")(t.bash("python3.12 deploy.py")))
    t.denies(team("python3 deploy.py")(t.bash("python3 deploy.py")))
    t.denies(team("git tag --delete")(t.bash("git -C a tag -d v1")))
    t.denies(team("psql ... prod*")(t.bash("psql -h prod-db")))
    t.silent(team("Rscript deploy.R")(t.bash("Rscript test.R")))
  end
)

t.case("a wrong option is named, with the valid ones", function()
  t.fails(with("{ rule = {} }")(t.bash("ls")), "'rule' (valid: add, disposable, rules)")
  t.fails(with("{ rules = { ['git.force'] = 'ask' } }")(t.bash("ls")), "git.force-push")
  t.fails(
    with("{ rules = { ['git.clean'] = 'allow' } }")(t.bash("ls")),
    "'allow' (valid: ask, deny, off, warn)"
  )
  t.fails(with("{ add = { { id = 'x' } } }")(t.bash("ls")), "add[1] needs")
  for name, event in pairs({
    ["protect-files"] = t.bash("ls"),
    ["guard-secrets"] = t.bash("ls"),
    format = t.event("PostToolUse", { tool_name = "Write" }),
    notify = t.event("Notification"),
    ["git-context"] = t.event("SessionStart"),
    ["test-gate"] = t.event("SessionStart"),
  }) do
    t.fails(
      t.hook("-e", ("use('%s', { colour = 1 })"):format(name))(event),
      "unknown option 'colour'"
    )
  end
end)

t.case("the docs list every rule", function()
  local docs = assert(fs.read("docs/ready-made/guard-shell.md"))
  for _, id in ipairs(rule_ids()) do
    t.contains(docs:find("`" .. id .. "`", 1, true) and id, id)
  end
end)
