-- Finds a project's tests, runs them, and tells "there are none" from a failure.

local choice = require("toolchain.choice")
local fs = require("fs")
local json = require("json")
local output = require("toolchain.output")
local path = require("path")
local proc = require("proc")
local re = require("re")

local runner = {}

---@param text string
---@return boolean
local function has_test_script(text)
  local package = json.decode(text)
  if type(package) ~= "table" then return true end -- npm says what is wrong with it
  local script = type(package.scripts) == "table" and package.scripts.test
  return type(script) == "string" and not script:find("no test specified", 1, true)
end

---The project's own pytest. A worktree seldom has an environment, and uses the main one's.
---@param root string
---@return string?
local function own_pytest(root)
  return choice.own_copy("pytest", root) or choice.own_copy("pytest", path.roots()[1])
end

---@param root string
---@return boolean
local function has_own_pytest(_, root) return own_pytest(root) ~= nil end

---@param text string
---@param root string
---@return boolean
local function has_pytest(text, root)
  return (text:find("pytest") or own_pytest(root) or proc.which("pytest")) ~= nil
end

---The commands to try, where none is given, by the files that the project has.
---@type { file: string, only_if: (fun(text: string, root: string): boolean)?, guess: boolean?, [integer]: string }[]
local USUAL = {
  { file = "package.json", only_if = has_test_script, "npm", "test" },
  { file = "Cargo.toml", "cargo", "test" },
  { file = "go.mod", "go", "test", "./..." },
  { file = "pyproject.toml", only_if = has_pytest, "pytest" },
  { file = "Makefile", "make", "test" },
  { file = "makefile", guess = true, "make", "test" },
  { file = "GNUmakefile", guess = true, "make", "test" },
  { file = "pytest.ini", guess = true, "pytest" },
  { file = "setup.py", only_if = has_pytest, guess = true, "pytest" },
  { file = "requirements.txt", only_if = has_pytest, guess = true, "pytest" },
  { file = "tests", only_if = has_own_pytest, guess = true, "pytest" },
}

---@class test_gate.Candidate
---@field command string[]
---@field is_guess boolean? the sign is weak, or a stronger one has led to no tests

---@param root string
---@return test_gate.Candidate[]
function runner.usual(root)
  local list, listed, is_later = {}, {}, false
  for _, usual in ipairs(USUAL) do
    local file = path.join(root, usual.file)
    if fs.stat(file) and not listed[usual[1]] then
      if not usual.only_if or usual.only_if(choice.text(file), root) then
        list[#list + 1] = { command = { table.unpack(usual) }, is_guess = usual.guess or is_later }
        listed[usual[1]] = true
      end
      is_later = true
    end
  end
  return list
end

---The project's own pytest comes before the one on PATH.
---@param command string[]
---@param root string
---@return proc.Result
local function run(command, root)
  local program = command[1] == "pytest" and own_pytest(root) or command[1]
  return assert(proc.run({ program, table.unpack(command, 2) }, { cwd = root }))
end

---What runners print, with their exit code, when they have nothing to run.
local NOTHING_TO_RUN = {
  { code = 5, [[no tests ran|NO TESTS RAN|\d+ (?:deselected|skipped|warnings?) in \d]] }, -- pytest, unittest
  { code = 1, [[(?m)^npm (?:ERR!|error) Missing script: "test\b|^Error: no test specified$]] },
  { code = 1, [[ERR_PNPM_NO_SCRIPT\W+Missing script: test\b|error Command "test" not found]] },
  { code = 1, [[(?m)^No tests found, exiting|^No test files found, exiting]] }, -- jest, vitest
  { code = 1, [[(?m)^no packages to test$]] }, -- go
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

---@param command string[]
---@param root string
---@param result proc.Result
---@return boolean
local function found_none(command, root, result)
  local program, code = path.basename(command[1]), result.code
  if code == 0 or result.timed_out then return false end
  if code == 5 and (program == "pytest" or command[3] == "pytest") then return true end
  if code == 2 and program == "make" then
    if lacks_target(command, root) then return true end
    code = tonumber(result.stderr:match("%*%*%* %[.-%] %D*(%d+)")) or code -- the recipe's own
  end
  local said = output.uncoloured(result.stdout .. "\n" .. result.stderr)
  for _, sign in ipairs(NOTHING_TO_RUN) do
    if code == sign.code and re.test(said, sign[1]) then return not re.test(said, FAILED) end
  end
  return false
end

---Runs the commands until one has tests.
---@param candidates test_gate.Candidate[]
---@param root string
---@return proc.Result? # nil if none has
---@return string # that command; or, for the user, why there is no result
function runner.first(candidates, root)
  local why = "test-gate found no tests in this project. If it has some, set the option command."
  for _, candidate in ipairs(candidates) do
    local shown = table.concat(candidate.command, " ")
    local ran, result = pcall(run, candidate.command, root)
    if not ran and not candidate.is_guess then error(result, 0) end
    if not ran then return nil, ("test-gate did not run `%s`: %s"):format(shown, result) end
    if not found_none(candidate.command, root, result) then return result, shown end
    why = ("test-gate: `%s` found no tests to run."):format(shown)
  end
  return nil, why
end

return runner
