-- Scans each shell script that the agent writes, and hands it the findings.

local path = require("path")
local proc = require("proc")

on("PostToolUse", "Write|Edit", function()
  local file = event.tool_input.file_path
  if not path.matches(file, "*.sh") then return end
  local result =
    assert(proc.run({ "shellcheck", "--format=gcc", "--", file }, { env = { LC_ALL = "C.UTF-8" } }))
  if result.code ~= 0 then deny("shellcheck reports:\n" .. result.stdout .. result.stderr) end
end)
