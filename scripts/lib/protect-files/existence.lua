-- Checks whether a write would overwrite an existing file.

local fs = require("fs")
local path = require("path")
local re = require("re")
local shell = require("shell")

local M = {}

-- These read the text, since `[[` is no command and a command does not say what it waits for.
local FILE = [=[ \ -[efs] \ ["']? ([^\s"';|&]+) ["']? ]=]
local TEST = [=[(?: test | \[\[? )]=]
local IS_THERE = [=[(?: ^ | [;(\n] ) \s*]=] .. TEST .. FILE .. [=[[ \]]* \|\|]=]
local IS_NOT = [=[(?: ^ | [;(&\n] ) \s* (?:if\ )?]=]
  .. TEST
  .. [[\ !]]
  .. FILE
  .. [=[[ \]]* (?: && | [;\n] \s* then )]=]
local WAITS = ("(?x)(?| %s | %s ) [\\s{(]* $"):format(IS_THERE, IS_NOT)

---It is not on the disk, and the call brings no folder there that could hold it.
---@param call protect.Call
---@param use tool.Use
---@param p string
---@return boolean
function M.is_absent(call, use, p)
  if not use.resolved or fs.stat(p) then return false end
  for _, other in ipairs(call.uses) do
    if other == use then break end
    if other.from and (p .. "/"):find(other.path .. "/", 1, true) == 1 then return false end
  end
  return true
end

---Whether the call looks for a file of that name itself.
---@param p string
---@return boolean
function M.is_tested(p)
  for name in event.tool_input.command:gmatch(" %-[efs] [\"']?([^%s\"';|&]+)") do
    if path.basename(name) == path.basename(p) then return true end
  end
  return false
end

---Whether a use comes about only where there is no file, as in `[ -f .env ] || cp .env.example .env`.
---@param use tool.Use
---@return boolean
function M.waits_for_absence(use)
  local start = use.word and use.command.words[1].from
  local test = start and re.match(event.tool_input.command:sub(1, start - 1), WAITS)
  return test ~= nil and shell.path(use.command, test[1]) == use.path
end

return M
