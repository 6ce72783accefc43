-- The files that a call reads, and those that it writes.

---@class shell.Files
---@field reads { paths: string[], shapes: string[], complete: boolean }
---@field writes { paths: string[], shapes: string[], complete: boolean }
---@field seen table<string, true>
local Files = {}
Files.__index = Files

---@param complete boolean
---@return shell.Files
function Files.new(complete)
  return setmetatable({
    reads = { paths = {}, shapes = {}, complete = complete },
    writes = { paths = {}, shapes = {}, complete = complete },
    seen = {},
  }, Files)
end

---There may be more than can be told.
---@param access string? "reads", "writes", or by default both
function Files:doubt(access)
  self.reads.complete = self.reads.complete and access == "writes"
  self.writes.complete = self.writes.complete and access == "reads"
end

---@param command shell.Command
function Files:add_command(command)
  if command.remote then return end
  for _, redirect in ipairs(command.redirects) do
    local access = redirect.op == "<>" and "reads writes" or redirect.writes and "writes" or "reads"
    if redirect.file and redirect.file.text ~= "/dev/null" then
      require("shell.naming").word(self, access, command, redirect.file)
    end
  end
  if command.name == "" or command.calls_function then return end
  local role, partial, options, for_subcommand =
    require("shell.programs")(command.name or "", command.argv[2])
  if not role or partial then self:doubt() end
  if not role or role == "none" and options == "" then return end
  require("shell.operands")(self, command, role, options or "", for_subcommand and 3 or nil)
end

return Files
