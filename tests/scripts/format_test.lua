local t = require("testing")

local function world(files)
  return { env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/home/dev/project" }, files = files }
end

local function edited(name) return t.write(name, "", { hook_event_name = "PostToolUse" }) end

t.case("format: the project's own copy, one argument, layout only", function()
  local fakes = world({
    ["web/a b/x.ts"] = "old",
    ["web/node_modules/.bin/prettier"] = "",
    ["x.py"] = "",
    ["ruff.toml"] = "",
    ["x.foo"] = "",
  })
  fakes.programs = { prettier = { files = { ["web/a b/x.ts"] = "new" } }, ruff = {} }
  local format = t.hook("--allow-run=ruff,web/node_modules/.bin/prettier", "format")
  local result = format(edited("web/a b/x.ts"), fakes)
  t.equal(
    { result.runs[1][1], result.runs[1][3] },
    { "/home/dev/project/web/node_modules/.bin/prettier", "/home/dev/project/web/a b/x.ts" }
  )
  t.contains(result.context, "reformatted web/a b/x.ts")
  t.equal(format(edited("x.py"), fakes).runs[1][2], "format")
  t.equal(format(edited("x.foo"), fakes).runs, {})
end)

t.case(
  "format: skips what is not installed, and reports a missing grant without blocking",
  function()
    local fakes = world({ ["x.go"] = "" })
    fakes.programs = { gofmt = false }
    t.silent(t.hook("format")(edited("x.go"), fakes))
    fakes.programs.gofmt = {}
    local result = t.hook("format")(edited("x.go"), fakes)
    t.contains(result.message, "--allow-run=gofmt")
    t.equal(result.verdict, "none")
  end
)

t.case("format: rustfmt gets the crate's edition, unless the team gives its arguments", function()
  local fakes = world({ ["x.rs"] = "", ["Cargo.toml"] = '[package]\nedition = "2024"' })
  fakes.programs = { rustfmt = {} }
  for options, argument in pairs({
    ["{}"] = "--edition=2024",
    ["{ formatters = { rs = { 'rustfmt' } } }"] = "--edition=2024",
    ["{ formatters = { rs = { 'rustfmt', '--config-path=ci' } } }"] = "--config-path=ci",
  }) do
    local format = t.hook("--allow-run=rustfmt", "-e", "use('format', " .. options .. ")")
    local argv = format(edited("x.rs"), fakes).runs[1]
    t.equal({ argv[#argv - 1], argv[#argv] }, { argument, "/home/dev/project/x.rs" })
  end
end)

t.case("format: a timeout says so", function()
  local fakes = world({ ["x.go"] = "" })
  fakes.programs = { gofmt = { timed_out = true, code = 143 } }
  local result = t.hook("--allow-run=gofmt", "format")(edited("x.go"), fakes)
  t.contains(result.message, "gofmt timed out, so x.go may not be formatted")
  t.equal(result.context, nil)
end)
