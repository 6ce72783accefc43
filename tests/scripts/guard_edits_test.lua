local t = require("testing")

local OLD = "// @ts-ignore\nlet a = 1\nlet b = 2\n"
local WORLD = {
  env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/p" },
  files = {
    ["a.ts"] = OLD,
    ["crlf.ts"] = "\u{FEFF}" .. OLD:gsub("\n", "\r\n"),
    ["half.ts"] = "// @ts-check\n",
    ["notes.txt"] = OLD,
    ["src/deep/a.test.js"] = "",
    ["build/a.js"] = "",
  },
}

local hook = t.hook(
  "-e",
  [=[use("guard-edits", { rules = {
    { files = "*.{ts,tsx}", adds = "@ts-ignore", why = "Fix the type." },
    { files = "*.js", adds = { ".only(" }, matches = [[^\s*debugger\b]], level = "ask" },
    { files = "*.test.js", deletes = true },
  } })]=]
)

local function patch(body)
  return t.tool("apply_patch", { command = "*** Begin Patch\n" .. body .. "\n*** End Patch" })
end

t.case("guard-edits: a line that is added, by any tool", function()
  for _, event in ipairs({
    t.write("new.tsx", "x // @ts-ignore"),
    t.write("a.ts", OLD .. "// @ts-ignore\n"),
    t.write("/elsewhere/a.ts", OLD),
    t.edit("a.ts", "let b", "// @ts-ignore\nlet b"),
    t.edit("a.ts", "not there", "// @ts-ignore"),
    t.edit("half.ts", "check", "ignore"),
    t.tool(
      "MultiEdit",
      { file_path = "a.ts", edits = { { old_string = "2", new_string = "2 // @ts-ignore" } } }
    ),
    patch("*** Add File: ok.md\n+x\n*** Update File: a.ts\n let a = 1\n+// @ts-ignore"),
    patch("*** Update File: notes.txt\n*** Move to: b.ts\n+// @ts-ignore"),
    t.bash("echo '// @ts-ignore' >> a.ts"),
    t.bash("cat > b.ts <<E\nlet $x // @ts-ignore\nE"),
    t.bash("if a; then echo @ts-ignore > b.ts; else echo x > b.ts; fi"),
    t.bash("cp notes.txt b.ts"),
    t.bash("git apply <<'E'\n--- a/a.ts\n+++ b/a.ts\n@@ -3 +3,2 @@\n+// @ts-ignore\n let b = 2\nE"),
  }) do
    local result = hook(event, WORLD)
    t.denies(result, "Fix the type.")
    t.contains(result.message, "rule 1")
  end
  t.asks(hook(t.write("a.js", "it.only('a')"), WORLD), "/p/a.js: it.only('a')")
  t.asks(hook(t.write("a.js", "a\n  debugger"), WORLD), "debugger")
end)

t.case("guard-edits: a line that was there is no finding", function()
  for _, event in ipairs({
    t.write("a.ts", OLD .. "let c\n"),
    t.write("a.ts", "let b = 2\n  // @ts-ignore\n"),
    t.write("crlf.ts", OLD),
    t.write("a.md", OLD),
    t.write("/tmp/demo/a.ts", OLD),
    t.write("a.js", "itXonly('a') // debugger"),
    t.edit("a.ts", "// @ts-ignore\nlet a = 1", "// @ts-ignore\nlet a = 3"),
    t.edit("a.ts", "// @ts-ignore\n", ""),
    patch("*** Update File: a.ts\n // @ts-ignore\n-let a = 1\n+let a = 3"),
    t.bash("mv a.ts b.ts; grep -r @ts-ignore . > found.txt"),
    t.bash("cat > a.ts <<'E'\n" .. OLD .. "let c\nE\nmake"),
    t.bash("sed -i s/1/2/ a.ts; sed -i '/@ts-ignore/d; s/@ts-ignore/@ts-expect-error/' a.ts"),
    t.bash("perl -pi -e 's/@ts-ignore/@ts-expect-error/' a.ts"),
    t.bash("grep -v @ts-ignore a.ts > new && mv new a.ts"),
    t.bash("sed /@ts-ignore/d a.ts | tee b.ts"),
  }) do
    t.silent(hook(event, WORLD))
  end
end)

t.case("guard-edits: what is unknown", function()
  for _, command in ipairs({
    "sed -i '1i // @ts-ignore' a.ts",
    "perl -pi -e 's|let|// @ts-ignore|' a.ts",
    "find . -name '*.ts' -exec sed -i 's|let|// @ts-ignore|' {} +",
    [[python3 -c "open('a.ts', 'a').write('// @ts-ignore')"]],
    "sed 's|let|// @ts-ignore|' a.ts > new && mv new a.ts",
    "find . -name '*.test.js' -delete",
    "echo 'a",
  }) do
    t.asks(hook(t.bash(command), WORLD), "guard-edits cannot")
  end
end)

t.case("guard-edits: a file that is deleted", function()
  for _, event in ipairs({
    t.bash("rm src/*/*.js"),
    t.bash("git rm -r src"),
    t.bash("mv src/deep/a.test.js src/deep/a.off"),
    patch("*** Delete File: src/deep/a.test.js"),
  }) do
    t.denies(hook(event, WORLD), "/p/src/deep/a.test.js")
  end
  t.denies(hook(t.bash("mv src /tmp/away"), WORLD), "move away /p/src")
  t.silent(
    hook(
      t.bash("mv src lib; rm -rf build gone.test.js; mv src/deep/a.test.js src/b.test.js"),
      WORLD
    )
  )
end)

t.case("guard-edits: what tools leave behind may go", function()
  local tests =
    t.hook("-e", "use('guard-edits', { rules = { { files = 'tests/', deletes = true } } })")
  local world =
    { env = WORLD.env, files = { ["tests/a.py"] = "", ["tests/__pycache__/a.pyc"] = "" } }
  t.silent(tests(t.bash("rm -r tests/__pycache__; find tests -name '*.pyc' -delete"), world))
  t.denies(tests(t.bash("rm -r tests/*"), world), "tests/a.py")
end)

t.case("guard-edits: a faulty rule fails", function()
  for rules, message in pairs({
    ["{ { files = '*' } }"] = "needs one of the fields adds, matches or deletes",
    ["{ { add = 'x' } }"] = "unknown option 'add'",
    ["{ { adds = 'x', level = 'warn' } }"] = "unknown level",
    ["{ { matches = '.only(' } }"] = "parenthesis",
    ["{ adds = 'x' }"] = "a list of rules",
  }) do
    t.fails(t.hook("-e", "use('guard-edits', { rules = " .. rules .. " })")(t.bash("ls")), message)
  end
end)
