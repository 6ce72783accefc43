local t = require("testing")

local hook = t.hook("own-formatter.lua")
local edit = t.write("a.sql", "", { hook_event_name = "PostToolUse" })

local function runs(settings)
  return hook(edit, { files = { ["pyproject.toml"] = settings }, programs = { sqlfmt = {} } }).runs
end

t.case("sqlfmt runs only where the project has chosen it", function()
  t.equal(runs("[tool.sqlfmt]\nline_length = 100")[1][1], "sqlfmt")
  t.equal(runs("[tool.black]"), {})
end)
