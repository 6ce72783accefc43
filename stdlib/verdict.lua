-- What the scripts decided about this event, for a background script.

local check = require("base.check")
local run = require("runtime.run")

---@class verdict
---@field decision "halt"|"deny"|"ask"|"defer"|"allow"|nil
---@field reason string? with credentials masked
---@field rule string? the id of the rule that decided, such as "git.force-push"
local verdict = {}

local FIELDS = { decision = true, reason = true, rule = true }

local function field(_, name)
  if not FIELDS[name] then return nil end
  if run.outcome then return run.outcome[name] end
  check.misuse(
    'verdict is known only after the answer: give this script "background": true, or use final.later'
  )
end

setmetatable(verdict, { __index = field })

return verdict ---@lazy
