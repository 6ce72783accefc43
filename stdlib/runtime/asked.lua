-- The calls that a script has asked about. Claude Code lets an approval on PermissionRequest answer
-- the dialog of an earlier hook's `ask`, and does not say that it is one. So the session remembers.

local digest = require("base.digest")
local json = require("base.json")
local run = require("runtime.run")
local stores = require("runtime.store")
local tables = require("base.tables")

local KEY, KEPT = "luahook.asked", 100

local M = {}

---@return string
local function this_call()
  local input = run.event.tool_input
  if type(input) ~= "table" then return "" end
  return digest(json.encode(input.command or input.file_path or input.pattern or input))
end

---To be called when the verdict is `ask`, or an exception has lifted a stop. A dry run opens no dialog, so it has none to remember.
function M.note()
  if run.options.dry_run or type(run.event.session_id) ~= "string" then return end
  stores.session.update(
    KEY,
    function(calls)
      return tables.extend(
        { this_call() },
        type(calls) == "table" and tables.slice(calls, 1, KEPT) or {}
      )
    end
  )
end

---@return boolean # true also if an ask could have gone unrecorded, or its record been lost
function M.recall()
  if type(run.event.session_id) ~= "string" then return false end
  local calls, problem = stores.session.update(KEY, function(old) return old end)
  if problem or stores.was_damaged("session") then return true end
  return calls ~= nil and (type(calls) ~= "table" or tables.set(calls)[this_call()] == true)
end

return M ---@lazy
