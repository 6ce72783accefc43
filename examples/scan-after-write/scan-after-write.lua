-- Scans each shell script that the agent writes, and hands it the findings.

local path = require("path")
local proc = require("proc")
local tool = require("tool")

on("PostToolUse", "Write|Edit", function()
  local argv = { "shellcheck", "--format=gcc", "--" }
  for _, edit in ipairs(tool.edits()) do -- a patch has several
    if edit.kind ~= "delete" and path.matches(edit.path, "*.sh") then
      table.insert(argv, edit.path)
    end
  end
  if #argv == 3 then return end
  local result = assert(proc.run(argv, { env = { LC_ALL = "C.UTF-8" } }))
  if result.code ~= 0 then deny("shellcheck reports:\n" .. result.stdout .. result.stderr) end
end)
