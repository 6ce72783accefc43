-- Tells the user what a dry run would have done.

local tables = require("base.tables")
local verdicts = require("runtime.verdict")

local M = {}

local EFFECTS = {
  { "input", "rewritten the input" },
  { "output", "rewritten the output" },
  { "context", "added context" },
  { "sequence", "sent a notification" },
}

---@param subject string what ran
---@param report runtime.Report
---@return string? # nil if it would have done nothing
function M.describe(subject, report)
  local done = { report.verdict ~= "none" and "answered " .. report.verdict or nil }
  for _, effect in ipairs(EFFECTS) do
    done[#done + 1] = report[effect[1]] ~= nil and effect[2] or nil
  end
  for _, name in ipairs(tables.keys(report.fields)) do
    done[#done + 1] = "set " .. name
  end
  done[#done + 1] = report.trace and report.trace.exported and "exported variables" or nil
  local said = report.reason or report.failure or report.message
  if not done[1] and not said then return nil end
  local what = done[1] and table.concat(done, ", ") or "told the user"
  return ("%s would have %s%s"):format(subject, what, said and ": " .. said or ".")
end

---Reports one script's dry run, in a run whose other scripts are enforced.
---@param verdict runtime.Verdict the run's
---@param job runtime.Job
function M.report(verdict, job)
  local own = tables.copy(job.verdict) --[[@as table]]
  local decision, reason = verdicts.decision(own)
  own.verdict, own.reason = own.halt and "halt" or decision or "none", own.halt or reason
  local message = M.describe(("luahook: in its dry run, %s"):format(job.name), own)
  if message then verdicts.warn(verdict, message) end
  if not verdict.scripts then return end
  table.insert(verdict.scripts, {
    script = job.name,
    verdict = own.verdict,
    reason = own.reason,
    failed = own.failure and true,
    dry_run = true,
  })
end

return M ---@lazy
