-- Reads the snapshots in the store.

local digest = require("base.digest")
local file = require("host.file")
local filesystem = require("base.filesystem")
local json = require("base.json")
local pathname = require("base.pathname")
local percent = require("base.percent")
local store = require("runtime.snapshots.store")
local tables = require("base.tables")

local M = {}

local TYPES = tables.set({ "file", "directory", "link", "absent" })

---@class tools.Saved: runtime.Saved
---@field copy string? the file with its bytes
---@field after string? its stamp once the call had run

---@class tools.Snapshot
---@field id string
---@field folder string
---@field time integer
---@field project string a digest
---@field problem string? why it cannot be read; then it has no more than the fields above
---@field projects string[]
---@field session string?
---@field tool string?
---@field command string?
---@field undoes string? the id of the snapshot whose restore took this one
---@field is_undone boolean
---@field files tools.Saved[]

---@param saved table as the manifest has it; raises unless it is sound
---@return tools.Saved
local function decode_file(saved)
  saved.path = percent.decode(saved.path)
  saved.target = saved.type == "link" and percent.decode(saved.target) or nil
  assert(saved.path:find("^/[^\0]+$") and saved.path == pathname.normalise(saved.path))
  assert(TYPES[saved.type] and type(saved.stamp) == "string")
  assert(saved.type == "absent" or math.type(saved.mode) == "integer")
  assert(saved.type ~= "file" or math.type(saved.size) == "integer")
  return saved
end

---@param snapshot tools.Snapshot
---@param manifest table
local function decode(snapshot, manifest)
  assert(manifest.version == store.FORMAT and manifest.files[1])
  local after = json.decode(filesystem.read(snapshot.folder .. "/after.json") or "")
  snapshot.projects = tables.map(manifest.projects, percent.decode)
  snapshot.files = tables.map(manifest.files, decode_file)
  for i, saved in ipairs(snapshot.files) do
    saved.copy = saved.type == "file" and snapshot.folder .. "/" .. i or nil
    saved.after = json.type(after) == "array" and after[i] or nil
  end
  snapshot.session, snapshot.tool, snapshot.undoes =
    manifest.session, manifest.tool, manifest.undoes
  snapshot.command = manifest.command and percent.decode(manifest.command)
  snapshot.is_undone = file.stat(snapshot.folder .. "/undone") ~= nil
end

---@param folder string
---@return tools.Snapshot?
local function read(folder)
  local time, _, project, id = pathname.basename(folder):match(store.NAME)
  if not time then return nil end
  local snapshot = { id = id, folder = folder, project = project, time = tonumber(time) // 1000000 }
  local manifest = json.decode(filesystem.read(folder .. "/manifest.json") or "")
  local version = json.type(manifest) == "object" and manifest.version
  if math.type(version) == "integer" and version > store.FORMAT then
    snapshot.problem = ("snapshot %s needs a newer luahook: it has format %d"):format(id, version)
  elseif not pcall(decode, snapshot, manifest) then
    snapshot.problem = ("snapshot %s is damaged: %s/manifest.json cannot be read"):format(
      id,
      folder
    )
  end
  return snapshot
end

---@return tools.Snapshot[] # newest first
function M.all()
  local folder, list = store.folder(), {}
  local names, problem = filesystem.list(folder)
  if not names and file.stat(folder) then error(problem, 0) end
  for i = #(names or {}), 1, -1 do
    list[#list + 1] = read(folder .. "/" .. (names or {})[i])
  end
  return list
end

---Whether a snapshot is of this project, or of one inside it.
---@param snapshot tools.Snapshot
---@param root string resolved
---@return boolean
function M.belongs(snapshot, root)
  for _, folder in ipairs(snapshot.projects or {}) do
    local is_inside = file.stat(root .. "/.git") and pathname.below(folder, root)
    if folder == root or is_inside then return true end
  end
  return snapshot.project == digest(percent.encode(root))
end

---Raises unless every copy is there, with its size, and has not been written to since.
---@param snapshot tools.Snapshot
---@param force boolean? never mind the times, which a move of the store may have changed
function M.verify(snapshot, force)
  if snapshot.problem then error(snapshot.problem, 0) end
  local finished = store.must(file.stat(snapshot.folder .. "/manifest.json")).mtime
  for _, saved in ipairs(snapshot.files) do
    local status = saved.copy and file.stat(saved.copy, true)
    if saved.copy and not (status and status.type == "file" and status.size == saved.size) then
      local form = "snapshot %s is damaged: its copy of %s is missing or incomplete"
      error(form:format(snapshot.id, saved.path), 0)
    elseif status and status.mtime > finished and not force then
      local form =
        "snapshot %s may be damaged: its copy of %s was modified after it was saved. --force \z
          restores it anyway"
      error(form:format(snapshot.id, saved.path), 0)
    end
  end
end

---@param snapshot tools.Snapshot
---@param is_undone boolean
function M.mark(snapshot, is_undone)
  local marker = snapshot.folder .. "/undone"
  pcall(is_undone and store.write or file.remove, marker, "")
end

return M ---@lazy
