-- Runs the tests before the agent stops, and sends it back with the tail of a failure: once for
-- each distinct failure. Needs --allow-run for git and the command, and a --timeout to match.
--
--   use("test-gate", { command = { "make", "test" }, max_blocks = 3, lines = 40 })

local catalog = require("catalog")
local choice = require("toolchain.choice")
local commands = require("test-gate.commands")
local fs = require("fs")
local git = require("git")
local output = require("toolchain.output")
local path = require("path")
local proc = require("proc")
local re = require("re")
local runner = require("test-gate.runner")
local shell = require("shell")
local state = require("state")
local tasks = require("tasks")
local tell_once = require("toolchain.tell_once")
local trusted = require("trust")
local watch = require("test-gate.watch")

local options = catalog.declare({
  about = 'Runs the tests before the agent stops. To name the command, add { command = "make test" }\n'
    .. 'here, and its program to "allow-run" in luahook.json.',
  options = { command = "string or list", max_blocks = "number", lines = "number" },
  flags = { "--on-failure=deny", "--timeout=300" },
}, ...)

local KEY = "test-gate"

-- stylua: ignore
local STATUS = {
  "git", "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=none",
}

---@param text string
---@return string[]
local function words_of(text)
  local quoted = (" " .. text):gsub(" ~/", " '~'/")
  local argv = shell.simple("env" .. quoted) -- which takes no path for the program
  if argv and argv[2] and not argv[2]:find("=") then return { table.unpack(argv, 2) } end
  error("the `command` option is not a single plain command: write it as a list of arguments", 0)
end

---@param root string
---@return test_gate.Candidate[]
local function candidates_in(root)
  local command = options.command
  if not command then return commands.usual(root) end
  local argv = choice.command(type(command) == "string" and words_of(command) or command)
  argv[1] = argv[1] == "pytest" and commands.own_pytest(root) or argv[1]
  return { { command = argv } }
end

---@param text string
---@return string
local function digest(text)
  local hash = 0
  for i = 1, #text do
    hash = hash * 1000003 + text:byte(i)
  end
  return ("%x"):format(hash)
end

---What changes whenever the working tree does, with the repositories inside it.
---@param root string
---@return string? fingerprint nil outside a repository, and where Git does not tell all
---@return boolean? clean
local function fingerprint(root)
  local top = git.root(root)
  local result = top and proc.run(STATUS, { cwd = root })
  if not top or not result or result.code ~= 0 or result.cut then return nil end
  local parts = { git.head(root) or "" }
  for name in result.stdout:gmatch("...([^\0]+)\0") do
    local file = path.join(top, name)
    local status = fs.stat(file) or { size = 0, mtime = 0 }
    parts[#parts + 1] = ("%s %d %.6f"):format(name, status.size, status.mtime)
    if status.type == "directory" and git.root(file) == file then
      local inner = fingerprint(file)
      if not inner then return nil end
      parts[#parts + 1] = inner
    end
  end
  return digest(table.concat(parts, "\n")), #parts == 1
end

---The last lines of what a command printed, without its colours.
---@param result proc.Result
---@return string
local function tail(result)
  local text = result.stdout:sub(-3000) .. "\n" .. result.stderr:sub(-3000)
  local lines = output.lines(output.uncoloured(text))
  return table.concat(lines, "\n", math.max(#lines - math.floor(options.lines or 40) + 1, 1))
end

---The same failure has the same signature, whatever its timings, addresses and temp files.
---@param text string
---@return string
local function signature(text)
  local varying = [[\d+(?:[.:_T-]\d+)+\w*|\d+ ?[mµn]?s\b|0x[0-9a-fA-F]+|\d{4,}|/tmp/\S+]]
  return digest((re.gsub(text, varying, "")))
end

---@return string # the worktree that the agent is in
local function root_in_use()
  local roots = path.roots()
  return roots[#roots]
end

---The programs to grant, and notes for the user, for `proc.needs`.
---@param candidates test_gate.Candidate[]
---@param root string
---@return string[] programs
---@return string[] notes
local function survey(candidates, root)
  local programs, notes = {}, {}
  for _, candidate in ipairs(candidates) do
    local command = candidate.command
    programs[#programs + 1] = command[1]
    if proc.which(command[1]) then
      candidate.fallback = nil -- or the trial run that follows would ask for its grant too
    else
      local shown = runner.shown(command, root)
      notes[#notes + 1] = ("test-gate cannot run `%s`: the program is not installed."):format(shown)
    end
    if not watch.once(command, root) then notes[#notes + 1] = runner.watches(command, root) end
    if not commands.lacks_rule(command, root) then return programs, notes end
  end
  notes[#notes + 1] = programs[1] and "test-gate found no tests: the Makefile has no test rule."
    or runner.NO_TESTS
  return programs, notes
end

-- The store only saves work and ends loops, so a disk that refuses it is no failure.
on("SessionStart", function()
  if not proc.trusted() then return end -- even `git status` runs what a repository's settings name
  local tree = fingerprint(root_in_use()) or "unknown"
  state.session.update(KEY, function(old) return old or { tree = tree } end)
end)

on("Stop", function()
  local root = root_in_use()
  local candidates = candidates_in(root)
  proc.needs(function() return survey(candidates, root) end)
  if tasks.running() then return print("test-gate ran no tests: background work is running.") end
  if not trusted("test-gate") then return end
  local memory = state.session.get(KEY) or {}
  local tree, clean = fingerprint(root)
  if
    tree and tree == memory.tree
    or clean and not memory.tree and state.session.set(KEY, { tree = tree })
  then
    print("test-gate ran no tests: the working tree has not changed.")
    if not candidates[1] then print(runner.NO_TESTS) end
    return
  end

  local result, shown = runner.first(candidates, root)
  tree = fingerprint(root) or "unknown"
  if not result then
    state.session.set(KEY, { tree = tree })
    return tell_once(shown)
  end
  local ending = tail(result)
  local failed, id = result.code ~= 0 or result.timed_out, signature(ending)
  local seen = failed and memory.seen or {}
  local blocks = event.stop_hook_active and memory.blocks or 0
  local sends_back = failed and not seen[id] and blocks < (options.max_blocks or 3)
  seen[id], blocks = sends_back or seen[id], blocks + (sends_back and 1 or 0)
  local remembered = state.session.set(KEY, { tree = tree, seen = seen, blocks = blocks })

  local outcome = result.timed_out and "timed out" or "failed with exit code " .. result.code
  if sends_back and (remembered or not event.stop_hook_active) then
    deny(("test-gate: `%s` %s, so the work is not finished. Fix the failure, or tell the user why \z
      it remains. The end of its output:\n%s"):format(shown, outcome, ending))
  end
  if failed then tell_user(("test-gate: `%s` still %s."):format(shown, outcome)) end
end)
