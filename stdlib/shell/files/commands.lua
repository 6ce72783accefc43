-- The files that shell commands read and write.

local Files = require("shell.files.list")
local mounts = require("shell.files.mounts")
local uses_of = require("shell.files.uses")

local M = {}

---@param commands shell.Command[]
---@param complete boolean
---@param late (fun(): boolean)? whether to give up; it is asked only of many commands
---@return shell.Files
function M.files(commands, complete, late)
  local files = Files.new(complete)
  for i, command in ipairs(commands) do
    if late and i % 500 == 0 and late() then
      files:doubt()
      files.gave_up = ("its %d commands are too many to judge in time"):format(#commands)
      break
    end
    local uses, unsure = uses_of(command)
    for _, use in ipairs(uses) do
      local mounted = command.remote and mounts.local_use(use)
      if mounted then files:add_use(mounted) end
      files:add_use(use)
    end
    for access, doubted in pairs(command.remote and {} or unsure) do
      if doubted then files:doubt(access) end
    end
  end
  return files
end

return M ---@lazy
