-- A pack's files on the disk.

local file = require("host.file")
local filesystem = require("base.filesystem")
local packs = require("runtime.config.packs")
local pathname = require("base.pathname")
local sha256 = require("base.sha256")
local tables = require("base.tables")

local M = {}

---@param folder string
---@param prefix string
---@param files tools.PackFiles
---@return tools.PackFiles files
local function read_into(folder, prefix, files)
  local plain, folders = filesystem.entries(folder)
  for _, name in ipairs(plain) do
    local path = folder .. "/" .. name
    local is_file = (file.stat(path, true) or {}).type == "file"
    local text = is_file and filesystem.read(path) or "(not a plain file)"
    files[prefix .. name] = name ~= ".DS_Store" and { text = text } or nil
  end
  for _, name in ipairs(folders) do
    read_into(folder .. "/" .. name, prefix .. name .. "/", files)
  end
  return files
end

---@param folder string
---@return tools.PackFiles # none if it is missing
function M.read(folder) return read_into(folder, "", {}) end

---Git may check a file out with other line endings, so those do not count.
---@param entry tools.PackFile?
---@return string?
function M.plain_text(entry) return entry and (entry.text:gsub("\r\n", "\n")) end

---@param files tools.PackFiles
---@return string
function M.digest(files)
  local lines = {}
  for i, name in ipairs(tables.keys(files)) do
    lines[i] = ("%s  %s\n"):format(sha256(M.plain_text(files[name]) --[[@as string]]), name)
  end
  return "sha256:" .. sha256(table.concat(lines))
end

---Raises if it cannot.
---@param folder string a new one
---@param files tools.PackFiles
function M.write(folder, files)
  for name, entry in pairs(files) do
    local path, mode = folder .. "/" .. name, tonumber(entry.is_program and "777" or "666", 8)
    local ok, problem = filesystem.mkdir(pathname.dirname(path))
    if ok then
      ok, problem = filesystem.replace(path, entry.text, mode)
    end
    if not ok then error(problem, 0) end
  end
end

---@param config string
---@param name string
---@param record runtime.PackRecord
---@return string? # how the pack's files differ from what was fetched
function M.fault(config, name, record)
  local files = M.read(packs.folder(config, name))
  if M.digest(files) == record.digest then return nil end
  local form = next(files) and "the files of the pack %s do not match its recorded digest"
    or "the pack %s is missing"
  return form:format(name)
end

return M ---@lazy
