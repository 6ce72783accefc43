local t = require("testing")

local KEY = "ghp_" .. ("aB3dE6gH9"):rep(4)
local MASK = "[masked by luahook: GitHub token]"

local secrets = t.hook("guard-secrets")

t.case("guard-secrets: a key goes into no prompt and no file, and is not repeated", function()
  for _, event in ipairs({
    t.prompt("Use " .. KEY),
    t.write("a", KEY .. ("\ntext"):rep(20000)),
    t.edit("a", "x", KEY),
    t.tool("MultiEdit", { file_path = "a", edits = { { new_string = "" }, { new_string = KEY } } }),
    t.tool("NotebookEdit", { notebook_path = "a", new_source = KEY }),
    t.bash("cat > a <<E\n" .. KEY .. "\nE"),
  }) do
    local result = secrets(event)
    t.denies(result, "GitHub token")
    t.equal(result.stderr:find(KEY), nil)
  end
  t.equal(secrets(t.prompt(KEY)).fields, { suppressOriginalPrompt = true })
  t.silent(secrets(t.edit("a", KEY, "os.environ['TOKEN']")))
end)

t.case("guard-secrets: output is masked in its shape, and a mask is not written back", function()
  local response = { stdout = "a " .. KEY, stderr = "", interrupted = false }
  t.equal(
    secrets(t.bash("env", { tool_response = response })).output,
    { stdout = "a " .. MASK, stderr = "", interrupted = false }
  )
  t.equal(secrets(t.tool("mcp__a__b", {}, { tool_response = KEY })).output, MASK)
  t.equal(secrets(t.event("PostToolUse")).output, nil)
  t.denies(secrets(t.write("config", "token = " .. MASK)), "mask")
end)

t.case("guard-secrets: a failed command's output ends the turn, and so does a failure", function()
  local result = secrets(
    t.event(
      "PostToolBatch",
      { tool_calls = { { tool_name = "Bash", tool_response = "Exit code 1\n" .. KEY } } }
    )
  )
  t.denies(result)
  t.contains(result.message, "GitHub token")
  t.equal(secrets(t.event("PostToolBatch", { tool_calls = 1 })).verdict, "halt")
end)

local PASSWORD = "plum-Tractor-41-lake"
local WORLD =
  { files = { [".env"] = "APP_NAME=shop\nPORT=3000\nSMTP_PASSWORD=" .. PASSWORD .. "\n" } }

local function printing(stdout, fields)
  fields = fields or {}
  fields.tool_response = { stdout = stdout, stderr = "" }
  return t.bash("make", fields)
end

local function failing(text)
  return t.event("PostToolBatch", { tool_calls = { { tool_name = "Bash", tool_response = text } } })
end

---What the model reads of an output, with # for each mask.
local function seen(stdout, world, hook, fields)
  local result = (hook or secrets)(printing(stdout, fields), world)
  t.silent(result)
  return result.output and result.output.stdout:gsub("%[masked.-%]", "#") or stdout
end

t.case("guard-secrets: a value from a dotenv file or the environment is masked anywhere", function()
  local output = secrets(printing("shop on 3000 as " .. PASSWORD .. "."), WORLD).output.stdout
  t.equal(output, "shop on 3000 as [masked by luahook: value of SMTP_PASSWORD].")
  t.silent(secrets(failing(output), WORLD))
  t.denies(secrets(failing("535 refused " .. PASSWORD), WORLD), "value of SMTP_PASSWORD")
  t.equal(seen(PASSWORD), PASSWORD)
  t.equal(seen(PASSWORD .. " and " .. PASSWORD, WORLD), "# and #")
  local slashed = "/" .. ("aB3dE6gH9"):rep(2) .. "/x+"
  t.equal(seen(slashed, { env = { APP_SECRET = slashed } }), "#")
  for _, name in ipairs({ "JIRA_API_TOKEN", "PGPASSWORD", "DB_PASS", "MYSQL_PWD", "clientSecret" }) do
    t.equal(seen(PASSWORD, { env = { [name] = PASSWORD } }), "#", name)
  end
  for _, name in ipairs({ ".env.local", "prod.env", ".envrc", ".dev.vars", "apps/web/api/.env" }) do
    t.equal(seen(PASSWORD, { files = { [name] = "API_KEY=" .. PASSWORD } }), "#", name)
  end
  local deep = { files = { ["a/b/c/d/e.f/.env"] = "API_KEY=" .. PASSWORD } }
  t.equal(seen(PASSWORD, deep, nil, { cwd = require("path").project() .. "/a/b/c/d/e.f/g" }), "#")
end)

t.case("guard-secrets: a dotenv file is read as people write and save it", function()
  for _, form in ipairs({
    "\u{FEFF}TOKEN=%s",
    "A=1\r\nTOKEN=%s\r\n",
    'export TOKEN="%s" # mail',
    "  TOKEN = '%s'",
    "TOKEN=%s  # mail",
    "TOKEN: %s",
    "# TOKEN=%s",
    'NOTE="two\nlines"\nEMPTY=""\nTOKEN=`%s`',
    "DATABASE_URL=postgres://app:%s@localhost/app",
  }) do
    t.equal(seen(PASSWORD, { files = { [".env"] = form:format(PASSWORD) } }), "#", form)
  end
  local wide = "\xFF\xFE" .. ("TOKEN=" .. PASSWORD .. "\r\n"):gsub(".", "%0\0")
  t.equal(seen(PASSWORD, { files = { [".env"] = wide } }), "#")
end)

t.case("guard-secrets: a value is masked as programs quote it", function()
  local world = { files = { [".env"] = [[SECRET='plum&"Tra$tor 41']] } }
  for _, spelling in ipairs({
    [[plum&"Tra$tor 41]],
    [[plum&\"Tra$tor 41]],
    [[plum\u0026\"Tra$tor 41]],
    [[plum%26%22Tra%24tor%2041]],
    [[plum&\"Tra\$tor 41]],
    [[plum&"Tra$$tor 41]],
  }) do
    t.equal(seen("<" .. spelling .. ">", world), "<#>")
  end
end)

t.case("guard-secrets: short and ordinary values, and other names, are left alone", function()
  for _, line in ipairs({
    "PASSWORD=x7Kq",
    "PASSWORD=postgres",
    "PASSWORD=development",
    "PASSWORD=password123",
    "JWT_SECRET=dev-secret-key",
    "API_KEY=your-key-goes-here",
    "TOKEN=${OTHER_TOKEN}",
    "MAX_TOKENS=10000000",
    "SORT_KEY=created_at",
    "GOOGLE_APPLICATION_CREDENTIALS=./keys/account.json",
    "AUTH_TOKEN_URL=https://auth.test/v2/token",
    "TOKEN_FILE=" .. PASSWORD,
    "SECRET_NAME=" .. PASSWORD,
    "GIT_AUTHOR_NAME=" .. PASSWORD,
    "NEXT_PUBLIC_API_KEY=" .. PASSWORD,
    "OLDPWD=" .. PASSWORD,
    "PWD=/home/u/Proj2/x",
    "SSH_KEY=/tmp/k-x7Kq2mZp/my café/id",
  }) do
    local value = line:match("=(.*)")
    t.equal(seen(value, { files = { [".env"] = line } }), value, line)
  end
  local line = "TOKEN=" .. PASSWORD
  t.equal(seen(PASSWORD, { files = { [".env"] = line, [".env.example"] = line } }), PASSWORD)
  t.equal(seen(PASSWORD, { files = { ["node_modules/a/.env"] = line } }), PASSWORD)
end)

t.case("guard-secrets: a known value goes into no file, and a made-up password may", function()
  t.denies(secrets(t.write("mail.js", ("login('%s')"):format(PASSWORD)), WORLD), "SMTP_PASSWORD")
  t.denies(secrets(t.prompt("Try " .. PASSWORD), WORLD), "SMTP_PASSWORD")
  t.silent(secrets(t.write("a_test.js", 'const password = "x7Kq2mZp9Lw4";'), WORLD))
  t.denies(secrets(t.write("a", "[masked by luahook: value of SMTP_PASSWORD]")), "mask")
end)

t.case("guard-secrets: a patch is judged by the lines that it adds", function()
  local function patch(sign)
    local form = "*** Begin Patch\n*** Update File: a\n@@\n%s%s\n+b\n*** End Patch"
    return secrets(t.tool("apply_patch", { command = form:format(sign, KEY) }))
  end
  t.denies(patch("+"), "GitHub token")
  t.silent(patch("-"))
  t.silent(patch(" "))
end)

t.case("guard-secrets: exempt values and variables are free, and no others", function()
  local hook =
    t.hook("-e", ("use('guard-secrets', { exempt_values = { %q, 'SMTP_PASSWORD' } })"):format(KEY))
  local text = ("%s SMTP_PASSWORD=%s %s "):format(KEY, PASSWORD, PASSWORD)
  t.equal(seen(text .. KEY:upper():gsub("GHP", "ghp"), WORLD, hook), text .. "#")
  for _, event in ipairs({ t.write("a", text), t.prompt(text), failing(text) }) do
    t.silent(hook(event, WORLD))
  end
end)

t.case("guard-secrets: exempt files may be written, and what they hold is no secret", function()
  local hook = t.hook("-e", "use('guard-secrets', { exempt = { 'samples/', '.env.ci' } })")
  t.silent(hook(t.write("samples/new/key", KEY)))
  t.silent(hook(t.bash("echo " .. KEY .. " > samples/key")))
  t.denies(hook(t.bash("echo " .. KEY .. " | tee samples/key src/key")))
  t.asks(hook(t.bash("echo " .. KEY .. " | ./store")))
  t.denies(hook(t.write("samples/key", MASK)), "mask")

  local line = ("aB3dE6gH"):rep(8)
  local function key(gap, body) return "-----BEGIN PRIVATE" .. " KEY-----" .. (gap .. body):rep(2) end
  local world = { files = { ["samples/a/b"] = KEY .. "\n" .. key("\n", line) } }
  world.files[".env.ci"], world.files[".env"] = "TOKEN=" .. PASSWORD, "TOKEN=pear-Lorry-52-pond"
  local free = ("%s %s %s"):format(KEY, PASSWORD, key("\n  2\t", line))
  t.equal(seen(free, world, hook), free)
  t.silent(hook(failing(free), world))
  t.equal(seen("pear-Lorry-52-pond", world, hook), "#")
  t.denies(hook(failing(key("\n", line:reverse())), world), "private key")
end)

t.case("guard-secrets: the user hears of the options, and the model does not", function()
  for _, event in ipairs({ t.write("a", KEY), t.prompt(KEY), failing(KEY) }) do
    local result = secrets(event)
    t.contains(result.message, "exempt_values")
    t.equal(result.reason:find("exempt"), nil)
  end
end)
