-- Copies of files, which `luahook undo` brings back. A script cannot read a copy, so it needs no
-- grant to make one.

local awaited = require("runtime.snapshots.awaited")
local check = require("base.check")
local file = require("host.file")
local filesystem = require("base.filesystem")
local gather = require("runtime.snapshots.gather")
local host = require("host.answer")
local percent = require("base.percent")
local project = require("runtime.project")
local run = require("runtime.run")
local store = require("runtime.snapshots.store")
local tables = require("base.tables")

local snapshot = {}

local MAX_LABEL = 2000 -- bytes of a command

---Called for a target and for everything below it. "look" does not copy a folder itself, but
---descends into it. "maybe" copies a file that the call might change, and it is restored only if
---the call did. Nil leaves it out, with its contents.
---@alias snapshot.Chooser fun(path: string, is_folder: boolean): "copy"|"maybe"|"look"|nil

---@class snapshot.Target
---@field path string
---@field choose snapshot.Chooser? default: copy all

---@class snapshot.Taken
---@field id string? nil if there was nothing to copy
---@field paths string[] of the files and links in it, sorted

---@type fun(): runtime.Gathered[] what this call's snapshots hold
local taken = run.once(function() return {} end)

---@return table # what a manifest says about the call
local function about_call()
  local input = type(run.event.tool_input) == "table" and run.event.tool_input or {}
  local command = run.event.tool_name ~= "apply_patch" and input.command
  return {
    projects = tables.map(project.roots(), percent.encode),
    session = run.event.session_id,
    tool = run.event.tool_name,
    command = type(command) == "string" and percent.encode(command:sub(1, MAX_LABEL)) or nil,
  }
end

---@return boolean
local function is_late() return host.elapsed() > run.deadline - (run.deadline - run.started) / 4 end

---@param targets snapshot.Target[]
---@return snapshot.Taken
local function take(targets)
  local files, found = gather.list(targets)
  local result, list_file = { paths = {} }, awaited.list_file()
  for _, saved in ipairs(files) do
    result.paths[#result.paths + 1] = saved.type ~= "directory" and saved.path or nil
  end
  if list_file and not taken()[1] then file.remove(list_file) end -- from an earlier, equal call
  if files[1] then
    local name
    result.id, name = store.save(files, about_call(), is_late)
    if list_file then pcall(store.write, list_file, name .. "\n") end
  end
  table.insert(taken(), found)
  return result
end

---Copies files, links and folders: all of them, or none. A link is copied as a link, and what does
---not exist is skipped. The limits are 256 MiB and 10,000 files.
---@param targets (string|snapshot.Target)[] a relative path starts at the project
---@return snapshot.Taken? taken
---@return string? message
function snapshot.take(targets)
  local list = {}
  for i, target in ipairs(check.expect(targets, "table", "snapshot.take: the targets")) do
    target = type(target) == "table" and target or { path = target }
    list[i] = {
      path = project.absolute(check.expect(target.path, "string", "snapshot.take: a path")),
      choose = check.expect(target.choose, "function?", "snapshot.take: choose"),
    }
  end
  local ok, result = pcall(take, list)
  if ok then return result end
  if result == run.END then error(run.END) end
  return nil, tostring(result)
end

---Whether some script has taken a snapshot for this call, and nothing at these paths is missing
---from it.
---@param paths string[]
---@return boolean
function snapshot.holds(paths)
  for _, given in ipairs(check.expect(paths, "table", "snapshot.holds: the paths")) do
    local path = gather.locate(project.absolute(given))
    local _, _, errno = file.stat(path, true)
    local is_held = errno == file.ENOENT
    for _, found in ipairs(taken()) do
      is_held = is_held or found.files[path] ~= nil and not found.partial[path]
    end
    if not is_held then return false end
  end
  return taken()[1] ~= nil
end

---Call this after the tool call. It records the state of each file in the call's snapshots, so
---that `luahook undo` can tell the call's changes from later ones.
---@return true? ok
---@return string? message
function snapshot.note()
  local list_file = awaited.list_file()
  local names = list_file and filesystem.read(list_file)
  if not (list_file and names) then return true end
  file.remove(list_file)
  for name in names:gmatch("[%x-]+") do
    local ok, problem = pcall(store.note, store.folder() .. "/" .. name)
    if not ok then return nil, problem end
  end
  return true
end

return snapshot ---@lazy
