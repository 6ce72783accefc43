-- The text of the files that a command hands to a database.

local shell = require("shell")
local tool = require("tool")

local script_files = {}

---@param command shell.Command
---@return shell.Command
local function outermost(command) return command.wrapper and outermost(command.wrapper) or command end

---The files that a command reads or loads: its own, or those on its stdin, also through `cat`.
---@param command shell.Command
---@return string[] paths
local function inputs(command)
  local paths, stdin = {}, command.stdin
  local readers = { command.remote and outermost(command) or command } -- it opens the redirections
  local feeder = stdin and stdin.kind == "pipe" and stdin.commands[1] or nil
  if feeder and feeder.program == "cat" then readers[2] = feeder end
  for _, reader in ipairs(readers) do
    for _, use in ipairs((shell.files(reader))) do
      if use.action == "read" or use.action == "load" then paths[#paths + 1] = use.path end
    end
  end
  return paths
end

---@param command shell.Command
---@param named string[] more files, as the command names them
---@return { path: string, text: string }[]
function script_files.read_by(command, named)
  local paths, files = inputs(command), {}
  for _, name in ipairs(named) do
    paths[#paths + 1] = shell.path(command, name)
  end
  for _, p in ipairs(paths) do
    local text = shell.is_known(p) and tool.text(p)
    files[#files + 1] = text and { path = p, text = text } or nil
  end
  return files
end

return script_files
