-- Checks whether a write would overwrite an existing file.

local fs = require("fs")
local path = require("path")
local shell = require("shell")

local M = {}

local TESTS = { test = true, ["["] = true, ["[["] = true }

---The file whose presence a command tests.
---@param command shell.Command
---@return string? path
---@return boolean? # whether the test succeeds if the file is there
local function tested_file(command)
  local argv = command.argv
  local at = argv[2] == "!" and 3 or 2
  local count = #argv - (command.name == "[" and 1 or 0)
  if not TESTS[command.name] or count ~= at + 1 or not argv[at]:find("^%-[efs]$") then
    return nil
  end
  return shell.path(command, command.words[at + 1]), at == 2
end

---It is not on the disk, and the call brings no folder there that could hold it.
---@param call protect.Call
---@param use shell.Use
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
---@param call protect.Call
---@param p string
---@return boolean
function M.is_tested(call, p)
  for _, command in ipairs(call.commands) do
    local last = command.runs_if[#command.runs_if]
    local file = tested_file(command) or last and tested_file(last.command)
    if file and path.basename(file) == path.basename(p) then return true end
  end
  return false
end

---Whether a use comes about only where there is no file, as in `[ -f .env ] || cp .env.example .env`.
---@param use shell.Use
---@return boolean
function M.waits_for_absence(use)
  for _, condition in ipairs(use.command.runs_if) do
    local file, if_there = tested_file(condition.command)
    if file == use.path and if_there ~= condition.succeeded then return true end
  end
  return false
end

return M
