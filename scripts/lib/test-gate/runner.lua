-- Runs a project's tests, and tells "there are none" from a failure.

local fs = require("fs")
local output = require("toolchain.output")
local path = require("path")
local proc = require("proc")
local re = require("re")
local start = require("toolchain.start")
local tell_once = require("toolchain.tell_once")
local watch = require("test-gate.watch")

local runner = {}

runner.NO_TESTS =
  "test-gate found no tests in this project: no file at its root defines a known test command. If \z
    the project has tests, set the `command` option."

---Another part of the same run may have tests, and pass them.
local RAN =
  [[(?m)\b[1-9]\d* (?:tests?|examples?|passed)\b|Tests run: [1-9]|^> Task \S*:test\b(?! NO-SOURCE)]]

-- stylua: ignore
---What runners print, with their exit code, when they have nothing to run.
local NOTHING_TO_RUN = {
  { code = 5, [[no tests ran|NO TESTS RAN|\d+ (?:deselected|skipped|warnings?) in \d]] }, -- pytest, unittest
  { code = 1, [[(?m)^npm (?:ERR!|error) Missing script: "test\b|^Error: no test specified$]] },
  { code = 1, [[ERR_PNPM_NO_SCRIPT\W+Missing script: test\b|error Command "test" not found]] },
  { code = 1, [[(?m)^No tests found, exiting|^No test files found, exiting]] }, -- jest, vitest
  { code = 1, [[(?m)^no packages to test$]] }, -- go
  { code = 1, [[GenServer.call\(ExUnit.Server, :modules_loaded]] }, -- Elixir 1.14, with no test folder
  {
    code = 1,
    [[(?m)^error: No test modules found|^No tests found!|^error: 0 test files matching]],
  }, -- deno, bun
  { code = 1, [[Couldn't find a script named "test"|error: Script not found "test"]] }, -- yarn, bun
  {
    code = 1,
    [[(?m)^Don't know how to build task 'test'|^error: no tests found; create a target]],
  }, -- rake, swift
  { code = 1, [[(?mi)^error: justfile does not contain recipe .test\b|^No tests executed!]] }, -- just, phpunit
  { code = 1, [[(?m)^Task 'test' not found in root project]], unless = "Execution failed" }, -- gradle
  {
    code = 0,
    [[(?m)^No examples found\.|^No tests executed!|^There are no tests to run]],
    unless = RAN,
  }, -- rspec, phpunit, mix
  { code = 0, [[(?m)^\S*INFO\S* No tests to run|^> Task :test NO-SOURCE]], unless = RAN }, -- maven, gradle
}

---Another package of the same run may have tests, and fail them.
local FAILED = [[\bFAIL|\b[1-9]\d* fail|npm (?:ERR!|error) command failed]]

---make's words depend on the language, so this asks again in English, with no recipe run.
---@param command string[]
---@param root string
---@return boolean
local function lacks_target(command, root)
  local argv = { command[1], "-q", table.unpack(command, 2) }
  local asked = proc.run(argv, { cwd = root, env = { LC_ALL = "C" } })
  local target = re.escape(command[#command])
  local no_rule = [[\A\w*make(?:\[\d+\])?: \*\*\* No rule to make target .%s.\.  Stop\.\s*\z]]
  return asked ~= nil and re.test(asked.stderr, no_rule:format(target))
end

---make succeeds without running anything if the target has no recipe, or a folder has its name.
---@param command string[]
---@param root string
---@param result proc.Result
---@return boolean
local function made_nothing(command, root, result)
  local said, target = result.stdout .. result.stderr, command[#command]
  local is_folder = (fs.stat(path.join(root, target)) or {}).type == "directory"
  local only_make = re.test(said, [[\A(?:\w*make(?:\[\d+\])?: .*\n)*\z]])
  if not (only_make and (is_folder or said:find(target, 1, true))) then return false end
  local asked = proc.run({ command[1], "-q", table.unpack(command, 2) }, { cwd = root })
  return asked ~= nil and asked.code == 0
end

---@param command string[]
---@param root string
---@param result proc.Result
---@return boolean
local function found_none(command, root, result)
  local program, code = path.basename(command[1]), result.code
  if result.timed_out then return false end
  if code == 0 and program == "make" then return made_nothing(command, root, result) end
  if
    code == 5 and (program == "pytest" or command[3] == "pytest" or command[#command] == "pytest")
  then
    return true
  end
  if code == 2 and program == "make" then
    if lacks_target(command, root) then return true end
    code = tonumber(result.stderr:match("%*%*%* %[.-%] %D*(%d+)")) or code -- the recipe's own
  end
  local said = output.uncoloured(result.stdout .. "\n" .. result.stderr)
  for _, sign in ipairs(NOTHING_TO_RUN) do
    if code == sign.code and re.test(said, sign[1]) then
      return not re.test(said, sign.unless or FAILED)
    end
  end
  return false
end

---@param command string[]
---@param root string
---@return string
function runner.shown(command, root)
  local text = table.concat(command, " ")
  return (re.gsub(text, "^" .. re.escape(root) .. "/", "./"))
end

---@param command string[]
---@param root string
---@return string # for the user
function runner.watches(command, root)
  return ("test-gate did not run `%s`: it watches for changes, and would never end. Set the \z
    `command` option to a command that runs the tests once."):format(runner.shown(command, root))
end

---Runs a candidate, or its fallback if it cannot start.
---@param candidate test_gate.Candidate
---@param root string
---@return proc.Result?
---@return string[]|string # the command that ran; or, for the user, why none did
local function run(candidate, root)
  local command = watch.once(candidate.command, root)
  if not command then return nil, runner.watches(candidate.command, root) end
  local result, problem = start(command, { cwd = root, env = { CI = "true" } })
  if result then return result, command end
  if not candidate.is_guess then error(problem, 0) end
  local why = ("test-gate did not run `%s`: %s"):format(runner.shown(command, root), problem)
  if not candidate.fallback then return nil, why end
  local other, ran = run({ command = candidate.fallback, is_guess = true }, root)
  if not other then return nil, why end
  tell_once(("%s\nIt ran `%s` instead."):format(why, runner.shown(candidate.fallback, root)))
  return other, ran
end

---Runs the commands until one has tests.
---@param candidates test_gate.Candidate[]
---@param root string
---@return proc.Result? # nil if none has
---@return string # that command; or, for the user, why there is no result
function runner.first(candidates, root)
  local why = runner.NO_TESTS
  for _, candidate in ipairs(candidates) do
    local result, command = run(candidate, root)
    if type(command) == "string" then return nil, command end
    local shown = runner.shown(command, root)
    if not found_none(command, root, assert(result)) then return result, shown end
    why = ("test-gate: `%s` found no tests to run."):format(shown)
    if command[1] == "make" and fs.stat(path.join(root, command[#command])) then
      why = why .. " If the Makefile has that rule, list it under .PHONY."
    end
  end
  return nil, why
end

return runner
