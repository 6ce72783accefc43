local t = require("testing")

local function world(files)
  return { env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/home/dev/project" }, files = files }
end

local protect = t.hook("protect-files")

t.case("protect-files: secrets are neither read nor written, by any tool", function()
  for _, event in ipairs({
    t.read(".env"),
    t.read("api/.env.production"),
    t.read("~/.ssh/id_ed25519"),
    t.read("~/.aws/credentials"),
    t.write("server.key"),
    t.edit(".env", "a", "b"),
    t.tool("Grep", { pattern = "KEY", path = ".env" }),
    t.tool("Grep", { pattern = "KEY", glob = "*.{js,env}" }),
    t.tool("Monitor", { command = "tail -f .env" }),
    t.bash("cd api && cat ../.e''nv"),
    t.bash("cat .e*"),
    t.bash('cat "$root/.env"'),
    t.bash("sed -i s/a/b/ .env"),
    t.bash("base64 < .env"),
    t.bash("cp -r ~/.aws /tmp"),
    t.bash("grep -r KEY --include='.env*' ."),
    t.bash("find . -name .env -exec cat {} +"),
  }) do
    t.denies(protect(event, world({ [".env"] = "", ["server.key"] = "" })), "secrets")
  end
  t.denies(protect(t.write("~/.ssh/authorized_keys"), world()), "credentials")
end)

t.case("protect-files: what is no secret", function()
  local files =
    { ["a.pem"] = "-----BEGIN CERTIFICATE-----", ["cert.pem"] = "-----BEGIN PRIVATE KEY-----" }
  for _, event in ipairs({
    t.read(".env.example"),
    t.write(".env.sample"),
    t.read("src/env.ts"),
    t.read("a.pem"),
    t.read("~/.ssh/id_ed25519.pub"),
    t.read("/etc/letsencrypt/live/x/fullchain.pem"),
    t.read("package-lock.json"),
    t.read(".claude/settings.json"),
    t.write(".gitignore"),
    t.write(".github/workflows/ci.yml"),
    t.bash("grep -n process.env app.js"),
    t.bash("echo .env >> .gitignore; ls -la .env; git commit -m 'Ignore .env'"),
    t.bash("source .env/bin/activate; npm install"),
  }) do
    t.silent(protect(event, world(files)))
  end
  t.asks(protect(t.bash("cat .env\n'"), world()), "cannot tell")
  t.denies(protect(t.read("cert.pem"), world(files)), "secrets")
end)

t.case("protect-files: generated files, and the hooks themselves", function()
  t.denies(protect(t.edit("web/yarn.lock", "a", "b"), world()), "not be edited directly")
  t.denies(protect(t.bash("echo x > .git/hooks/pre-commit"), world()), ".git/hooks/pre-commit")
  for _, command in ipairs({
    "tee .claude/settings.json",
    "rm -rf .claude",
    "mv x .claude/policy.lua",
    "cp x ~/.claude/settings.json",
  }) do
    t.asks(protect(t.bash(command), world()), "hooks")
  end
  local elsewhere = t.hook("/home/dev/project/ops/rules.lua")
  t.asks(
    elsewhere(t.write("ops/rules.lua"), world({ ["ops/rules.lua"] = "use('protect-files')" })),
    "hooks"
  )
end)

t.case("protect-files: options", function()
  local hook = t.hook(
    "-e",
    [[use("protect-files", {
    secrets = { "config/prod.yml" }, read_only = { "vendor/" }, ask = { "*.sql" },
    exempt = { ".env.test" }, confine = { writer = { "docs" } },
  })]]
  )
  t.denies(hook(t.read("config/prod.yml"), world()), "config/prod.yml")
  t.denies(hook(t.write("vendor/a"), world()), "vendor/a")
  t.asks(hook(t.write("a.sql"), world()), "a.sql")
  t.silent(hook(t.read(".env.test"), world()))
  local present = world({ ["config/prod.yml"] = "" })
  for _, command in ipairs({ "rm -rf config", "mv config old", "find config -name '*.yml' -delete" }) do
    t.asks(hook(t.bash(command), present), "config/prod.yml")
  end
  t.silent(hook(t.bash("cp a config/; rm config/dev.yml; chmod -R u+w ."), present))
  t.silent(hook(t.bash("mkdir config"), world()))
  local braces = t.hook("-e", "use('protect-files', { secrets = { '*.{yml,yaml}' } })")
  t.denies(braces(t.read("a.yaml"), world()), "a.yaml")
  local globbed = t.hook("-e", "use('protect-files', { confine = { writer = { 'docs/**' } } })")
  t.fails(globbed(t.bash("ls")), "not globs")
  local writer = { agent_type = "writer" }
  t.silent(hook(t.bash("cat src/a > docs/b", writer), world()))
  t.denies(hook(t.write("docs-old/a", "", writer), world()), "only in docs")
  t.asks(hook(t.bash("make", writer), world()), "cannot tell")
  t.silent(hook(t.bash("make", { agent_type = "other" }), world()))
end)

t.case("protect-files: a long call is given up once it is late", function()
  local wait =
    "on('PreToolUse', function() %s repeat until require('tool').late() end) use('protect-files')"
  local long = t.bash(("git add a\n"):rep(2000))
  for parse_first, reason in pairs({
    [""] = "in time",
    ["require('tool').commands()"] = "2000 commands",
  }) do
    t.asks(t.hook("--timeout=4", "-e", wait:format(parse_first))(long, world()), reason)
  end
end)
