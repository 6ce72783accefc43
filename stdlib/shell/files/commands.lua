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
      files:add_unknown(
        nil,
        ("its %d commands are too many to check in time"):format(#commands),
        nil,
        true
      )
      break
    end
    local uses, unknown = uses_of(command)
    for _, use in ipairs(uses) do
      local mounted = command.remote and mounts.local_use(use)
      if mounted then files:add_use(mounted) end
      files:add_use(use)
    end
    for _, access in ipairs(command.remote and {} or { "reads", "writes" }) do
      if unknown[access] then
        files:add_unknown(access, "a program may use other files", command)
      end
    end
  end
  return files
end

return M ---@lazy
