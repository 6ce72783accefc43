-- The names of files. Only `resolve` looks at the disk, and nothing here knows the project.

local file = require("host.file")
local percent = require("base.percent")
local system = require("host.os")

local M = {}

local MAX_LINKS = 40
local PRIVATE = { etc = true, tmp = true, var = true }

---Most paths need no change, and this is much quicker than taking one apart.
---@param p string
---@return boolean
local function is_tidy(p)
  local last = p:byte(-1)
  return p:byte() == 47
    and last ~= 47
    and last ~= 46 -- "/" and "."
    and not (p:find("//", 1, true) or p:find("./", 1, true))
end

---Removes `.` and doubled or trailing slashes, and resolves `..`, without looking at the disk.
---@param p string
---@return string
function M.normalise(p)
  if is_tidy(p) then return p end
  local rooted, parts = p:sub(1, 1) == "/", {}
  for part in p:gmatch("[^/]+") do
    if part == ".." and parts[1] and parts[#parts] ~= ".." then
      parts[#parts] = nil
    elseif part ~= "." and not (part == ".." and rooted) then
      parts[#parts + 1] = part
    end
  end
  return rooted and "/" .. table.concat(parts, "/") or parts[1] and table.concat(parts, "/") or "."
end

---Joins and normalises. An absolute `p` starts afresh.
---@param base string
---@param p string
---@return string
function M.join(base, p) return M.normalise(p:sub(1, 1) == "/" and p or base .. "/" .. p) end

---As `join`, but leaves `..` in place: only the file system knows where that leads.
---@param p string
---@param base string absolute
---@return string
function M.absolute(p, base)
  if p:sub(1, 1) ~= "/" then p = base .. "/" .. p end
  if is_tidy(p) then return p end
  local parts = {}
  for part in p:gmatch("[^/]+") do
    if part ~= "." then parts[#parts + 1] = part end
  end
  return "/" .. table.concat(parts, "/")
end

---@param p string
---@return string
function M.basename(p) return p:reverse():match("^/*([^/]*)"):reverse() end

---@param p string
---@return string
function M.dirname(p) return M.normalise(p .. "/./..") end

---The platform whose file name rules apply: this system, unless LUAHOOK_PLATFORM names another.
---@return "linux"|"macos"
function M.platform()
  local named = os.getenv("LUAHOOK_PLATFORM")
  return (named == "linux" or named == "macos") and named or system.name
end

---One spelling for all the names of a place. A Mac ignores case and Unicode normalisation, and
---has second ways to /etc, /tmp, /var and the folders of its data volume.
---@param p string
---@return string
function M.fold(p)
  if M.platform() ~= "macos" then return p end
  p = p:find("[\x80-\xFF]") and require("base.fold.text")(p) or p:lower()
  p = p:match("^/system/volumes/data(/.+)") or p
  return PRIVATE[p:match("^/private/([^/]+)")] and p:sub(#"/private" + 1) or p
end

---What lies below the folder in `p`, by the text alone: "" for the folder itself.
---@param p string absolute and normalised
---@param folder string the same
---@return string? # nil if `p` is elsewhere
function M.below(p, folder)
  if folder == "/" then return p:sub(2) end
  if (p .. "/"):sub(1, #folder + 1) == folder .. "/" then return p:sub(#folder + 2) end
  if M.platform() ~= "macos" then return nil end
  folder = M.fold(folder)
  if (M.fold(p) .. "/"):sub(1, #folder + 1) ~= folder .. "/" then return nil end
  for slash in (p .. "/"):gmatch("()/") do
    if M.fold(p:sub(1, slash - 1)) == folder then return p:sub(slash + 1) end
  end
end

---The relative path from `base` to `p`, without looking at the disk.
---@param p string absolute
---@param base string absolute
---@return string
function M.relative(p, base)
  p, base = M.normalise(p), M.normalise(base)
  local up = "./"
  while not M.below(p, base) do
    base, up = M.dirname(base), up .. "../"
  end
  return M.normalise(up .. M.below(p, base))
end

---The path with every symlink followed. Its last parts need not exist.
---@param p string absolute
---@return string? resolved nil if the symlinks form a loop
function M.resolve(p)
  local parts, at, links = {}, 1, 0
  while true do
    local part, after = p:match("^/*([^/]+)()", at)
    if not part then return "/" .. table.concat(parts, "/") end
    at = after
    if part == ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
      local target = #parts < 2048 and file.readlink("/" .. table.concat(parts, "/"))
      if target then
        links, parts[#parts] = links + 1, nil
        if links > MAX_LINKS then return nil end
        if target:sub(1, 1) == "/" then parts = {} end
        p, at = target .. p:sub(at), 1
      end
    end
  end
end

---The process's working directory. Raises if it is gone.
---@return string
function M.cwd()
  local cwd, problem = file.cwd()
  return cwd or error(problem, 0)
end

---The folder that an environment variable names, if it is an absolute one.
---@param name string
---@return string?
function M.in_variable(name)
  local value = os.getenv(name)
  return value and value:match("^(/.-)/*$")
end

---A path with the home folder for its leading `~`, where no shell has seen to that.
---@param p string
---@return string
function M.from_home(p)
  local home = (p == "~" or p:find("^~/")) and M.in_variable("HOME")
  return home and home .. p:sub(2) or p
end

---@generic T
---@param name T
---@return T # the path, if it is a `file:` URI; else as it is
function M.from_uri(name)
  local path = type(name) == "string" and name:match("^[Ff][Ii][Ll][Ee]:(/[^?#]*)")
  if not path then return name end
  return percent.decode((path:gsub("^//[^/]*", "")))
end

return M ---@lazy
