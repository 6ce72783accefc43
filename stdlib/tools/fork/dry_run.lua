-- --dry-run: an answer that enforces nothing, and tells the user what the real one would have done.

local collect = require("tools.fork.collect")
local dry_run = require("runtime.dry_run")
local verdicts = require("runtime.verdict")

---@param options runtime.Options
---@param result tools.Result
---@return tools.Result
return function(options, result)
  local message = dry_run.describe("luahook --dry-run", result.report)
  local shown = collect.answer(options, result.event, function(verdict)
    if message then verdicts.warn(verdict, message) end
  end)
  shown.stderr = message and message .. "\n" or ""
  return shown
end
