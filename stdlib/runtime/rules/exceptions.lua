-- The exceptions to rules: the configuration's, and those that a user has made with `luahook allow`.

local document = require("base.document")
local json = require("base.json")
local project = require("runtime.project")
local run = require("runtime.run")
local state_home = require("base.state_home")
local trust = require("runtime.trust")

local M = {}

local FORMAT = 1

M.LONGEST = 24 * 60 * 60 -- seconds that a personal one may last

---@class runtime.Exception
---@field rule string
---@field until string the last day, in UTC
---@field reason string
---@field paths string[]? globs

---@class runtime.PersonalException
---@field project string as `trust.subject` names it
---@field rule string
---@field expires integer

---@return string?
function M.file()
  local home = state_home()
  return home and home .. "/exceptions.json"
end

---@return runtime.PersonalException[]? list of all projects
---@return string? problem
function M.read()
  local name = M.file()
  local text, problem = document.text(name or "")
  if not text then return not problem and {} or nil, problem end
  local value = json.decode(text)
  local list = json.type(value) == "object" and value.version == FORMAT and value.exceptions
  local is_sound = json.type(list) == "array"
  for _, item in ipairs(is_sound and list or {}) do
    is_sound = is_sound
      and json.type(item) == "object"
      and type(item.project) == "string"
      and type(item.rule) == "string"
      and math.type(item.expires) == "integer"
  end
  if not is_sound then return nil, name .. " is damaged, or a newer luahook wrote it" end
  return list --[[@as table]]
end

---@param list runtime.PersonalException[]
---@return string
function M.encode(list)
  return json.encode({ version = FORMAT, exceptions = json.array(list) }) .. "\n"
end

---@param exception runtime.PersonalException
---@return boolean
function M.is_active(exception)
  local left = exception.expires - os.time()
  return left > 0 and left <= M.LONGEST
end

---@param exception runtime.Exception
---@return boolean
function M.has_expired(exception) return exception["until"] < os.date("!%Y-%m-%d") end

---@param id string
---@param is_within fun(globs: string[]): boolean whether the stop is about those paths alone
---@return boolean
function M.cover(id, is_within)
  for _, exception in ipairs(run.options.exceptions or {}) do
    local applies = exception.rule == id and not M.has_expired(exception)
    if applies and (not exception.paths or is_within(exception.paths)) then return true end
  end
  for _, exception in ipairs(M.read() or {}) do
    local applies = exception.rule == id and M.is_active(exception)
    if applies and exception.project == trust.subject(project.folder()) then return true end
  end
  return false
end

return M ---@lazy
