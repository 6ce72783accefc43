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

local function notification(kind, turn)
  return t.event("Notification", { notification_type = kind, message = kind, prompt_id = turn })
end

t.case("notify: one alert for each wait", function()
  local notify = t.hook("notify")
  for i, step in ipairs({
    { t.event("Stop", { prompt_id = "1" }), true },
    { notification("idle_prompt", "1"), false },
    { notification("idle_prompt", "1"), false },
    { t.event("Stop", { prompt_id = "2", agent_id = "a" }), false },
    { notification("permission_prompt", "2"), true },
    { notification("permission_prompt", "2"), true },
    { notification("idle_prompt", "2"), true },
    { notification("idle_prompt", "2"), false },
    { t.event("Stop", { prompt_id = "3" }), true },
    { t.event("Stop", { prompt_id = "3" }), true },
  }) do
    local result = notify(step[1])
    t.equal({ result.sequence ~= nil, result.notifications }, { step[2], {} }, "step " .. i)
  end
end)

t.case("notify: the desktop, where the agent has no terminal", function()
  for _, name in ipairs({ "codex", "gemini", "copilot", "cursor" }) do
    local shown = t.hook("--agent=" .. name, "notify")(t.event("Stop"), world()).notifications
    t.equal({ #shown, shown[1].body }, { 1, "Finished" }, name)
  end
  local request = t.bash("make", { hook_event_name = "PermissionRequest" })
  t.contains(t.hook("--agent=codex", "notify")(request).notifications[1].body, "permission")
  t.equal(t.hook("--agent=codex", "notify", "-e", "allow()")(request).notifications, {})
  t.equal(t.hook("--agent=codex", "notify", "-e", "deny('No')")(t.event("Stop")).notifications, {})
end)

t.case("notify: each service's form", function()
  local notify =
    t.hook("--allow-net=*", "--allow-env=URL", "-e", "use('notify', { webhook = 'URL' })")
  local function posted(url, reply)
    local fakes = world()
    fakes.env.URL, fakes.http = url, reply
    local result = notify(t.event("Notification", { message = "<!channel> @everyone" }), fakes)
    return result.requests[1], result
  end
  local text = "Claude Code: project: <!channel> @everyone"
  t.contains(posted("https://hooks.slack.com/a").json.text, "&lt;!channel&gt;")
  t.equal(
    posted("https://discord.com/a").json,
    { content = text, allowed_mentions = { parse = {} } }
  )
  local push = posted("https://ntfy.sh/a")
  t.equal({ push.headers.title, push.body }, { "Claude Code: project", "<!channel> @everyone" })
  t.equal(posted("https://hooks.example.test/a").json.text, text)
  t.fails(select(2, posted("https://ntfy.sh/a", { status = 403 })), "URL answered with status 403")
  t.fails(
    t.hook("-e", "use('notify', { webhook = 'https://a' })")(t.event("Stop")),
    "not the address"
  )
end)
