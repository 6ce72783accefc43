-- Gemini CLI fixes a path after the hook has seen it. This works out what its tools will open.

local file = require("host.file")
local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local percent = require("base.percent")

local M = {}

local MAX_FOLDERS = 2000 -- the agent tries 50, but passes over those that Git ignores

---Percent signs are decoded only if all of them can be.
---@param path string absolute
---@return string
function M.decoded(path)
  if path:gsub("%%%x%x", ""):find("%%") then return path end
  local text = percent.decode(path)
  return utf8.len(text) and pathname.normalise(text) or path
end

---Without NULs, and without a leading `@` unless something is really named so.
---@param name string
---@param cwd string
---@return string
local function bare(name, cwd)
  name = name:gsub("\0", "")
  local slashes, rest = name:match("^@([/\\]*)([^/\\].*)$")
  if not rest or filesystem.stat(pathname.join(cwd, name)) then return name end
  return slashes == "" and filesystem.stat(cwd .. "/@" .. rest:match("^[^/\\]*")) and name or rest
end

---The file that `read_file` or `write_file` opens.
---@param name string
---@param cwd string
---@return string
function M.opened(name, cwd) return M.decoded(pathname.join(cwd, bare(name, cwd))) end

---The files below a folder whose paths end so, nearest first.
---@param ending string
---@param top string
---@return string[] files
---@return boolean complete
local function search(ending, top)
  local files, folders, base = {}, { top }, pathname.basename(ending)
  for i, folder in ipairs(folders) do
    if i > MAX_FOLDERS then return files, false end
    for _, name in ipairs(filesystem.list(folder) or {}) do
      local path = folder .. "/" .. name
      local status = name ~= ".git" and not file.readlink(path) and filesystem.stat(path)
      if status and status.type == "directory" then
        folders[#folders + 1] = path
      elseif status and name == base and path:sub(-#ending) == ending then
        files[#files + 1] = path
      end
    end
  end
  return files, true
end

---The file that `replace` changes. If a relative name is not there, it looks below.
---@param name string
---@param cwd string
---@return string path
---@return boolean certain
function M.replaced(name, cwd)
  local path = M.opened(name, cwd)
  if name:sub(1, 1) == "/" then return path, true end
  if filesystem.stat(path) then return M.decoded(path), true end
  local files, complete = search(bare(name, cwd), cwd)
  return files[1] and M.decoded(files[1]) or path, complete and not files[2]
end

return M ---@lazy
