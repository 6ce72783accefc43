-- What outlives a run: a small store for each session, and one for each project. Values are
-- anything that JSON can hold. docs/formats.md describes the files.

local check = require("base.check")
local digest = require("base.digest")
local file = require("host.file")
local filesystem = require("base.filesystem")
local json = require("base.json")
local project = require("runtime.project")
local run = require("runtime.run")
local state_home = require("base.state_home")
local system = require("host.os")
local verdicts = require("runtime.verdict")

local FORMAT = 1
local MAX_SIZE = 1024 * 1024
local LOCKS = ".locks" -- beside each folder of stores
local DAY = 24 * 60 * 60
local LIFETIME = { session = 30 * DAY, transcript = 30 * DAY, project = 365 * DAY } -- since the last write

local updating = false -- a second lock would wait for the first

---A session's bookmarks in its transcripts are apart from what its scripts store.
---@alias store.Scope "session"|"transcript"|"project"

---@class state.Store
---@field get fun(key: string): any, string? the value; or nil, and a message if the disk failed
---@field set fun(key: string, value: any): true?, string? nil removes the key
---@field update fun(key: string, change: fun(old: any): any): any, string? atomic; returns the new value

---A file name that no other identity has, and that the user can still recognise.
---@param identity string
---@return string
local function name_for(identity)
  return ("%s-%s.json"):format(identity:sub(-40):gsub("[^%w-]", "_"), digest(identity))
end

---@param scope store.Scope
---@return string? folder
---@return string name or the problem
local function locate(scope)
  local identity = scope == "project" and project.roots()[1]
    or check.expect(run.event.session_id, "string", "state.session: the event's session_id")
  local home, problem = state_home()
  return home and home .. "/" .. scope .. "s", problem or name_for(identity)
end

---@param name string
---@return table? values
---@return string? problem
---@return boolean? damaged
local function load(name)
  local text, problem, errno = filesystem.read(name)
  if not text then
    return errno == file.ENOENT and {} or nil, errno ~= file.ENOENT and problem or nil
  end
  local content = json.decode(text)
  local version = json.type(content) == "object" and content.version
  if math.type(version) == "integer" and version > FORMAT then
    return nil, ("%s: a newer luahook wrote this, in format %d"):format(name, version)
  end
  if version == FORMAT and json.type(content.values) == "object" then return content.values end
  return nil, nil, true
end

---Keeps a damaged file for the user to look at, and says so. The caller holds the lock.
---@param name string
---@return table? values
---@return string? problem
local function set_aside(name)
  local aside = ("%s.damaged-%d-%04x"):format(name, os.time(), system.random() & 0xFFFF)
  local ok, problem = file.rename(name, aside)
  if not ok then return nil, problem end
  local message = ("luahook: a state file was damaged, and was set aside as %s"):format(aside)
  filesystem.write(2, message .. "\n")
  verdicts.warn(run.verdict, message)
  return {}
end

---Removes what has not been written for long, and every lock file. The caller has the folder
---to itself.
---@param folder string
---@param lifetime integer
local function prune(folder, lifetime)
  for _, name in ipairs(filesystem.list(folder) or {}) do
    local is_store = name:find("%.json$") or name:find("%.json%.damaged%-")
    local status = is_store and filesystem.stat(folder .. "/" .. name)
    if status and status.mtime < os.time() - lifetime or name:find("^%.luahook%-") then
      filesystem.remove(folder .. "/" .. name)
    end
  end
  for _, name in ipairs(filesystem.list(folder .. LOCKS) or {}) do
    filesystem.remove(folder .. LOCKS .. "/" .. name)
  end
end

---Writers share the folder's lock, and each takes its own store's. Pruning takes the folder's
---for itself, so that it never removes a lock file that is in use.
---@param scope store.Scope
---@param folder string
---@param name string
---@param held integer[] gets the descriptors, for the caller to close
---@return string? problem
local function lock(scope, folder, name, held)
  local ok, problem = filesystem.mkdir(folder, filesystem.PRIVATE_FOLDER)
  if ok then
    ok, problem = filesystem.mkdir(folder .. LOCKS, filesystem.PRIVATE_FOLDER)
  end
  if not ok then return problem end
  held[1], problem = file.open(folder, "read")
  if not held[1] then return problem end
  local is_new = not filesystem.stat(folder .. "/" .. name)
  if is_new and file.lock(held[1], false) then prune(folder, LIFETIME[scope]) end
  ok, problem = file.lock(held[1], true, true)
  if ok then
    held[2], problem = file.open(folder .. LOCKS .. "/" .. name, "append", filesystem.PRIVATE_FILE)
    if not held[2] then return problem end
    ok, problem = file.lock(held[2], true)
  end
  return not ok and folder .. ": " .. problem or nil
end

---Calls `work` with the store's values, under its lock.
---@param scope store.Scope
---@param work fun(values: table, name: string): any, string?
---@return any, string?
local function locked(scope, work)
  if updating then check.misuse("state: a store cannot be changed inside update()") end
  local folder, name = locate(scope)
  if not folder then return nil, name end
  updating = true
  local held <close> = setmetatable({}, {
    __close = function(descriptors)
      updating = false
      for _, fd in ipairs(descriptors) do
        file.close(fd)
      end
    end,
  })
  local problem = lock(scope, folder, name, held)
  if problem then return nil, problem end

  name = folder .. "/" .. name
  local values, damaged
  values, problem, damaged = load(name)
  if damaged then
    values, problem = set_aside(name)
  end
  if not values then return nil, problem end
  local result
  result, problem = work(values, name)
  return result, problem
end

---@param scope store.Scope
---@return state.Store
local function open(scope)
  local self = {}

  function self.get(key)
    check.expect(key, "string", "state: the key")
    local folder, name = locate(scope)
    if not folder then return nil, name end
    local values, problem, damaged = load(folder .. "/" .. name) -- a write replaces it whole: no lock
    if damaged then
      return locked(scope, function(fresh) return fresh[key] end)
    end
    return values and values[key], problem
  end

  function self.update(key, change)
    check.expect(key, "string", "state: the key")
    check.expect(change, "function", "state: the change")
    return locked(scope, function(values, name)
      values[key] = change(values[key])
      local text = json.encode({ version = FORMAT, values = values })
      if #text > MAX_SIZE then
        check.misuse("state: the %s's store would exceed its limit of 1 MiB", scope)
      end
      local ok, problem = filesystem.replace(name, text .. "\n", filesystem.PRIVATE_FILE)
      return ok and values[key], problem
    end)
  end

  function self.set(key, value)
    local _, problem = self.update(key, function() return value end)
    return not problem or nil, problem
  end

  return self
end

---Whether a store has had to be set aside, so that its values are lost.
---@param scope store.Scope
---@return boolean
local function was_damaged(scope)
  local folder, name = locate(scope)
  for _, other in ipairs(folder and filesystem.list(folder) or {}) do
    if other:find(name .. ".damaged-", 1, true) == 1 then return true end
  end
  return false
end

local M = { session = open("session"), transcript = open("transcript"), project = open("project") }
M.was_damaged = was_damaged

return M ---@lazy
