-- Reading and writing files, with no grants asked. The fakes of `luahook test` replace functions here.

local file = require("host.file")
local process = require("host.process")
local system = require("host.os")

local M = {}

local PRIVATE_FILE, PRIVATE_FOLDER = tonumber("600", 8), tonumber("700", 8)
M.PRIVATE_FILE, M.PRIVATE_FOLDER = PRIVATE_FILE, PRIVATE_FOLDER

M.stat = file.stat

---Copies a file's bytes to a new, private file.
M.copy = system.copy

---@param folder string with its last slash, or ""
---@return string # a path in it that nothing has
function M.temporary(folder) return ("%s.luahook-%016x"):format(folder, system.random()) end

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
---@param order "unsorted"? sorting is most of the work
---@return string[]? names
---@return string? problem
function M.list(path, order)
  local entries, problem = file.list(path)
  if not entries then return nil, problem end
  local names = {}
  for _, name in ipairs(entries) do
    if name ~= "." and name ~= ".." then names[#names + 1] = name end
  end
  if order ~= "unsorted" then table.sort(names) end
  return names
end

---The names in a folder, sorted, and apart by their type. A symlink counts as a file.
---@param path string
---@return string[] files
---@return string[] folders
function M.entries(path)
  local files, folders = {}, {}
  for _, name in ipairs(file.list(path, true) or {}) do
    if name:byte(-1) ~= 47 then -- "/"
      files[#files + 1] = name
    elseif name ~= "./" and name ~= "../" then
      folders[#folders + 1] = name:sub(1, -2)
    end
  end
  table.sort(files)
  table.sort(folders)
  return files, folders
end

---Writes all of the text to a descriptor.
---@param fd integer
---@param text string
---@return true? ok
---@return string? problem
function M.write(fd, text)
  local done = 0
  while done < #text do
    local count, problem, errno = file.write(fd, text, done)
    if errno == file.EAGAIN then
      process.poll({ [fd] = "write" })
    elseif not count then
      return nil, problem
    end
    done = done + (count or 0)
  end
  return true
end

---Closes a descriptor after some work on it, and names the path in a problem.
---@param fd integer
---@param path string
---@param ok any
---@param problem string?
---@return true? ok
---@return string? problem
local function finish(fd, path, ok, problem)
  local closed, late = file.close(fd)
  if ok and closed then return true end
  return nil, ("%s: %s"):format(path, problem or late)
end

---Replaces a file at one stroke: a reader, or a crash, finds the old text or the new.
---@param path string
---@param text string
---@param mode integer? for a new file; an existing one keeps its own, and its owner if it may
---@param confirm (fun(temporary: string): true?, string?)? has the last word
---@return true? ok
---@return string? problem
function M.replace(path, text, mode, confirm)
  local old = M.stat(path)
  if old and old.type ~= "file" then return nil, path .. ": not a regular file" end
  local temporary = M.temporary(path:match("^(.*/)") or "")
  local fd, problem = file.open(temporary, "create", old and PRIVATE_FILE or mode)
  if not fd then return nil, path .. tostring(problem):sub(#temporary + 1) end
  local ok
  ok, problem = M.write(fd, text)
  if ok and old then
    if not file.chown(fd, old.owner, old.group) then file.chown(fd, -1, old.group) end
    ok, problem = file.chmod(fd, old.mode)
  end
  if ok then
    ok, problem = file.sync(fd)
  end
  ok, problem = finish(fd, path, ok, problem)
  if ok and confirm then
    ok, problem = confirm(temporary)
  end
  if ok then
    ok, problem = file.rename(temporary, path)
  end
  if not ok then file.remove(temporary) end
  return ok, problem
end

---@param path string
---@param text string
---@return true? ok
---@return string? problem
function M.append(path, text)
  local fd, problem = file.open(path, "append")
  if not fd then return nil, problem end
  return finish(fd, path, M.write(fd, text))
end

---The newline that a file lacks at its end, or "".
---@param path string
---@return string
function M.missing_newline(path)
  local status = M.stat(path)
  local last = status and status.size > 0 and M.slice(path, status.size - 1, 1)
  return last and last ~= "\n" and "\n" or ""
end

---Appends a line, which starts a line even if the last writer left its own open.
---@param path string
---@param line string
---@return true? ok
---@return string? problem
function M.append_line(path, line) return M.append(path, M.missing_newline(path) .. line) end

---Makes a folder and any that are missing above it.
---@param path string absolute
---@param mode integer?
---@return true? ok
---@return string? problem
function M.mkdir(path, mode)
  local parent = path:match("^(.+)/")
  if parent and not M.stat(parent) then
    local made, problem = M.mkdir(parent, mode)
    if not made then return nil, problem end
  end
  local _, problem = file.mkdir(path, mode or tonumber("777", 8))
  local status = M.stat(path)
  if status and status.type == "directory" then return true end
  return nil, problem
end

---Removes a file, a link or an empty folder.
M.remove = file.remove

---Removes a folder with all that is in it, as far as it can. It follows no link.
---@param path string
function M.remove_tree(path)
  if file.remove(path) or file.readlink(path) then return end
  for _, name in ipairs(M.list(path, "unsorted") or {}) do
    M.remove_tree(path .. "/" .. name)
  end
  file.remove(path)
end

return M ---@lazy
