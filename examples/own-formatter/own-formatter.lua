-- Formats SQL files with sqlfmt, in a project whose pyproject.toml has settings for it.

local fs = require("fs")
local proc = require("proc")
local toml = require("toml")
local tool = require("tool")

on("PostToolUse", "Write|Edit", function()
  local project = assert(toml.decode(fs.read("pyproject.toml") or ""))
  if not (project.tool and project.tool.sqlfmt) then return end
  for _, file in ipairs(tool.writes()) do
    if file:find("%.sql$") then assert(proc.run({ "sqlfmt", "--quiet", file })) end
  end
end)
