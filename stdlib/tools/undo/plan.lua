-- Decides what a restore does with each path of a snapshot. It changes nothing.

local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local store = require("runtime.snapshots.store")

local M = {}

local CHUNK = 64 * 1024

---@class tools.Change
---@field saved tools.Saved
---@field now runtime.Saved what is at its path
---@field refusal string? why it is left alone
---@field can_force boolean?

---@class tools.UndoOptions
---@field force boolean?
---@field paths string[]? only these, and what is below them
---@field history tools.Snapshot[] all snapshots

---@param saved tools.Saved
---@param now runtime.Saved
---@return boolean
local function is_same(saved, now)
  if saved.stamp == now.stamp then return true end
  if saved.type ~= now.type or saved.size ~= now.size then return false end
  if saved.type == "link" then return saved.target == now.target end
  if saved.mode ~= now.mode then return false end
  for at = 0, (saved.size or 0) - 1, CHUNK do
    local chunk = filesystem.slice(now.path, at, CHUNK)
    if not chunk or chunk ~= filesystem.slice(saved.copy, at, CHUNK) then return false end
  end
  return true
end

---Whether a file is as its call left it. The restore of a later snapshot may have made it so again.
---@param change tools.Change
---@param copies fun(path: string): tools.Saved[]
---@return boolean
local function is_as_left(change, copies)
  local after = change.saved.after
  if after == change.now.stamp then return true end
  for _, other in ipairs(after and copies(change.now.path) or {}) do
    if other.stamp == after and is_same(other, change.now) then return true end
  end
  return false
end

---@param history tools.Snapshot[]
---@return fun(path: string): tools.Saved[]
local function index(history)
  local by_path
  return function(path)
    if not by_path then
      by_path = {}
      for _, snapshot in ipairs(history) do
        for _, saved in ipairs(not snapshot.problem and snapshot.files or {}) do
          by_path[saved.path] = by_path[saved.path] or {}
          table.insert(by_path[saved.path], saved)
        end
      end
    end
    return by_path[path] or {}
  end
end

---Whether the user has asked for a path. A folder above one that they name is wanted if it is gone.
---@param saved tools.Saved
---@param paths string[]?
---@return "named"|"above"|"all"|nil
local function wanted(saved, paths)
  if not paths then return "all" end
  local how
  for _, path in ipairs(paths) do
    if pathname.below(saved.path, path) then return "named" end
    how = how or saved.type == "directory" and pathname.below(path, saved.path) and "above" or nil
  end
  return how
end

---What stands in the way above a path.
---@param path string
---@param planned table<string, tools.Change>
---@return string? refusal
---@return boolean? is_new whether the restore makes a folder above it, so that nothing is there
local function look_above(path, planned)
  for slash in path:gmatch(".()/") do
    local folder = path:sub(1, slash --[[@as integer]] - 1)
    local change = planned[folder]
    local kind = (change and change.now or store.describe(folder)).type
    if kind == "absent" then return nil, true end
    if kind ~= "directory" then
      if change and change.saved.type == "directory" and not change.refusal then
        return nil, true
      end
      return ("%s is now a %s"):format(folder, kind == "link" and "symlink" or "file")
    end
  end
end

---A restore replaces a folder only if it is empty by then.
---@param changes tools.Change[]
---@param planned table<string, tools.Change>
local function spare_folders(changes, planned)
  for i = #changes, 1, -1 do
    local change = changes[i]
    local folder = change.now.type == "directory"
      and change.saved.type ~= "directory"
      and change.now.path
    for _, name in ipairs(folder and store.must(filesystem.list(folder)) or {}) do
      local inner = planned[folder .. "/" .. name]
      if not inner or inner.refusal or inner.saved.type ~= "absent" then
        change.refusal, change.can_force = "it is now a folder with other files in it", nil
      end
    end
  end
end

---@param snapshot tools.Snapshot
---@param options tools.UndoOptions
---@return tools.Change[] # for the paths that differ from their copies, a folder before its contents
function M.make(snapshot, options)
  local changes, planned, copies = {}, {}, index(options.history)
  for _, saved in ipairs(snapshot.files) do
    local how = wanted(saved, options.paths)
    if how then
      local refusal, is_new = look_above(saved.path, planned)
      local absent = { path = saved.path, type = "absent", stamp = "absent" }
      local now = (refusal or is_new) and absent or store.describe(saved.path)
      local change = { saved = saved, now = now, refusal = refusal }
      local is_there = now.type ~= "absent"
      -- The call did not touch it, so whatever has changed it since is not to be undone.
      local is_spared = saved.maybe and how ~= "named" and saved.after == saved.stamp
        or how == "above" and now.type == "directory"
      if not is_spared and not is_same(saved, now) then
        if now.type == "other" then
          change.refusal = "it is now a special file"
        elseif is_there and not options.force and not is_as_left(change, copies) then
          change.can_force = true
          change.refusal = saved.after and "it has changed since the call"
            or "it exists, and luahook did not see the call end"
        end
        changes[#changes + 1], planned[saved.path] = change, change
      end
    end
  end
  spare_folders(changes, planned)
  return changes
end

return M ---@lazy
