-- Reading the file system, with no grants asked. runtime/store.lua writes it.
-- The fakes of `luahook test` replace functions in these two.

local file = require("host.file")

local M = {}

M.stat = file.stat

---@param path string
---@return string? text
---@return string? problem
---@return integer? errno
function M.read(path)
  local fd, problem, errno = file.open(path, "read")
  if not fd then return nil, problem, errno end
  local chunks = {}
  repeat
    local chunk
    chunk, problem, errno = file.read(fd)
    chunks[#chunks + 1] = chunk
  until not chunk or chunk == ""
  file.close(fd)
  if problem then return nil, path .. ": " .. problem, errno end
  return table.concat(chunks)
end

---Up to 64 KiB from the middle of a file.
---@param path string
---@param offset integer
---@param size integer
---@return string? text
---@return string? problem
function M.slice(path, offset, size)
  local fd, problem = file.open(path, "read")
  if not fd then return nil, problem end
  local text
  text, problem = file.read(fd, offset, size)
  file.close(fd)
  return text, problem and path .. ": " .. problem
end

---The names in a folder, sorted.
---@param path string
---@return string[]? names
---@return string? problem
function M.list(path)
  local entries, problem = file.list(path)
  if not entries then return nil, problem end
  local names = {}
  for _, name in ipairs(entries) do
    if name ~= "." and name ~= ".." then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

---An environment variable that names a folder, if it is an absolute one.
---@param name string
---@return string?
function M.folder_in(name)
  local value = os.getenv(name)
  return value and value:match("^(/.-)/*$")
end

---@return string
function M.cwd()
  local cwd, problem = file.cwd()
  return cwd or error(problem, 0)
end

---$CLAUDE_PROJECT_DIR, else the working directory.
---@return string
function M.project()
  local project = os.getenv("CLAUDE_PROJECT_DIR")
  if not project or project == "" then return M.cwd() end
  return M.folder_in("CLAUDE_PROJECT_DIR") or M.absolute(project, M.cwd())
end

---Leaves `..` in place: only the file system knows where that leads.
---@param path string
---@param base string? default: the project
---@return string
function M.absolute(path, base)
  if path:sub(1, 1) ~= "/" then path = (base or M.project()) .. "/" .. path end
  local parts = {}
  for part in path:gmatch("[^/]+") do
    if part ~= "." then parts[#parts + 1] = part end
  end
  return "/" .. table.concat(parts, "/")
end

return M
