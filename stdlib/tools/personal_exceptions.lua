-- The exceptions that the user has made for the project that they are in.

local exceptions = require("runtime.rules.exceptions")
local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local Plan = require("tools.settings.plan")
local project_file = require("tools.settings.project_file")
local trust = require("runtime.trust")

local M = {}

---@return runtime.PersonalException[]
local function read()
  local all, problem = exceptions.read()
  return all or error(problem .. ". Delete it to start over.", 0)
end

---@return string
local function project() return trust.subject(project_file.root()) end

---@param exception { expires: integer }
---@return string # when it ends, in the user's time
function M.time(exception)
  return os.date("%Y-%m-%d %H:%M %Z", exception.expires) --[[@as string]]
end

---@param expired boolean? those instead of the active ones
---@return runtime.PersonalException[]
function M.list(expired)
  local list, own = {}, project()
  for _, exception in ipairs(exceptions.read() or {}) do
    local is_wanted = exception.project == own and exceptions.is_active(exception) == not expired
    list[#list + 1] = is_wanted and exception or nil
  end
  return list
end

---Also drops all that have expired.
---@param ids table<string, true>
---@param expires integer? nil revokes them
function M.set(ids, expires)
  local name, own = exceptions.file() or error("HOME is not set", 0), project()
  assert(filesystem.mkdir(pathname.dirname(name), filesystem.PRIVATE_FOLDER))
  Plan.carry_out(pathname.dirname(name), function(plan)
    local kept = {}
    for _, exception in ipairs(read()) do
      local is_replaced = exception.project == own and ids[exception.rule]
      kept[#kept + 1] = not is_replaced and exceptions.is_active(exception) and exception or nil
    end
    for id in pairs(expires and ids or {}) do
      kept[#kept + 1] = { project = own, rule = id, expires = expires }
    end
    plan:put(name, exceptions.encode(kept))
  end)
end

return M ---@lazy
