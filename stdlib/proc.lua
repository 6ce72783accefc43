-- Programs, within the grants: an argv and no shell, one child at a time.

local check = require("base.check")
local child = require("base.child")
local filesystem = require("base.filesystem")
local grants = require("runtime.sandbox.grants")
local process = require("host.process")
local project = require("runtime.project")
local run = require("runtime.run")
local trust = require("runtime.trust")

local proc = {}

---@class proc.Result
---@field code integer its exit status, or 128 plus the signal that ended it
---@field stdout string
---@field stderr string
---@field timed_out boolean
---@field cut true? if the output was too long, and its middle was dropped

---@class proc.Options
---@field cwd string? default: the event's; a relative path starts at the project
---@field stdin string?
---@field env table<string, string|false>? added to the hook's environment; false unsets a variable
---@field timeout number? seconds; default: until shortly before the script's deadline

local OPTIONS = { cwd = "string", stdin = "string", env = "table", timeout = "number" }

---Finds a program by its name on the hook's PATH, or by a path relative to the project. Needs no
---grant.
---@param name string
---@return string? path
function proc.which(name)
  if not check.expect(name, "string", "a program's name"):find("/", 1, true) then
    return child.which(name)
  end
  return child.is_program(project.absolute(name)) and project.absolute(name) or nil
end

---Raises unless the program is granted.
---@param name string
---@return string? path
local function granted(name)
  local program = name:find("/", 1, true) and project.absolute(name) or child.which(name)
  grants.check_program(name, program, child.which)
  return program
end

---Tells `init` and `doctor` about programs that the script runs only on some events, so that they
---are granted. Nothing else calls the function, so it may be slow.
---@param survey fun(): string[], string[]? returns names or paths relative to the project, and notes for the user, such as why there are none
function proc.needs(survey)
  check.expect(survey, "function", "proc.needs: the survey")
  if not (run.trace and run.trace.survey) then return end
  run.trace.surveyed = true
  local names, notes = survey()
  for _, note in ipairs(check.expect(notes, "table?", "proc.needs: the notes") or {}) do
    run.record("notes", check.expect(note, "string", "proc.needs: a note"))
  end
  for _, name in ipairs(names) do
    pcall(granted, check.expect(name, "string", "proc.needs: a program")) -- a refusal is recorded
  end
end

---Whether a script may run the project's own code, such as its Makefile. It may, unless it comes
---from the user's own settings and the user has not run `luahook trust` in this project.
---@return boolean
function proc.trusted() return not trust.is_user_level() or trust.covers_project() end

---@param changes table
---@return string[]
local function environment(changes)
  local entries = {}
  for _, entry in ipairs(process.environ()) do
    if changes[entry:match("^[^=]*")] == nil then entries[#entries + 1] = entry end
  end
  for name, value in pairs(changes) do
    if not tostring(name):find("^[^=\0]+$") then
      check.misuse("proc.run: '%s' is not a valid variable name", name)
    end
    entries[#entries + 1] = value
        and name .. "=" .. check.expect(value, "string", "proc.run: env." .. name)
      or nil
  end
  return entries
end

---@param wanted number?
---@return number seconds
---@return number grace
local function allowance(wanted)
  local left, grace = run.time_for_child()
  if wanted and (wanted <= 0 or wanted ~= wanted) then
    check.misuse("proc.run: timeout must be greater than 0")
  end
  if wanted and wanted > left then
    check.misuse(
      "proc.run: a timeout of %g s is longer than the %.1f s that are left; increase --timeout",
      wanted,
      left
    )
  end
  return wanted or left, grace
end

---Runs a program and waits for it to finish. It needs `--allow-run`.
---@param argv string[]
---@param options proc.Options?
---@return proc.Result? result nil if it could not be started
---@return string? message
function proc.run(argv, options)
  options = check.options(options, OPTIONS, "proc.run")
  local arguments = {}
  for i = 1, math.max(#check.expect(argv, "table", "proc.run: argv (no shell is involved)"), 1) do
    arguments[i] = check.expect(argv[i], "string", ("proc.run: argv[%d]"):format(i))
    if argv[i]:find("\0", 1, true) then
      check.misuse("proc.run: argv[%d] contains a NUL byte", i)
    end
  end
  local name = arguments[1]
  local program = granted(name)
  local seconds, grace = allowance(options.timeout)
  if not program then return nil, name .. ": not found on PATH" end

  local cwd = options.cwd and project.absolute(options.cwd) or project.cwd()
  local found, problem = filesystem.stat(cwd)
  if not found then return nil, problem end
  if name:find("/", 1, true) then arguments[1] = program end
  return child.run({
    path = program,
    argv = arguments,
    environment = environment(options.env or {}),
    cwd = cwd,
    stdin = options.stdin or "",
    leaves_nothing = run.outcome ~= nil,
    seconds = seconds,
    grace = grace,
  })
end

return proc ---@lazy
