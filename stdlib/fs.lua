-- Files, within the grants. A relative path is taken from the project. A missing grant
-- raises; what the disk refuses gives `nil, message`.

local check = require("base.check")
local expand = require("base.glob.expand")
local filesystem = require("base.filesystem")
local glob = require("base.glob")
local grants = require("runtime.sandbox.grants")
local lines = require("base.lines")
local path = require("path")
local pathname = require("base.pathname")
local project = require("runtime.project")
local tables = require("base.tables")

local fs = {}

---Does something with the resolved path, so that what is touched is what was checked.
---@param access "read"|"write"
---@param p string
---@param action function
---@param ... any
---@return any result
---@return string? message
local function granted(access, p, action, ...)
  local resolved, problem = path.resolve(p)
  if not resolved then return nil, problem end
  grants.check_path(access, resolved)
  local result
  result, problem = action(resolved, ...)
  if result then return result end
  return nil, problem
end

---@param p string
---@return string? text
---@return string? message
function fs.read(p) return granted("read", p, filesystem.read) end

---@param name string
---@param backwards boolean?
---@return (fun(): string?)? next_line
---@return string? message
local function lines_of(name, backwards)
  local first, problem = filesystem.slice(name, 0, 1)
  local status = first and filesystem.stat(name)
  if not status then return nil, problem end
  local next_line = backwards and lines.before(name, status.size) or lines.from(name, 0)
  return function()
    local line = next_line()
    if not line then return nil end
    if line:byte(-1) == 10 then line = line:sub(1, -2) end
    return line:byte(-1) == 13 and line:sub(1, -2) or line
  end
end

---Iterates over a file's lines, without their line endings. It does not load the whole file.
---@param p string
---@param options { reverse: boolean? }? `reverse` starts from the last line
---@return (fun(): string?)? next_line
---@return string? message
function fs.lines(p, options)
  return granted(
    "read",
    p,
    lines_of,
    check.options(options, { reverse = "boolean" }, "fs.lines").reverse
  )
end

---Creates or replaces a file atomically, keeping its permissions.
---@param p string
---@param text string
---@return true? ok
---@return string? message
function fs.write(p, text)
  return granted("write", p, filesystem.replace, check.expect(text, "string", "fs.write: the text"))
end

---@param p string
---@param text string
---@return true? ok
---@return string? message
function fs.append(p, text)
  return granted("write", p, filesystem.append, check.expect(text, "string", "fs.append: the text"))
end

---Copies a file. A new copy gets the mode of the original.
---@param from string
---@param to string
---@return true? ok
---@return string? message
function fs.copy(from, to)
  local text, problem = fs.read(from)
  if not text then return nil, problem end
  return granted("write", to, filesystem.replace, text, (fs.stat(from) or {}).mode)
end

---The names in a folder, sorted.
---@param p string
---@return string[]? names
---@return string? message
function fs.list(p) return granted("read", p, filesystem.list) end

---@param p string absolute
---@return boolean
local function readable(p)
  local resolved = path.resolve(p)
  return resolved ~= nil and grants.allows_path("read", resolved)
end

---The paths that match a shell glob. It supports `{a,b}`, and `**` for any number of folders. The
---folder that it starts from must be granted, and paths that a symlink leads outside the grants are
---omitted.
---@param pattern string
---@return string[] paths absolute and sorted
function fs.glob(pattern)
  local search, found = { deep = true, budget = math.huge, may_list = readable }, {}
  for _, each in ipairs(glob.alternatives(check.expect(pattern, "string", "fs.glob: the glob"))) do
    if each:find("^~/") then each = glob.escape(pathname.from_home("~")) .. each:sub(2) end
    local wildcard = each:gsub("\\.", "__"):find("[*?[]")
    local start = wildcard and (each:sub(1, wildcard):match("^.*/") or "") or each
    grants.check_path("read", path.resolve((start:gsub("\\(.)", "%1"))) or start)
    for _, p in ipairs((expand(each, project.folder(), search))) do
      found[p] = readable(p) or nil
    end
  end
  return tables.keys(found)
end

---Searches upward for the nearest file or folder with one of these names, as far as the grants
---allow.
---@param names string|string[] in each folder, the first name that exists is used
---@param from string? a folder or a file; default: the event's `cwd`
---@return string? path absolute
function fs.find_up(names, from)
  if type(names) ~= "table" then names = { names } end
  local folder = path.resolve(check.expect(from, "string?", "fs.find_up: from") or project.cwd())
  while folder and grants.allows_path("read", folder) do
    for _, name in ipairs(names) do
      local p = path.join(folder, check.expect(name, "string", "fs.find_up: a name"))
      if filesystem.stat(p) then return p end
    end
    folder = folder ~= "/" and path.dirname(folder) or nil
  end
end

---Creates a folder, and any missing parent folders.
---@param p string
---@return true? ok
---@return string? message
function fs.mkdir(p) return granted("write", p, filesystem.mkdir) end

---Removes a file, an empty folder, or a symlink itself.
---@param p string
---@return true? ok
---@return string? message
function fs.remove(p)
  local folder, name = project.absolute(check.expect(p, "string", "a path")):match("^(.*/)(.*)$")
  local parent, problem = path.resolve(folder)
  if not parent then return nil, problem end
  local target = path.join(parent, name)
  grants.check_path("write", target)
  local ok
  ok, problem = filesystem.remove(target)
  return ok, problem
end

---@class fs.Status
---@field type "file"|"directory"|"other"
---@field size integer
---@field mode integer its permission bits
---@field mtime number seconds since the epoch
---@field inode integer
---@field owner integer
---@field group integer

---Information about a file. It follows symlinks, and needs no grant.
---@param p string
---@return fs.Status? status
---@return string? message
function fs.stat(p)
  local status, problem = filesystem.stat(project.absolute(check.expect(p, "string", "a path")))
  return status, problem
end

return fs ---@lazy
