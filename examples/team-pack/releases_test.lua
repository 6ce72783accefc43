local t = require("testing")

local releases = t.hook("releases.lua")

t.case("publishing is refused outside CI", function()
  t.denies(releases(t.bash("cd web && pnpm publish"), { env = { CI = false } }), "[team.publish]")
  t.silent(releases(t.bash("npm publish"), { env = { CI = "true" } }))
end)

t.case("other commands pass", function() t.silent(releases(t.bash("npm test"))) end)
