-- Carries out a restore: all of it, or none. What it replaces is moved aside until the end.

local file = require("host.file")
local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local store = require("runtime.snapshots.store")

local M = {}

local must = store.must

local WRITABLE = tonumber("200", 8)

---@class tools.Journal
---@field reversals fun()[] what takes each step back
---@field aside string[] what was replaced
---@field unlocked table<string, integer> the read-only folders that were made writable, with their modes

---@param path string
---@param mode integer
local function set_mode(path, mode)
  local fd = must(file.open(path, "read"))
  local ok, problem = file.chmod(fd, mode)
  file.close(fd)
  must(ok, ("%s: %s"):format(path, problem))
end

---A temporary name beside a path. If their folder is read-only, it is writable until the end.
---@param journal tools.Journal
---@param path string
---@return string
local function beside(journal, path)
  local folder = path:match("^.*/")
  local mode = must(file.stat(folder)).mode
  if mode & WRITABLE == 0 and pcall(set_mode, folder, mode | WRITABLE) then
    journal.unlocked[folder] = mode
  end
  return filesystem.temporary(folder)
end

---@param journal tools.Journal
---@param path string
local function created(journal, path)
  table.insert(journal.reversals, function() file.remove(path) end)
end

---@param journal tools.Journal
---@param path string
local function move_aside(journal, path)
  local aside = beside(journal, path)
  local ok, problem = file.rename(path, aside)
  must(ok, path .. tostring(problem):sub(#aside + 1))
  table.insert(journal.aside, aside)
  table.insert(journal.reversals, function() file.rename(aside, path) end)
end

---@param journal tools.Journal
---@param folder string
---@param mode integer
local function make_folder(journal, folder, mode)
  if file.stat(folder, true) then return end
  make_folder(journal, pathname.dirname(folder), tonumber("777", 8))
  local draft = beside(journal, folder)
  must(file.mkdir(draft, mode))
  created(journal, draft)
  must(file.rename(draft, folder))
  created(journal, folder)
end

---@param journal tools.Journal
---@param change tools.Change
local function put_back(journal, change)
  local saved, path = change.saved, change.saved.path
  if saved.type == "directory" then
    if change.now.type == "file" or change.now.type == "link" then move_aside(journal, path) end
    return make_folder(journal, path, filesystem.PRIVATE_FOLDER)
  end
  make_folder(journal, pathname.dirname(path), tonumber("777", 8))
  local draft = beside(journal, path)
  created(journal, draft)
  if saved.type == "link" then
    must(file.symlink(saved.target, draft))
  else
    local ok, problem = filesystem.copy(saved.copy, draft)
    must(ok, ("%s: %s"):format(path, problem))
    set_mode(draft, saved.mode)
  end
  if file.stat(path, true) then move_aside(journal, path) end
  must(file.rename(draft, path))
  created(journal, path)
end

---@param journal tools.Journal
---@param changes tools.Change[]
local function carry_out(journal, changes)
  for i = #changes, 1, -1 do
    if changes[i].saved.type == "absent" then move_aside(journal, changes[i].saved.path) end
  end
  for _, change in ipairs(changes) do
    if change.saved.type ~= "absent" then put_back(journal, change) end
  end
end

---Raises if a step fails, once it has taken back the steps before it.
---@param changes tools.Change[] none of them refused
function M.apply(changes)
  local journal = { reversals = {}, aside = {}, unlocked = {} }
  local ok, problem = pcall(carry_out, journal, changes)
  for i = ok and 0 or #journal.reversals, 1, -1 do
    journal.reversals[i]()
  end
  for _, aside in ipairs(ok and journal.aside or {}) do
    filesystem.remove_tree(aside)
  end
  for folder, mode in pairs(journal.unlocked) do
    pcall(set_mode, folder, mode)
  end
  must(ok, problem)
  for i = #changes, 1, -1 do -- last, since a folder may be read-only
    local saved = changes[i].saved
    if saved.type == "directory" then pcall(set_mode, saved.path, saved.mode) end
  end
end

return M ---@lazy
