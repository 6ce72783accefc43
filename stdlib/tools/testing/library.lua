-- What a *_test.lua gets from require("testing"): cases, hooks to run, events and assertions.

local adapters = require("agents.adapters")
local audit = require("tools.fork.audit")
local check = require("base.check")
local collect = require("tools.fork.collect")
local events = require("tools.testing.events")
local fakes = require("tools.testing.fakes")
local json = require("base.json")
local operands = require("tools.operands")
local options = require("runtime.options")
local pathname = require("base.pathname")
local project = require("runtime.project")
local project_file = require("tools.settings.project_file")
local run = require("runtime.run")
local suite = require("tools.testing.suite")
local tables = require("base.tables")
local verdicts = require("runtime.verdict")

local testing = {}

---The result of a fake program. `files` are the files that it changes.
---@alias testing.Outcome { code: integer?, stdout: string?, stderr: string?, timed_out: boolean?, files: table<string, string|false>? }

---The response of a fake server. With `error` there is no response.
---@alias testing.Reply { status: integer?, headers: table<string, string>?, body: string?, json: any, error: string? }

---@class testing.Request
---@field url string
---@field method string
---@field headers table<string, string> keyed by lower-case name
---@field body string?
---@field json any the body, if it is JSON

---@class testing.World
---@field http testing.Reply|(fun(request: testing.Request): testing.Reply)|nil default: status 200
---@field files table<string, string|false>? by path relative to the project, overriding the real disk; false means missing
---@field programs table<string, testing.Outcome|false|fun(argv: string[], stdin: string): testing.Outcome>? by base name; false means not installed
---@field env table<string, string|false>?
---@field time integer? seconds since the epoch

---@class testing.Result
---@field verdict "halt"|"deny"|"ask"|"defer"|"allow"|"none"
---@field reason string?
---@field rule string? the id of the rule that decided
---@field failure string? luahook's message, if anything failed
---@field input table? the rewritten tool_input
---@field output any the rewritten tool_response
---@field context string?
---@field message string? from tell_user
---@field sequence string? from terminal_notify
---@field fields table from respond
---@field files table<string, string|false> what it wrote, or removed
---@field runs string[][] the argv of each program that it ran
---@field stdins string[] what each of them was given on stdin
---@field requests testing.Request[]
---@field notifications { title: string, body: string }[] for the desktop
---@field exported string? shell text, with an `export` line for each export_env
---@field agent string its name
---@field status integer the exit status; with stdout and stderr, this is the answer that the agent receives
---@field stdout string
---@field stderr string

local WORLD = { files = "table", programs = "table", http = "any", env = "table", time = "number" }

---Declares a test. Each has its own state store, which is kept between its hook runs.
---@param name string
---@param body fun()
function testing.case(name, body)
  check.expect(name, "string", "case: the name")
  check.expect(body, "function", "case: the body")
  table.insert(suite.cases, { name = name, body = body })
end

---The run was another process, so what a fake's function did to the test's variables went with it.
---Calling it again, with the same arguments, does that here.
---@param world testing.World
---@param result testing.Result
local function repeat_calls(world, result)
  for _, request in ipairs(type(world.http) == "function" and result.requests or {}) do
    world.http(request)
  end
  for i, argv in ipairs(result.runs) do
    local fake = (world.programs or {})[pathname.basename(argv[1])]
    if type(fake) == "function" then fake(argv, result.stdins[i]) end
  end
end

---Creates a hook to run, from command-line arguments. A script's path is relative to the test's
---folder, and a ready-made script may be given by name. The project's configuration file applies.
---@param ... string
---@return fun(event: table, world: testing.World?): testing.Result
function testing.hook(...)
  local folder = run.script.folder
  local given = options.parse({ ... }, nil, function(into, argument)
    local script = options.is_word(argument) and argument or project.absolute(argument, folder)
    return operands.script(into, script)
  end)
  local config = given.line.config
  given.line.config = config and project.absolute(config, folder)
  given = project_file.apply(given)
  operands.find_background(given)
  if given.problem then check.misuse("hook: %s", given.problem) end
  return function(event, world)
    check.expect(event, "table", "the event")
    world = check.options(world, WORLD, "the world")
    if not suite.scratch then check.misuse("a hook can only be run inside case()") end
    local before = {} -- the event's paths depend on the project and the home folder
    for name in pairs(world.env or {}) do
      before[name] = os.getenv(name) or false
    end
    fakes.set_environment(world.env)
    local line = tables.copy(given)
    line.agent = given.agent or suite.agent
    local payload, lack = events.payload(event, line)
    fakes.set_environment(before)
    if not payload then
      suite.lack = not given.agent and lack or nil
      error(lack, 0)
    end

    local collected =
      collect.run(line, payload, fakes.within(world --[[@as tools.World]], suite.scratch))
    local result = collected.report --[[@as table]]
    result.files, result.runs = result.trace.files or {}, result.trace.runs or {}
    result.stdins = result.trace.stdins or {}
    result.requests = tables.map(result.trace.requests or {}, fakes.shown_request)
    result.notifications = result.trace.notifications or {}
    for _, ended in ipairs(result.trace.background or {}) do
      result.failure = verdicts.join(result.failure, ended.failure)
      result.message = verdicts.join(result.message, ended.message)
    end
    repeat_calls(world, result)
    result.exported, result.files[fakes.EXPORTS] = result.files[fakes.EXPORTS], nil
    result.status, result.stdout, result.stderr =
      collected.status, collected.stdout, collected.stderr
    result.trace, result.about = nil, audit.gist(event.tool_input, event)
    return result
  end
end

---An event, with realistic values for the fields that are not given.
---@param name string
---@param fields table?
---@return table
function testing.event(name, fields)
  local event = json.copy(check.expect(fields, "table?", "the event's fields") or {})
  event.hook_event_name = adapters.check_event(event.hook_event_name or name)
  return event
end

---A call of a tool: PreToolUse, unless `fields` has another hook_event_name or a tool_response.
---@param name string
---@param input table
---@param fields table?
---@return table
function testing.tool(name, input, fields)
  local event =
    testing.event(fields and fields.tool_response ~= nil and "PostToolUse" or "PreToolUse", fields)
  event.tool_name, event.tool_input = name, input
  return event
end

---@param command string
---@param fields table?
---@return table
function testing.bash(command, fields) return testing.tool("Bash", { command = command }, fields) end

---@param path string
---@param fields table?
---@return table
function testing.read(path, fields) return testing.tool("Read", { file_path = path }, fields) end

---@param path string
---@param content string?
---@param fields table?
---@return table
function testing.write(path, content, fields)
  return testing.tool("Write", { file_path = path, content = content or "" }, fields)
end

---@param path string
---@param old string
---@param new string
---@param fields table?
---@return table
function testing.edit(path, old, new, fields)
  return testing.tool("Edit", { file_path = path, old_string = old, new_string = new }, fields)
end

---@param text string
---@return table
function testing.prompt(text) return testing.event("UserPromptSubmit", { prompt = text }) end

---@param value any
---@return string
local function shown(value)
  local ok, text = pcall(json.encode, value)
  return ok and text or tostring(value)
end

---Fails the case.
---@param expected string
---@param actual string
---@param about string?
local function fail(expected, actual, about)
  check.misuse("%s\nexpected: %s\nactual:   %s", (about or ""):sub(1, 200), expected, actual)
end

---@param a any
---@param b any
---@return boolean
local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" or rawequal(a, b) then return a == b end
  for key, value in pairs(a) do
    if not same(value, b[key]) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

---Tables are compared by their contents.
---@param actual any
---@param expected any
---@param about string?
function testing.equal(actual, expected, about)
  if not same(actual, expected) then fail(shown(expected), shown(actual), about) end
end

---@param text string?
---@param part string plain text
---@param about string?
function testing.contains(text, part, about)
  if type(text) ~= "string" or not text:find(part, 1, true) then
    fail("text with " .. shown(part), shown(text), about)
  end
end

---@param body fun()
---@param part string plain text that the error must contain
function testing.raises(body, part)
  local ok, problem = pcall(body)
  if ok then fail("an error with " .. shown(part), "no error") end
  testing.contains(tostring(problem), part)
end

---A failure is not a verdict, though it may come out as a denial: a broken script must not pass.
---@param wanted string
---@param result testing.Result
---@param part string?
local function expect_verdict(wanted, result, part)
  check.expect(result, "table", "the result")
  if not result.verdict then
    check.misuse("this is not a result: pass the event to a hook first")
  end
  local found, said =
    result.failure and "a failure" or result.verdict, result.failure or result.reason
  if found == wanted and (not part or (said or ""):find(part, 1, true)) then return end
  local about = (result --[[@as table]]).about
  fail(
    wanted .. (part and " with " .. shown(part) or ""),
    found .. (said and ": " .. said or ""),
    about
  )
end

---@param result testing.Result
---@param reason string? plain text that the reason must contain
function testing.denies(result, reason) expect_verdict("deny", result, reason) end

---@param result testing.Result
---@param reason string?
function testing.asks(result, reason) expect_verdict("ask", result, reason) end

---@param result testing.Result
---@param reason string?
function testing.allows(result, reason) expect_verdict("allow", result, reason) end

---@param result testing.Result
---@param reason string?
function testing.halts(result, reason) expect_verdict("halt", result, reason) end

---Asserts that the hook made no decision and did not fail.
---@param result testing.Result
function testing.silent(result) expect_verdict("none", result) end

---@param result testing.Result
---@param message string? plain text that luahook's message must contain
function testing.fails(result, message) expect_verdict("a failure", result, message) end

return testing ---@lazy
