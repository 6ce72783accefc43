local json = require("json")
local path = require("path")
local re = require("re")
local secrets = require("secrets")
local t = require("testing")

t.case("json keeps its values", function()
  local text = '{"a":[],"b":{},"c":null,"d":120000,"e":0.1,"f":[[]],"g":"[]"}'
  t.equal(json.encode((json.decode(text))), text)
  t.equal(math.type(json.decode("120000")), "integer")
  t.equal(json.encode({ json.array(), {}, json.null }), "[[],{},null]")
  t.equal(json.decode([["\ud83d"]]), "\u{FFFD}")
  for _, bad in ipairs({ "", "NaN", "0x10", "{", "[1,]", "{} x", "1\0" }) do
    t.contains(select(2, json.decode(bad)), "invalid JSON", bad)
  end
  local cycle = {}
  cycle[1] = cycle
  for _, bad in ipairs({ print, 0 / 0, { 1, a = 2 }, cycle }) do
    t.raises(function() json.encode(bad) end, "JSON cannot represent")
  end
end)

t.case("re", function()
  t.equal(
    { re.match("x é=1", [[(?<key>.)=(\d)]]) },
    { { [0] = "é=1", "é", "1", key = "é" }, 3, 6 }
  )
  t.equal({ re.gsub("a=1 b=2", [[(?<k>\w)=(\d)]], "$2${k}$$") }, { "1a$ 2b$", 2 })
  t.equal(re.gsub("ab", ".", function(match) return match[0] == "a" and "x" end), "xb")
  t.equal(re.gsub("aé", "", "-"), "-a-é-")
  t.equal(re.split("a, b,", ", ?"), { "a", "b", "" })
  t.equal(re.test("\xff key \xfe", "key"), true)
  t.equal(re.test("a.b (c)", "^" .. re.escape("a.b (c)") .. "$"), true)
  t.equal(re.compile("A", "i"):test("a"), true)
  t.equal(re.test(("ab"):rep(1e5) .. "c", "^(?:(a)|b)*c"), true)
  t.raises(function() re.test("", "(") end, "bad pattern")
end)

t.case("path", function()
  t.equal(path.normalise("/a/./b//../c/"), "/a/c")
  t.equal(path.normalise("a/../../b"), "../b")
  t.equal(path.join("a", "/b", "c"), "/b/c")
  t.equal(
    { path.dirname("/a/b.tar.gz"), path.basename("/a/b/"), path.extension("b.tar.gz") },
    { "/a", "b", "gz" }
  )
  t.equal(path.extension(".env"), nil)
  t.equal(
    { path.relative("/a/b/c", "/a/d"), path.relative("/a", "/a"), path.relative("/", "/a") },
    { "../b/c", ".", ".." }
  )
  t.equal(
    { path.inside("/none/a/b", "/none/a"), path.inside("/none/ab", "/none/a") },
    { true, false }
  )
  t.equal(path.resolve("/proc/self/root/none/x"), "/none/x")
end)

t.case("globs", function()
  for _, row in ipairs({
    { "a/b/c.ts", "*.ts", true },
    { "a/b/c.tsx", "*.ts", false },
    { "src/a/b", "src/**", true },
    { "x/src/a", "src/**", false },
    { "x/src/a", "**/src/**", true },
    { "a/b/c", "a/**/c", true },
    { "a/c", "./a/c", true },
    { "x/vendor/a", "vendor/", true },
    { "é1", "?[0-9]", true },
    { "a*", "a\\*", true },
    { "/etc/x", "//etc/*", true },
    { os.getenv("HOME") .. "/.ssh/k", "~/.ssh", true },
    { ".env.example", { ".env*", "!*.example" }, false },
    { ("a"):rep(200), ("*a"):rep(30) .. "b", false },
  }) do
    t.equal(path.matches(row[1], row[2]), row[3], row[1] .. " " .. json.encode(row[2]))
  end
end)

-- Made-up keys, put together here so that no scanner takes them for real.
local function filler(length) return ("aB3dE6gH9k"):rep(20):sub(1, length) end
local KEYS = {
  ["GitHub token"] = "ghp_" .. filler(36),
  ["GitLab token"] = "glpat-" .. filler(20),
  ["AWS access key"] = "AKIA" .. filler(16):upper(),
  ["Anthropic API key"] = "sk-ant-api03-" .. filler(90),
  ["OpenAI API key"] = "sk-proj-" .. filler(60),
  ["Stripe key"] = "sk_live_" .. filler(24),
  ["Slack token"] = "xoxb-1234567890-" .. filler(24),
  ["Google API key"] = "AIza" .. filler(35),
  ["npm token"] = "npm_" .. filler(36),
}

t.case("secrets are found in text of any size", function()
  for kind, key in pairs(KEYS) do
    for _, padding in ipairs({ "", (" task-1"):rep(20000) }) do
      t.equal(
        secrets.mask(padding .. "\nk=" .. key .. ";"),
        padding .. "\nk=[masked by luahook: " .. kind .. "];",
        kind
      )
      t.equal(secrets.find(padding .. "\n" .. key)[1].line, 2)
    end
  end
  t.equal(
    secrets.mask("db://me:s3cr3t@host"),
    "db://me:[masked by luahook: password in a URL]@host"
  )
  local head = "-----BEGIN RSA PRIVATE" .. " KEY-----"
  for _, rest in ipairs({ "\n-----END RSA PRIVATE KEY-----", "" }) do
    t.equal(secrets.mask(head .. ("\n" .. filler(64)):rep(3) .. rest):find(filler(20)), nil)
  end
end)

t.case(
  "what only looks like a secret is left alone",
  function()
    t.equal(
      secrets.find({
        "da39a3ee5e6b4b0d3255bfef95601890afd80709",
        "8c1dc08e-bdae-4e9b-8485-61cdf06f26f8",
        "AKIAIOSFODNN7EXAMPLE",
        "ghp_" .. ("x"):rep(36),
        "postgres://user:password@localhost https://me:${TOKEN}@host https://host:8080/a@b",
        "task-" .. filler(40),
        (secrets.mask("db://me:s3cr3t@host")),
      }),
      {}
    )
  end
)

t.case("a masked value keeps its shape", function()
  local masked = secrets.mask({ a = json.array(), b = { KEYS["npm token"], 1, json.null } })
  t.equal(json.encode(masked), '{"a":[],"b":["[masked by luahook: npm token]",1,null]}')
  t.equal(secrets.masks(masked), 1)
end)
