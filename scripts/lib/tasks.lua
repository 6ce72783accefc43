-- The background work that a Stop event lists.

local tasks = {}

local OVER = { completed = true, failed = true, killed = true, stopped = true, cancelled = true }

---Whether the agent has only paused, to wait for some of it.
---@return boolean
function tasks.running()
  for _, task in ipairs(type(event.background_tasks) == "table" and event.background_tasks or {}) do
    if not OVER[task.status] then return true end
  end
  return false
end

return tasks
