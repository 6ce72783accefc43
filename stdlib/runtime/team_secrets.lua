-- The files that the team's scripts count as secret, for an approver. It runs on a later event than
-- a guard, and perhaps in another entry, so the session remembers them.

local json = require("base.json")
local run = require("runtime.run")
local stores = require("runtime.store")
local tables = require("base.tables")

local M = {}

local KEY = "luahook.secret-files"

---@type fun(): table<string, string[]> each list of globs, by its JSON
local of_run = run.once(function() return {} end)

---@return table<string, string[]>
local function of_session()
  local lists = type(run.event.session_id) == "string" and stores.session.get(KEY)
  return type(lists) == "table" and lists or {}
end

---@param globs string[]
function M.add(globs)
  local key = json.encode(globs)
  of_run()[key] = json.copy(globs)
  local is_wanted = run.event.hook_event_name == "PreToolUse" and run.agent.events.PermissionRequest
  if is_wanted and type(run.event.session_id) == "string" and not of_session()[key] then
    stores.session.update(KEY, function(lists)
      lists = type(lists) == "table" and lists or {}
      lists[key] = globs
      return lists
    end)
  end
end

---@return string[][]
function M.lists()
  local lists = tables.copy(of_session())
  for key, globs in pairs(of_run()) do
    lists[key] = globs
  end
  return tables.map(tables.keys(lists), function(key) return lists[key] end)
end

return M ---@lazy
