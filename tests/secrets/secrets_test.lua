local secrets = require("secrets")
local t = require("testing")

-- Every value is made up, and put together here so that no scanner takes it for real.
local function drawn(alphabet, length)
  local characters = {}
  for i = 1, length do
    local at = math.random(#alphabet)
    characters[i] = alphabet:sub(at, at)
  end
  return table.concat(characters)
end
local LOWER, DIGITS = "abcdefghijklmnopqrstuvwxyz", "0123456789"
local BASE62 = LOWER .. LOWER:upper() .. DIGITS
local function alnum(length) return drawn(BASE62, length) end
local function hex(length) return drawn("0123456789abcdef", length) end
math.randomseed(14)

local function masked(text, options) return (secrets.mask(text, options):gsub("%[masked.-%]", "#")) end

local JWT = "eyJ" .. alnum(30) .. ".eyJ" .. alnum(200) .. "." .. alnum(40) .. "-_" .. alnum(40)
local KEYS = {
  ["GitHub token"] = { "ghs_1234567_" .. JWT, "ghs_" .. alnum(36) },
  ["Google OAuth secret"] = { "ya29" .. ".c." .. alnum(200), "ya29" .. ".a0" .. alnum(100) },
  ["Bedrock API key"] = { "ABSK" .. alnum(127) .. "=", "bedrock-api-key-" .. alnum(900) .. "==" },
  ["Azure AD client secret"] = { "a.c8Q~" .. alnum(16) .. "~_" .. alnum(16) },
  ["Atlassian token"] = { "ATATT3" .. alnum(177) .. "=" .. hex(8), "ATBB" .. alnum(32) },
  ["Terraform Cloud token"] = { alnum(14) .. ".atlasv1." .. alnum(67) },
  ["GitLab token"] = { "glpat-" .. alnum(30) .. ".01." .. alnum(9), "GR1348941" .. alnum(20) },
  ["Vault token"] = { "hvs." .. alnum(95), "hvb." .. alnum(140), "hvr." .. alnum(24) },
  ["Slack token"] = {
    "xoxe.xoxp-1-" .. alnum(160),
    "xoxc-12345-" .. alnum(40),
    "xoxd-" .. alnum(30) .. "%2F" .. alnum(60),
    "xwfp-12345-" .. alnum(40),
  },
  ["Stripe key"] = { "rk_prod_" .. alnum(24), "sk_org_live_" .. alnum(60), "sk_org_" .. alnum(60) },
  ["Linear key"] = { "lin_api_" .. alnum(40), "lin_oauth_" .. hex(64) },
  ["Notion token"] = { "ntn_" .. drawn(DIGITS, 11) .. alnum(35), "secret_" .. alnum(43) },
  ["Fly token"] = { "fm2_" .. alnum(300) .. "+/a==", "fo1_" .. alnum(43) },
  ["Grafana token"] = { "glsa_" .. alnum(32) .. "_" .. hex(8), "glc_" .. alnum(120) .. "=" },
  ["Databricks token"] = { "dapi" .. hex(32), "dapi" .. hex(32) .. "-2" },
  ["Sentry token"] = { "sntryu_" .. hex(64), "sntrys_eyJ" .. alnum(120) .. "=_" .. alnum(43) },
  ["PlanetScale token"] = { "pscale_tkn_" .. alnum(43), "pscale_pw_" .. alnum(43) },
  ["Supabase key"] = { "sbp_" .. hex(40) },
  ["Hugging Face token"] = { "hf_" .. drawn(LOWER .. LOWER:upper(), 34) },
}
for prefix in ("oas cbt ft imt agent soat ffct wt rtr"):gmatch("%S+") do
  table.insert(KEYS["GitLab token"], ("gl%s-%s"):format(prefix, alnum(24)))
end

t.case("secrets: each provider's key is masked whole", function()
  for kind, keys in pairs(KEYS) do
    for _, key in ipairs(keys) do
      t.equal(
        secrets.mask(("see '%s'."):format(key)),
        ("see '[masked by luahook: %s]'."):format(kind)
      )
    end
  end
end)

t.case("secrets: a private key is masked with its lines numbered, and cut at either end", function()
  local lines =
    { "-----BEGIN PRIVATE" .. " KEY-----", alnum(64), alnum(64), alnum(64), alnum(22) .. "==" }
  lines[6] = "-----END PRIVATE" .. " KEY-----"
  for _, form in ipairs({
    "%6d\t%s\n",
    "%d→%s\n",
    "a-b/key.txt-%d-%s\r\n",
    "%d: +%s\n",
    "%d %s\\n",
  }) do
    for _, range in ipairs({ { 1, 6 }, { 1, 3 }, { 3, 6 } }) do
      local text = ""
      for i = range[1], range[2] do
        text = text .. form:format(i, lines[i])
      end
      local result = masked(text .. "the rest")
      t.equal(result:find(("%w"):rep(12)), nil, result)
      t.contains(result, "the rest")
    end
  end
  local certificate = table.concat(lines, "\n"):gsub("PRIVATE KEY", "CERTIFICATE")
  t.equal(secrets.find(certificate .. "\nPRIVATE KEY"), {})
end)

t.case("secrets: a random value after a secret's name is masked, and the rest stays", function()
  for _, form in ipairs({
    "PASSWORD=%s",
    "export DB_PASS='%s'",
    '"Env": ["PGPASSWORD=%s", "A=1"]',
    '{"token":"%s","id":1}',
    [[{\"client_secret\": \"%s\"}]],
    "      SECRET_KEY_BASE: %s\n",
    "apiKey = `%s`;",
    "'password' => '%s',",
    "STRIPE_KEY=%s",
    "//registry.test/:_authToken=%s",
    "Authorization: Bearer %s",
    "X-Api-Key: %s\r\n",
    "https://host.test/a?access_token=%s&page=2",
    "Server=db;Password=%s;Pooling=true",
    "login --password %s --verbose",
    "<password>%s</password>",
    "- name: DB_PASSWORD\n  value: %s",
    '{"name": "API_TOKEN", "value": "%s"}',
    '{"key": "PASSWORD=%s"}',
  }) do
    for _, value in ipairs({ alnum(20), hex(32), alnum(20) .. "+/" .. alnum(21) .. "=" }) do
      t.equal(masked(form:format(value)), form:format("#"))
      t.equal(secrets.find(form:format(value), { names = false }), {})
    end
  end
  t.equal(masked("DB_PASSWORD=plum-Tractor-41-lake"), "DB_PASSWORD=#")
  local value = alnum(24)
  t.equal(
    secrets.mask({ { id = alnum(1), api_key = value }, { Authorization = "Bearer " .. value } })[2],
    { Authorization = "Bearer [masked by luahook: password or token]" }
  )
  t.equal(#secrets.find({ { token = value }, { sha = hex(40), nextPageToken = alnum(30) } }), 1)
end)

t.case("secrets: nearly every generated value is taken for one", function()
  for _, kind in ipairs({
    { BASE62, 16 },
    { BASE62, 32 },
    { LOWER .. DIGITS, 32 },
    { "abcdef" .. DIGITS, 32 },
  }) do
    local found = 0
    for _ = 1, 500 do
      found = found + #secrets.find(('"token": "%s"'):format(drawn(kind[1], kind[2])))
    end
    t.equal(found >= 490, true, ("%d of 500 from %s, %d long"):format(found, kind[1], kind[2]))
  end
end)

t.case(
  "secrets: code that only mentions a name is left alone, as is what only resembles a key",
  function()
    for _, text in ipairs({
      "const token = await getAccessToken2(user);",
      "password = os.environ['DB_PASSWORD']",
      "password: process.env.S3_DB_PASSWORD,",
      "token: ${{ secrets.GH_TOKEN_V2 }}",
      "PASSWORD=${DB_PASSWORD:-postgres}",
      "apiKey: cfg.s3v4.k8sKey,",
      "secret = base64UrlEncodedSha256",
      "token = TLS1_3_RFC_AES_128_GCM_SHA256",
      'token_type: "urn:ietf:params:oauth:token-type:jwt"',
      '"password": "Enter your password"',
      "PASSWORD_FILE=/run/secrets/db1 TOKEN_URL=https://a.test/v2/x9 PWD=/home/Dev1/x7Kq2",
      'const TOKEN = "[A-Za-z0-9._~+/-]+=*"',
      "CAM_PASS_ERR = 0x00010000000",
      "POSTGRES_PASSWORD=postgres MYSQL_PASSWORD=Password123 API_KEY=your-key-1a2b3c4d",
      '"js-tokens": "^3.0.0 || ^4.0.0", "jsonwebtoken": "9.0.2-beta.1a"',
      ('"key": "%s", "publicKey": "%s", "token_id": "%s"'):format(alnum(20), alnum(40), hex(32)),
      ('"next_page_token": "%s", "author": "%s"'):format(alnum(40), alnum(20)),
      "postgres://app:app@localhost:5432/app postgres://shop:shop@db.prod.test/shop",
      "mysql://root:rootpw@127.0.0.1 redis://:hunter2@[::1]:6379 amqp://shop:shop_dev@rabbitmq:5672",
      "mongodb://shop:p4ssw0rd@localhost postgres://a:devpass1@host.docker.internal",
      "docker://alpine:3.19@sha256:" .. hex(64),
      "oci://ghcr.io:v1.2.3@sha512:" .. hex(128),
      "hf_tokenizerConfigurationLoaderFactory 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",
      "secret_" .. ("managerRotation"):rep(3):sub(1, 43),
      "sk-" .. ("learnPipeline"):rep(3),
    }) do
      t.equal(masked(text), text)
    end
  end
)

t.case("secrets: a real password in a URL is masked, whatever the host", function()
  t.equal(masked("postgres://app:hunter2@db.shop.test/a"), "postgres://app:#@db.shop.test/a")
  t.equal(masked(("redis://:%s@localhost"):format(alnum(20))), "redis://:#@localhost")
end)

t.case("secrets: no finding reaches from one string into another", function()
  local key = "ghp_" .. alnum(36)
  local rows =
    { "-----BEGIN PRIVATE" .. " KEY-----", "a\nb\n" .. key, "password:", alnum(64), key, key }
  local found = secrets.find(rows)
  t.equal(found[1], { kind = "GitHub token", from = 5, to = 44, line = 3 })
  t.equal({ #found, found[3].from, found[3].line }, { 3, 1, 1 })
  t.equal(secrets.mask({ [key] = false }), { ["[masked by luahook: GitHub token]"] = false })
  t.raises(function() secrets.find("", { name = false }) end, "unknown option")
end)
