local t = require("testing")

local hook = t.hook("guard-shell", "slack-on-denial.lua")
local world = { env = { SLACK_URL = "https://hooks.slack.com/services/T/B/x" } }

t.case("a denial is posted, and nothing else", function()
  local result = hook(t.bash("git reset --hard"), world)
  t.denies(result)
  t.contains(result.requests[1].json.text, "git reset --hard")
  t.equal(hook(t.bash("git status"), world).requests, {})
end)
