-- The snapshots that wait for their call to end. Every call asks, so this loads little.

local digest = require("base.digest")
local file = require("host.file")
local run = require("runtime.run")
local state_home = require("base.state_home")

local M = {}

M.PREFIX = ".call-"

---Some agents give a call no id. Its command or file is then the same before and after it.
---@return string
local function call_id()
  local event = run.event
  local input = type(event.tool_input) == "table" and event.tool_input or {}
  local subject = tostring(input.command or input.file_path or input.notebook_path or "")
  return tostring(event.tool_use_id or event.tool_name .. subject:sub(1, 1000) .. #subject)
end

---@return string? # the file that lists this call's snapshots
function M.list_file()
  local home = type(run.event.tool_name) == "string" and state_home()
  if not home then return nil end
  return ("%s/undo/%s%s"):format(
    home,
    M.PREFIX,
    digest(tostring(run.event.session_id) .. call_id())
  )
end

---@return boolean
function M.any()
  local name = M.list_file()
  return name ~= nil and file.stat(name) ~= nil
end

return M ---@lazy
