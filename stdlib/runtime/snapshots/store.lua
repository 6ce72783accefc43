-- The folder of snapshots. docs/formats.md describes it.
--
-- A snapshot is written under a temporary name and then renamed, so it is whole or absent. Whoever
-- writes or restores one holds a shared lock on the folder, and pruning needs the exclusive lock.

local awaited = require("runtime.snapshots.awaited")
local digest = require("base.digest")
local file = require("host.file")
local filesystem = require("base.filesystem")
local json = require("base.json")
local percent = require("base.percent")
local state_home = require("base.state_home")
local system = require("host.os")

local M = {}

M.FORMAT = 1
M.NAME = "^(%d+)%-(%d+)%-(%x+)%-(%x+)$" -- microseconds, bytes on the disk, project, id

local LIFETIME, CAPACITY = 14 * 24 * 60 * 60, 2 << 30
local BLOCK = 4096
local PRUNED = "/.pruned"
local PRUNE_EVERY, PRUNE_ABOVE = 60, 1 << 20 -- seconds, and bytes

---One path in a snapshot. A folder comes before what is in it.
---@class runtime.Saved
---@field path string absolute, with no link above it
---@field type "file"|"directory"|"link"|"absent"
---@field mode integer?
---@field size integer? of a file
---@field target string? of a link
---@field stamp string
---@field maybe boolean? it was not known whether the call would touch it

---@return string
function M.folder()
  local home, problem = state_home()
  return (home or error(problem, 0)) .. "/undo"
end

---A text that changes when the file does.
---@param status fs.Status?
---@return string
function M.stamp(status)
  if not status then return "absent" end
  if status.type == "directory" then return ("directory %o"):format(status.mode) end
  local form = "%s %o %d %d %.6f"
  return form:format(status.type, status.mode, status.inode, status.size, status.mtime)
end

---What is at a path now. A link is not followed. Raises if that cannot be read.
---@param path string
---@return runtime.Saved
function M.describe(path)
  local status, problem, errno = file.stat(path, true)
  if not status and errno ~= file.ENOENT and errno ~= file.ENOTDIR then error(problem, 0) end
  local kind = status and status.type or "absent"
  return {
    path = path,
    type = kind,
    mode = status and status.mode,
    size = status and kind == "file" and status.size or nil,
    target = kind == "link" and file.readlink(path) or nil,
    stamp = M.stamp(status),
  }
end

---Raises the message of a failure as it is.
---@generic T
---@param result T?
---@param problem string?
---@return T
function M.must(result, problem) return result or error(problem, 0) end
local must = M.must

---Opens the folder, unlocked.
---@return { path: string, fd: integer } # to be closed
function M.open()
  local path = M.folder()
  must(filesystem.mkdir(path, filesystem.PRIVATE_FOLDER))
  local fd = must(file.open(path, "read"))
  return setmetatable({ path = path, fd = fd }, { __close = function() file.close(fd) end })
end

---Removes what is too old, what does not fit, and what a killed process left.
---@param folder string locked exclusively
---@param needed integer bytes
local function prune(folder, needed)
  local names, oldest = filesystem.list(folder) or {}, os.time() - LIFETIME
  for i = #names, 1, -1 do
    local name, path = names[i], folder .. "/" .. names[i]
    local time, bytes = name:match(M.NAME)
    needed = needed + (tonumber(bytes) or 0)
    if time and (tonumber(time) // 1000000 < oldest or needed > CAPACITY) then
      local doomed = filesystem.temporary(folder .. "/")
      if file.rename(path, doomed) then filesystem.remove_tree(doomed) end
    elseif name:find("^%.luahook%-") then
      filesystem.remove_tree(path)
    elseif name:find(awaited.PREFIX, 1, true) == 1 then
      if (file.stat(path) or { mtime = 0 }).mtime < oldest then file.remove(path) end
    end
  end
  file.remove(folder .. PRUNED)
  filesystem.append(folder .. PRUNED, "")
end

---@param folder string
---@param needed integer
---@return boolean
local function is_pruning_due(folder, needed)
  local last = needed < PRUNE_ABOVE and file.stat(folder .. PRUNED)
  return not last or math.abs(os.time() - last.mtime) > PRUNE_EVERY
end

---@param path string
---@param text string
function M.write(path, text)
  local fd = must(file.open(path, "append", filesystem.PRIVATE_FILE))
  local ok, problem = filesystem.write(fd, text)
  must(file.close(fd))
  must(ok, problem)
end

---@param draft string a new folder
---@param manifest table gets the files
---@param files runtime.Saved[]
---@param is_late fun(): boolean
local function fill(draft, manifest, files, is_late)
  for i, saved in ipairs(files) do
    if saved.type == "file" then
      if is_late() then error("the copy takes too long", 0) end
      local ok, problem = filesystem.copy(saved.path, draft .. "/" .. i)
      if not ok then error(("%s cannot be copied: %s"):format(saved.path, problem), 0) end
      saved.size = must(file.stat(draft .. "/" .. i)).size -- it may be growing
    end
    manifest.files[i] = {
      path = percent.encode(saved.path),
      type = saved.type,
      mode = saved.mode,
      size = saved.size,
      target = saved.target and percent.encode(saved.target),
      stamp = saved.stamp,
      maybe = saved.maybe,
    }
  end
  M.write(draft .. "/manifest.json", json.encode(manifest) .. "\n")
end

---Copies the files. Raises if it cannot, and then leaves nothing.
---@param files runtime.Saved[]
---@param manifest table its fields about the call
---@param is_late fun(): boolean
---@return string id
---@return string name of its folder
function M.save(files, manifest, is_late)
  local store <close> = M.open()
  local bytes = 3 * BLOCK
  for _, saved in ipairs(files) do
    bytes = bytes + ((saved.size or 0) + BLOCK - 1) // BLOCK * BLOCK + #saved.path + 200
  end
  if is_pruning_due(store.path, bytes) and file.lock(store.fd, false) then
    prune(store.path, bytes)
  end
  must(file.lock(store.fd, true, true))

  local now, id = system.microseconds(), ("%08x"):format(system.random() >> 32)
  local draft, name =
    filesystem.temporary(store.path .. "/"),
    ("%016d-%d-%s-%s"):format(now, bytes, digest(manifest.projects[1]), id)
  manifest.version, manifest.files = M.FORMAT, json.array({})
  local ok, problem = pcall(function()
    must(file.mkdir(draft, filesystem.PRIVATE_FOLDER))
    fill(draft, manifest, files, is_late)
    must(file.rename(draft, store.path .. "/" .. name))
  end)
  if ok then return id, name end
  filesystem.remove_tree(draft)
  error(problem, 0)
end

---Records the state in which the call has left a snapshot's files.
---@param folder string the snapshot's
function M.note(folder)
  local manifest, stamps = json.decode(filesystem.read(folder .. "/manifest.json") or ""), {}
  if json.type(manifest) ~= "object" or manifest.version ~= M.FORMAT then return end
  for i, saved in ipairs(manifest.files) do
    stamps[i] = M.stamp(file.stat(percent.decode(saved.path), true))
  end
  local draft = filesystem.temporary(folder .. "/")
  M.write(draft, json.encode(json.array(stamps)) .. "\n")
  must(file.rename(draft, folder .. "/after.json"))
end

return M ---@lazy
