-- luahook test. Each file runs in a child, in a sandbox like a script's, and reports its cases
-- as lines of JSON; so one that loops or crashes fails alone.

local adapters = require("agents.adapters")
local collect = require("tools.fork.collect")
local compile = require("runtime.sandbox.compile")
local console = require("tools.console")
local diagnose = require("runtime.diagnose")
local fakes = require("tools.testing.fakes")
local filesystem = require("base.filesystem")
local flags = require("runtime.flags")
local globals = require("runtime.sandbox.globals")
local host = require("host.answer")
local json = require("base.json")
local library = require("tools.testing.library")
local lua_files = require("tools.lua_files")
local modules = require("runtime.sandbox.modules")
local options = require("runtime.options")
local pathname = require("base.pathname")
local project = require("runtime.project")
local project_file = require("tools.settings.project_file")
local read_only = require("runtime.sandbox.read_only")
local run = require("runtime.run")
local suite = require("tools.testing.suite")
local tables = require("base.tables")

local PATTERN = "_test%.lua$"

---@alias tools.Outcome { name: string, problem: string?, skipped: string? }

---@param name string
---@param problem string?
---@return string
local function report_line(name, problem)
  local skipped = problem and suite.lack
  return json.encode({ name = name, problem = not skipped and problem or nil, skipped = skipped })
    .. "\n"
end

---A test belongs to the project that it lies in, wherever it is run from.
---@param folder string the test's
---@return string
local function project_of(folder)
  local root = project.around(folder)
  local is_marked = filesystem.stat(root .. "/.claude") or filesystem.stat(root .. "/.git")
  local is_named = os.getenv(adapters.default.environment.project --[[@as string]])
  return is_marked and not is_named and root or project_file.root()
end

---@param path string
---@param given runtime.Options
---@param scratch string
local function run_file(path, given, scratch)
  host.limit(given.timeout, 1024 * 1024 * 1024)
  fakes.enter(project_of(pathname.dirname(path)))
  fakes.set_environment({ XDG_STATE_HOME = scratch })
  run.begin(options.parse({ "--timeout=" .. given.timeout }))
  local script = { name = path, folder = path:match("^(.*)/"), modules = {} }
  local cases, testing = suite.cases, read_only.view(library)
  run.script, run.event.session_id = script, "luahook-test"
  local function import(name) return name == "testing" and testing or modules.require(script, name) end
  script.env = globals.new(script, { require = function() return import end })

  ---@return string? problem
  local function attempt(name, body)
    host.prepare(1, report_line(name, path .. host.HOLE), nil, nil, "@" .. path)
    local ok, problem = xpcall(body, diagnose.locate)
    return not ok and tostring(problem) or nil
  end

  local chunk, problem = compile.file(path, script.env)
  problem = problem
    or attempt("(loading)", chunk)
    or not cases[1] and path .. ": it defines no test cases"
    or nil
  if problem then return filesystem.write(1, report_line("(loading)", problem)) end
  for i, case in ipairs(cases) do
    suite.scratch, suite.lack = ("%s/%d"):format(scratch, i), nil
    fakes.set_environment({ XDG_STATE_HOME = suite.scratch })
    filesystem.write(1, report_line(case.name, attempt(case.name, case.body)))
  end
end

---@param path string
---@param given runtime.Options
---@return tools.Outcome[]
local function outcomes_of(path, given)
  local scratch <close> = fakes.scratch()
  local job =
    collect.wait(collect.spawn(given.timeout, function() run_file(path, given, scratch.path) end))
  local outcomes = {}
  for line in table.concat(job.chunks[1]):gmatch("[^\n]+") do
    outcomes[#outcomes + 1] = json.decode(line)
  end
  filesystem.write(2, table.concat(job.chunks[2]))
  if job.status ~= 0 and not (outcomes[#outcomes] or {}).problem then
    outcomes[#outcomes + 1] =
      { name = "(running)", problem = ("%s: it ended with status %d"):format(path, job.status) }
  end
  return outcomes
end

---@param operands string[]? default: the working directory, or the project if that has no test
---@return string[]
local function find_tests(operands)
  local paths = lua_files(operands or { "." }, PATTERN)
  if not paths[1] and not operands then paths = lua_files({ project_file.root() }, PATTERN) end
  if paths[1] then return paths end
  error("there is no *_test.lua in " .. table.concat(operands or { "this project" }, ", "), 0)
end

---@param number integer
---@param name string
---@param outcome tools.Outcome
local function show_tap(number, name, outcome)
  local state = outcome.problem and "not ok" or "ok"
  local directive = outcome.skipped and " # SKIP " .. console.harmless(outcome.skipped) or ""
  console.say("%s %d - %s%s", state, number, name:gsub("[\\#]", "\\%0"), directive)
  if outcome.problem then console.say("# %s", console.block(outcome.problem, "# ")) end
end

---@param name string
---@param outcome tools.Outcome
local function show(_, name, outcome)
  local label = outcome.problem and console.paint("red", "FAIL") or console.paint("yellow", "SKIP")
  local why = outcome.problem or outcome.skipped
  if why then console.say("%s %s\n  %s", label, name, console.block(why, "  ")) end
end

---@param given runtime.Options
---@return integer
local function run_all(given)
  given.timeout = given.limit or 60
  local paths, counts = find_tests(given.operands), { all = 0, passed = 0, failed = 0, skipped = 0 }
  local tell = given.tap and show_tap or show
  if given.tap then console.say("TAP version 13") end
  for _, agent in ipairs(given.agents or { false }) do
    suite.agent = agent or nil
    for _, path in ipairs(paths) do
      local place = console.short(path) .. (agent and (" (%s)"):format(agent) or "")
      for _, outcome in ipairs(outcomes_of(path, given)) do
        local state = outcome.problem and "failed" or outcome.skipped and "skipped" or "passed"
        counts.all, counts[state] = counts.all + 1, counts[state] + 1
        tell(counts.all, ("%s: %s"):format(place, console.harmless(outcome.name)), outcome)
      end
    end
  end
  if given.tap then console.say("1..%d", counts.all) end
  local skipped = counts.skipped > 0 and (", %d skipped"):format(counts.skipped) or ""
  console.say(
    "%s%d passed, %d failed%s",
    given.tap and "# " or "",
    counts.passed,
    counts.failed,
    skipped
  )
  return counts.failed == 0 and 0 or 1
end

---@type runtime.Flag
local AGENTS = {
  value = true,
  choices = adapters.NAMEABLE,
  read = function(given, value)
    given.agents = given.agents or {}
    for name in (value .. ","):gmatch("(.-),") do
      if not tables.set(adapters.NAMEABLE)[name] then
        return "a list of " .. table.concat(adapters.NAMEABLE, ", ")
      end
      table.insert(given.agents, name)
    end
  end,
}

---@type tools.Command
return {
  summary = "run *_test.lua",
  usage = [[
Usage: luahook test [OPTION...] [PATH...]

Runs test files. For a folder, it runs every *_test.lua below it. The default is the working
directory, or the whole project if the working directory has no tests. The grants and options in
.claude/luahook.json apply.

  --agent=NAME,...     run the tests once for each of these agents
  --tap                print the results in the Test Anything Protocol
  --timeout=SECONDS    the time limit for each file (default: 60)]],
  flags = {
    ["--agent"] = AGENTS,
    ["--tap"] = flags.SWITCH,
    ["--timeout"] = {
      value = true,
      read = function(given, value) return flags.AMOUNT.read(given, value, "--limit") end,
    },
  },
  run = run_all,
}
