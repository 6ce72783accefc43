local json = require("json")
local t = require("testing")

local WORLD = {
  env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/p" },
  files = { ["d/a.c"] = "", ["d/b.c"] = "" },
}
local hook = t.hook(
  "-e",
  [[
  local tool = require("tool")
  local function shown(paths, complete) return table.concat(paths, " "):gsub("/p/", "") .. (complete and "" or "?") end
  print(require("json").encode({ shown(tool.reads()), shown(tool.writes()) }))
]]
)

local function expect(event, reads, writes)
  t.equal(json.decode(hook(event, WORLD).stderr), { reads, writes }, json.encode(event))
end

t.case("the files of a shell command", function()
  for _, row in ipairs({
    { "cat a <b >c 2>/dev/null", "b a", "c" },
    { "grep -n process.env app.js", "app.js", "" },
    { "grep -e x -f list a", "list a", "" },
    { "git commit -m .env", "?", "?" },
    { "git -C d diff HEAD -- a.c", "d/a.c", "" },
    { "git show HEAD:.env", ".env", "" },
    { "git rm --cached a; git status", "", "" },
    { "echo x | sudo tee -a a b", "", "a b" },
    { "sed -i.bak s/a/b/ f; sed -n 1p g", "f g", "f f.bak" },
    { "cp a b; cp c d", "a c", "b d/c" },
    { "mv a b", "a", "a b" },
    { "cd d && rm -f *.c", "", "d/a.c d/b.c" },
    { "head -n 5 ~/x", "/home/dev/x", "" },
    { "dd if=a of=b", "a", "b" },
    { "curl -d @a -o b https://example.com", "a", "b" },
    { "tar czf a.tgz b", "b", "a.tgz" },
    { [[python3 -c "open('b', 'w').write(open('a').read()); print('c')"]], "a?", "b?" },
    { "node <<E\nfs.readFileSync('a')\nE", "a?", "?" },
    { "cat $x", "?", "" },
    { "make >log", "?", "log?" },
    { "ls -la; echo a", "", "" },
    { "cat 'a", "?", "?" },
  }) do
    expect(t.bash(row[1]), row[2], row[3])
  end
end)

t.case("the files of the other tools", function()
  expect(t.read("a"), "a", "")
  expect(t.write("a"), "", "a")
  expect(t.edit("a", "x", "y"), "a", "a")
  expect(t.tool("MultiEdit", { file_path = "a" }), "a", "a")
  expect(t.tool("NotebookEdit", { notebook_path = "a" }), "a", "a")
  expect(t.tool("Grep", { pattern = "x", path = "a" }), "a", "")
  expect(t.tool("Glob", { pattern = "*" }), "/p", "")
  expect(t.tool("Monitor", { command = "tail -f a" }), "a", "")
  expect(t.bash("cat a", { hook_event_name = "PreSkillShellCommand" }), "a", "")
  expect(t.tool("WebFetch", { url = "https://example.com" }), "", "")
  expect(t.tool("mcp__a__b", {}), "?", "?")
end)

t.case("a rewrite is seen, and a script's changes to the commands are not", function()
  local show = "local c = require('tool').commands()[1] print(c.name) c.name = 'changed'"
  local run = t.hook("-e", show, "-e", show, "-e", "rewrite_input({ command = 'b' })", "-e", show)
  t.equal(run(t.bash("a")).stderr, "a\na\nb\n")
end)
