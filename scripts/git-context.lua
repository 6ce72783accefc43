-- Tells the model the branch, the changes and the recent commits: at start, on resume and after
-- compaction. The agent replays the text on resume, so it carries its time. Needs --allow-run=git.
--
--   use("git-context", { commits = 5, changes = 20 })

local catalog = require("catalog")
local git = require("git")
local proc = require("proc")

local options = catalog.declare({
  about = "Tells the model the branch, the changes and the recent commits.",
  options = { commits = "number", changes = "number" },
  on_failure = "warn",
}, ...)

---@param ... string
---@return string[] lines
local function run_git(...)
  -- Without the first option, `git status` would fight the agent for the index's lock.
  local result =
    assert(proc.run({ "git", "--no-optional-locks", "-c", "core.quotePath=false", ... }))
  if result.timed_out or result.code ~= 0 and ... ~= "log" then -- a new repository has no log
    error(("git %s failed: %s"):format(..., result.timed_out and "timed out" or result.stderr), 0)
  end
  local lines = {}
  for line in result.stdout:gmatch("[^\n]+") do
    lines[#lines + 1] = line
  end
  return lines
end

---@param heading string
---@param lines string[]
---@param most number
---@return string
local function section(heading, lines, most)
  if not lines[1] then return heading .. ": none" end
  local shown = math.min(#lines, math.floor(most))
  local more = #lines > shown and ("\nand %d more"):format(#lines - shown) or ""
  return ("%s:\n%s%s"):format(heading, table.concat(lines, "\n", 1, shown), more)
end

on("SessionStart", function()
  if not git.root() then return end
  local changes = run_git("status", "--porcelain", "--branch")
  local branch = (table.remove(changes, 1) or ""):sub(#"## " + 1)
  local commits = math.floor(options.commits or 5)
  add_context(table.concat({
    ("The repository as of %s:"):format(os.date("!%Y-%m-%d %H:%M UTC")),
    "Branch: " .. branch,
    section("Uncommitted changes", changes, options.changes or 20),
    section(
      "Recent commits",
      run_git("log", "--no-show-signature", "--format=%h %s", "-n" .. commits),
      commits
    ),
  }, "\n"))
end)
