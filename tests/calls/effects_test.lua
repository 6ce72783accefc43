local json = require("json")
local t = require("testing")

local function effects(event, files, list, shown)
  local code = [[
    local out = {}
    for i, e in ipairs(require("tool").effects().%s) do out[i] = table.concat({ %s }, " ") end
    print(require("json").encode(out))
  ]]
  local world = { env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/p" }, files = files }
  return json.decode(t.hook("-e", code:format(list, shown))(event, world).stderr)
end

t.case("a command says what must have succeeded or failed before it", function()
  local shown = [[e.name, (function()
    local said = ""
    for _, c in ipairs(e.runs_if) do said = said .. (c.succeeded and "+" or "-") .. c.command.name end
    return said
  end)()]]
  for text, expected in pairs({
    ["a && b && c; d"] = { "a ", "b +a", "c +a+b", "d " },
    ["a || b"] = { "a ", "b -a" },
    ["a && b || c"] = { "a ", "b +a", "c " },
    ["! a && b"] = { "a ", "b -a" },
    ["if a; then b; else c; fi"] = { "a ", "b +a", "c -a" },
    ["a # &&\nb"] = { "a ", "b " },
  }) do
    t.equal(effects(t.bash(text), {}, "commands", shown), expected, text)
  end
end)

t.case("a command says where its output goes, and whether it runs in the background", function()
  local text = "a | b; x=$(c); d $(e); f >log; g &"
  t.equal(
    effects(t.bash(text), {}, "commands", "e.name, e.output.to, e.background and '&'"),
    { "a pipe", "b agent", "c variable", "e argument", "d agent", "f file", "g agent &" }
  )
end)

t.case("the commands of a script follow the one that runs it", function()
  local files = { ["x.sh"] = 'rm "$1"\n' }
  t.equal(
    effects(t.bash("sh x.sh a; ls"), files, "commands", "e.name, e.via and e.via.script"),
    { "sh", "rm /p/x.sh", "ls" }
  )
  t.equal(
    effects(t.bash("sh x.sh a"), files, "files", "e.action, e.path, e.command.name"),
    { "load /p/x.sh sh", "remove /p/a rm" }
  )
end)

t.case("Git's discards, commits and pushes", function()
  local text = "git restore a.c; git clean -fd; git stash drop; git commit; git push; git push -n"
  t.equal(
    effects(t.bash(text), {}, "git", "e.action, e.what, e.paths and e.paths[1]"),
    { "discard changes a.c", "discard untracked", "discard stash", "commit", "push" }
  )
end)

t.case("requests, and what is unknown", function()
  t.equal(
    effects(t.bash("curl https://example.com/a"), {}, "network", "e.host, e.command.name"),
    { "example.com curl" }
  )
  t.equal(effects(t.bash("cat a | wc -l"), {}, "unknown", "e.about"), {})
  t.equal(effects(t.bash("cat $x"), {}, "unknown", "e.about, e.command.name"), { "reads cat" })
  t.equal(
    effects(t.bash("cat 'a"), {}, "unknown", "e.about, tostring(e.unread)")[1],
    "commands true"
  )
end)

t.case("a script cannot change what another is told", function()
  local hook = t.hook(
    "-e",
    [[local tool = require("tool")
      tool.effects().commands[1].argv[1] = "changed"
      print(tool.effects().commands[1].argv[1], tool.commands()[1].argv[1])]]
  )
  t.equal(hook(t.bash("ls")).stderr, "ls\tls\n")
end)
