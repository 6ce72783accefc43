-- The files of a call: those of its commands, of its patches, and of the tool's own fields.

local Files = require("shell.files.list")
local check = require("base.check")
local commands = require("shell.files.commands")
local file = require("host.file")
local is_known = require("base.is_known")
local patch = require("calls.patch")
local pathname = require("base.pathname")
local place = require("shell.eval.place")
local project = require("runtime.project")
local run = require("runtime.run")
local mcp_files = require("calls.mcp_files")
local tables = require("base.tables")

local M = {}

---@class calls.Files: shell.Files
---@field sections calls.Section[] of its patches

---@alias calls.Field fun(name: string, wanted: string): any

---@param command shell.Command
---@return boolean
local function may_patch(command)
  if command.remote then return false end
  if command.program ~= "git" then
    return command.program == "apply_patch" or command.program == "patch"
  end
  return tables.set(command.argv)["apply"] == true
end

---@param files calls.Files
---@param sections calls.Section[]
---@param problem string?
local function add_patch(files, sections, problem)
  if problem then files:add_unknown(nil, problem, nil, true) end
  for _, section in ipairs(sections) do
    files:add(section.to and "move" or section.action, section.path)
    if section.to then files:add("write", section.to) end
  end
  tables.extend(files.sections, sections)
end

---@param name string
---@return string
local function path_of(name) return place.of(pathname.from_home(name), project.cwd()) end

---@param used agents.Tool
---@param field calls.Field
---@return shell.Action
local function action_of(used, field)
  if used.writes then return used.reads and "edit" or "write" end
  local mode = used.mode and field(used.mode, "string?")
  return (mode == "count" or mode == "files_with_matches") and "test" or "read"
end

---@param files calls.Files
---@param used agents.Tool
---@param field calls.Field
local function add_named(files, used, field)
  local names = tables.copy(used.files and field(used.files, "table?") or {})
  local is_optional = used.searches or used.optional or names[1]
  names[#names + 1] = field(used.file, is_optional and "string?" or "string")
  if used.searches and not names[1] then names[1] = "." end
  local action = action_of(used, field)
  local globs = used.selects and field(used.selects, "string?")
  for _, name in ipairs(names) do
    local path = path_of(check.expect(name, "string", "a path in the event's tool_input"))
    files:add(action, path)
    if globs then files:add_selection(action, path, globs) end
  end
end

---@param call { commands: shell.Command[], complete: boolean }
---@param used agents.Tool
---@param field calls.Field
---@param late fun(): boolean whether to give up on many commands
---@return calls.Files
function M.of(call, used, field, late)
  local files = call.commands[1] and commands.files(call.commands, call.complete, late)
    or Files.new(call.complete)
  ---@cast files calls.Files
  files.sections = {}
  for _, command in ipairs(call.commands) do
    if may_patch(command) then add_patch(files, patch.of_command(command)) end
  end
  if used.patch then add_patch(files, patch.read(field(used.patch, "string"), project.cwd())) end
  if used.file then
    add_named(files, used, field)
  elseif used.url then -- VS Code's tool fetches files too
    for _, url in ipairs(field("urls", "table?") or { field(used.url, "string?") }) do
      local name = pathname.from_uri(url)
      if name ~= url then files:add("read", path_of(name)) end
    end
  elseif used.is_unknown then
    for _, named in ipairs(mcp_files.files(run.event.tool_name, run.event.tool_input)) do
      files:add(named.action, path_of(named.name))
    end
  end
  return files
end

---A way to resolve many paths that walks each folder once.
---@return fun(path: string): string
local function resolver()
  local folders = {}
  return function(path)
    if file.readlink(path) then return pathname.resolve(path) or path end
    local folder = path:match("^(.*)/")
    folders[folder] = folders[folder] or (pathname.resolve(folder) or folder):gsub("/$", "")
    return folders[folder] == folder and path or folders[folder] .. path:sub(#folder + 1)
  end
end

---@param files calls.Files
---@return shell.Use[] # with their symlinks resolved
function M.uses(files)
  local resolve = resolver()
  for _, use in ipairs(files.uses) do
    local is_here = not use.remote and is_known(use.path)
    use.resolved = use.resolved or is_here and resolve(use.path) or nil
  end
  return files.uses
end

return M ---@lazy
