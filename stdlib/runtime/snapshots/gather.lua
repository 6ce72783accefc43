-- Lists what a snapshot is to hold, within its limits.

local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local store = require("runtime.snapshots.store")
local tables = require("base.tables")

local M = {}

local MAX_BYTES, MAX_FILES, MAX_VISITS = 256 << 20, 10000, 200000

---@class runtime.Gathered
---@field files table<string, runtime.Saved>
---@field partial table<string, true> the folders of which something is left out
---@field bytes integer
---@field count integer of the files and links
---@field visits integer
---@field store string the folder of the snapshots

---@param found runtime.Gathered
---@param saved runtime.Saved
local function add(found, saved)
  local known = found.files[saved.path]
  if known then
    known.maybe = known.maybe and saved.maybe
    return
  end
  found.files[saved.path], found.bytes = saved, found.bytes + (saved.size or 0)
  found.count = found.count + (saved.type == "directory" and 0 or 1)
  if found.bytes > MAX_BYTES then error("there is more than 256 MiB to copy", 0) end
  if found.count > MAX_FILES then error("there are more than 10,000 files to copy", 0) end
end

---@param found runtime.Gathered
---@param path string
---@param choose snapshot.Chooser
---@return boolean # whether all of it is taken
local function visit(found, path, choose)
  found.visits = found.visits + 1
  if found.visits > MAX_VISITS then error("there are too many files to look through", 0) end
  local saved = store.describe(path)
  if saved.type == "absent" or saved.type == "other" or path == found.store then return true end
  local choice = choose(path, saved.type == "directory")
  local is_whole = choice == "copy" or choice == "maybe"
  saved.maybe = choice == "maybe" or nil
  if is_whole then add(found, saved) end
  if choice and saved.type == "directory" then
    local names, problem = filesystem.list(path, "unsorted")
    for _, name in ipairs(names or choice ~= "copy" and {} or error(problem, 0)) do
      is_whole = visit(found, (path == "/" and "" or path) .. "/" .. name, choose) and is_whole
    end
    found.partial[path] = not is_whole or nil
  end
  return is_whole
end

---@type snapshot.Chooser
local function everything() return "copy" end

---A path with the links above it resolved, but not one at its end.
---@param path string absolute
---@return string
function M.locate(path)
  if (path .. "/"):find("/%.%./$") then return pathname.resolve(path) or path end
  local folder, name = path:match("^(.*/)(.*)")
  return pathname.join(pathname.resolve(folder) or folder, name)
end

---Raises if there is too much, or if something cannot be read.
---@param targets snapshot.Target[] with absolute paths
---@return runtime.Saved[] files sorted
---@return runtime.Gathered found
function M.list(targets)
  local own = store.folder()
  local found = { files = {}, partial = {}, bytes = 0, count = 0, visits = 0 }
  found.store = pathname.resolve(own) or own
  for _, target in ipairs(targets) do
    local path = M.locate(target.path)
    if not pathname.below(path, found.store) then
      visit(found, path, target.choose or everything)
    end
  end
  return tables.map(tables.keys(found.files), function(path) return found.files[path] end), found
end

return M ---@lazy
