-- What the fallbacks remember from one run to the next, in the session's store.

local digest = require("base.digest")
local json = require("base.json")
local run = require("runtime.run")
local store = require("runtime.store")

local M = {}

local KEY = "luahook"

---@class runtime.Memory
---@field halt string? the reason for which calls are refused until the next prompt
---@field approvals table<string, runtime.Approval>? by code
---@field echoes table<string, table<string, true>>? the reasons of stop blocks, and the hook entries that have met each as a prompt
---@field terminal runtime.Terminal?
---@field stopped table<string, true>? the hook entries that have sent the agent back

---@return runtime.Memory # empty if it cannot be read
function M.recall()
  local memory = type(run.event.session_id) == "string" and store.session.get(KEY)
  return type(memory) == "table" and memory or {}
end

---Changes the memory under its lock. A dry run changes a copy.
---@param change fun(memory: runtime.Memory)
---@return string? problem
function M.update(change)
  if type(run.event.session_id) ~= "string" then return "the event has no session id" end
  if run.options.dry_run then return change(M.recall()) end
  local _, problem = store.session.update(KEY, function(memory)
    memory = type(memory) == "table" and memory or {}
    change(memory)
    return memory
  end)
  return problem
end

---Tells this hook entry from others that get the same event.
---@type fun(): string
M.line = run.once(function()
  local options = run.options
  return digest(
    json.encode({ options.agent or "", options.listed and options.config or options.scripts })
  )
end)

return M ---@lazy
