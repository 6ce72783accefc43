local t = require("testing")

local function world(files)
  return { env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/home/dev/project" }, files = files }
end

t.case("notify", function()
  local notify, fakes = t.hook("notify"), world()
  fakes.env.TERM_PROGRAM = "iTerm.app"
  t.equal(notify(t.event("Stop"), fakes).sequence, "\27]9;Claude Code: project: Finished\a")
  t.contains(notify(t.event("Notification"), fakes).sequence, "needs your permission")
  t.contains(notify(t.event("StopFailure"), fakes).sequence, "rate_limit")
  t.equal(notify(t.event("Stop"), world()).sequence, "\a")
  t.contains(
    t.hook("-e", "use('notify', { protocol = 'osc777' })")(t.event("Stop")).sequence,
    "]777;"
  )
end)

t.case("git-context: stamps its text, and takes no lock", function()
  local fakes = world({ [".git/HEAD"] = "" })
  fakes.time, fakes.programs = 86400, { git = { stdout = "## main\n" } }
  local result =
    t.hook("--allow-run=git", "git-context")(t.event("SessionStart", { source = "resume" }), fakes)
  t.contains(result.context, "1970-01-02 00:00 UTC")
  t.equal(
    { result.runs[1][2], result.runs[2][2] },
    { "--no-optional-locks", "--no-optional-locks" }
  )
end)
