-- What the scripts decided about this event, for a background script or a handler of final.last.

local check = require("base.check")
local run = require("runtime.run")
local verdicts = require("runtime.verdict")

---@class verdict
---@field decision "halt"|"deny"|"ask"|"defer"|"allow"|nil
---@field reason string? in the background, with credentials masked
---@field rule string? the id of the rule that decided, such as "git.force-push"
local verdict = {}

local FIELDS = { decision = true, reason = true, rule = true }

local function field(_, name)
  if not FIELDS[name] then return nil end
  if run.outcome then return run.outcome[name] end
  if run.step and run.step.phase == "final" and run.step.last then
    return verdicts.outcome(run.verdict)[name]
  end
  check.misuse(
    'the verdict is known only after luahook has answered: set "background": true for this \z
      script, or use final.later'
  )
end

setmetatable(verdict, { __index = field })

return verdict ---@lazy
