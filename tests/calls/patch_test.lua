local json = require("json")
local t = require("testing")

local WORLD = { env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/p" } }
local SHOW = [[print(require("json").encode((require("tool").writes())))]]

local function framed(body) return "*** Begin Patch\n" .. body .. "\n*** End Patch\n" end

local function written(event)
  local result = t.hook("-e", SHOW)(event, WORLD)
  t.silent(result)
  return (table.concat(json.decode(result.stderr), "|"):gsub("/p/", ""))
end

local function patch(text) return t.tool("apply_patch", { command = text }) end

local ADD = framed("*** Add File: a\n+x")

t.case("the files of a patch", function()
  for body, files in pairs({
    ["*** Add File: d/a\n+x\n*** Delete File: b\n*** Update File: /c\n@@ f\n-x\n+y"] = "d/a|b|/c",
    ["*** Update File: a\n*** Move to: b \n-x\n*** End of File\n*** Add File: c"] = "a|b|c",
    ["*** Environment ID: e\n*** Delete File: d/../a"] = "a",
    ["  *** Add File: a\t\n+x\n\u{A0}*** Delete File: b\u{3000}"] = "a|b",
    ["*** Update File: a\n *** Delete File: kept\n+*** Delete File: added"] = "a",
    ["*** Update File: a\n *** Move to: kept\n-x"] = "a",
    ['*** Add File: "a"\n*** Add File: ~/b\n*** Add File:  c\n*** Add File: $HOME'] = '"a"|~/b| c|$HOME',
    ["*** Add File: a\n+*** End Patch\n*** Add File: b"] = "a|b",
    ["*** Add File: a\nno mark\n*** Add File: b"] = "a|b",
  }) do
    t.equal(written(patch(framed(body))), files, body)
  end
end)

t.case("what may stand around a patch", function()
  for _, text in ipairs({
    "\n  " .. ADD .. "\n\n",
    ADD:sub(1, -2),
    (ADD:gsub("\n", "\r\n")),
    "<<'EOF'\n" .. ADD .. "EOF\n",
    "*** Add File: a\n+x",
  }) do
    t.equal(written(patch(text)), "a", text)
  end
end)

t.case("a patch through the shell", function()
  for command, files in pairs({
    ["apply_patch <<'EOF'\n" .. ADD .. "EOF"] = "a",
    ["cd web && applypatch <<EOF\n" .. ADD .. "EOF"] = "web/a",
    ["true; apply_patch '" .. ADD .. "'"] = "a",
    ["cat <<'EOF' | apply_patch\n" .. ADD .. "EOF"] = "a",
    ["printf '%s\\n' '*** Begin Patch' '*** Delete File: a' '*** End Patch' | apply_patch"] = "a",
    ["apply_patch \"$(cat <<'EOF'\n" .. ADD .. 'EOF\n)"'] = "a",
    ["bash -lc 'apply_patch <<E\n" .. ADD .. "E'"] = "a",
    ["cat <<'EOF'\n" .. ADD .. "EOF"] = "",
  }) do
    t.equal(written(t.bash(command)), files, command)
  end
end)
