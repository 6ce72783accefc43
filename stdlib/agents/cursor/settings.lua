-- Cursor's settings, from its documentation: where the files are, and how hooks appear in them.

local adapter = require("agents.cursor.adapter")
local common = require("agents.settings")
local pathname = require("base.pathname")

---@class agents.CursorSettings: agents.Settings
local M = {
  root_word = ".",
  command = "command",
  timeout = "timeout",
  second = 1,
  flat = true,
  top = { version = 1 },
  closed = { field = "failClosed", value = true },
  also = { PreToolUse = "beforeReadFile" }, -- only there does it show a file's content
  aliases = {
    beforeShellExecution = "PreToolUse",
    beforeMCPExecution = "PreToolUse",
    beforeReadFile = "PreToolUse",
    beforeTabFileRead = "PreToolUse",
    afterShellExecution = "PostToolUse",
    afterMCPExecution = "PostToolUse",
    afterFileEdit = "PostToolUse",
    afterTabFileEdit = "PostToolUse",
  },
  trust = "open the project as a trusted workspace. These hook entries follow Cursor's \z
    documentation, but have not been tested with Cursor.",
}

function M.timeout_limits() return 30 end

function M.root(folder) return folder end

function M.file(scope, project)
  if scope == "user" then return common.home("CURSOR_CONFIG_DIR", ".cursor") .. "/hooks.json" end
  return scope == "project" and pathname.absolute(adapter.own_lines, project) or nil
end

function M.sources(folder)
  return {
    { scope = "user", file = M.file("user", folder) },
    { scope = "project", file = M.file("project", folder) },
  }
end

return M ---@lazy
