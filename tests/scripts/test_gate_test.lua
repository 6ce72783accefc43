local t = require("testing")

local function world(files)
  return { env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/nowhere/project" }, files = files }
end

t.case("test-gate: finds the usual command, and outside a repository always runs it", function()
  local fakes = world({ ["Cargo.toml"] = "" })
  fakes.programs = { cargo = { code = 101, stdout = "it_works FAILED in 0.3s" } }
  local gate = t.hook("--allow-run=cargo", "test-gate")
  t.denies(gate(t.event("Stop"), fakes), "it_works FAILED")
  t.contains(gate(t.event("Stop"), fakes).message, "still failed")
  t.contains(gate(t.event("Stop"), world()).message, "`command` option")
end)
