-- The steps of a run. Each script is one, and so is each handler that it leaves for the end. They
-- run in order, each within its job's limits, and then the answer goes out.

local answer = require("runtime.answer")
local background = require("runtime.background")
local diagnose = require("runtime.diagnose")
local dry_run = require("runtime.dry_run")
local file = require("host.file")
local host = require("host.answer")
local notices = require("runtime.notices")
local run = require("runtime.run")
local standby = require("runtime.standby")
local state_home = require("base.state_home")
local tables = require("base.tables")
local texts = require("runtime.texts")
local verdicts = require("runtime.verdict")

local M = {}

---@alias runtime.Phase
---| "script" # a job's script
---| "final" # a handler of `final.on`
---| "masker" # loads the ready-made script that masks, if its own script never got that far
---| "output" # masks the tool's output
---| "texts" # masks the texts of the answer
---| "background" # runs after the answer

local ORDER = { script = 1, final = 2, masker = 3, output = 4, texts = 5 }
local GRACE = 0.5 -- seconds past the run's deadline, for the steps that follow the scripts
local MIB = 1024 * 1024

---@class runtime.Step
---@field phase runtime.Phase
---@field job runtime.Job
---@field script runtime.Script? that left it
---@field body fun()
---@field is_wanted (fun(): boolean)? asked when its turn comes
---@field masks { output: boolean?, texts: boolean? }? such a step runs even after a final verdict
---@field mode runtime.Mode? if it is stricter than the job's
---@field last boolean? it follows the other steps of its phase
---@field has_standby boolean?
---@field enforced runtime.Verdict? the run's verdict, while a dry run fills in its own
---@field event table? the run's event, while a dry run rewrites a copy

---@type { deadline: number, heap: number, closed: boolean?, dry_runs: runtime.Job[] }
local state

---@return number # bytes
local function heap() return collectgarbage("count") * 1024 end

---To be called once the event is read.
---@param inherited number bytes that the run's parent had allocated
function M.begin(inherited)
  local most = run.options.listed and run.kind.max_timeout
  local deadline = math.min(run.options.run_timeout, most and most - 1 or math.huge)
  state = { deadline = deadline, heap = heap() - inherited, dry_runs = {} }
end

---@param step runtime.Step
---@return number
local function rank(step) return ORDER[step.phase] + (step.last and 0.5 or 0) end

---@param step runtime.Step
function M.add(step)
  if step.phase == "background" then
    local is_tried = run.trace and run.trace.waits
    if (step.job.dry_run or run.options.dry_run) and not is_tried then return end
    if not run.outcome then return table.insert(run.later, step) end
    step.phase = "final" -- this is the background already
  end
  local at = #run.steps + 1
  while at > 1 and rank(run.steps[at - 1]) > rank(step) do
    at = at - 1
  end
  table.insert(run.steps, at, step)
end

---@param mode runtime.Mode?
---@param cause string
local function record_failure(mode, cause)
  local verdict = run.verdict
  local before = verdict.decision
  run.job.ended_early = true
  if run.step.masks and run.step.masks.output then verdict.output = nil end -- it is unmasked
  verdicts.fail(verdict, verdicts.stricter(mode or verdicts.default_mode(), run.step.mode), cause)
  if run.trace and (not before or before ~= verdict.decision) then
    verdict.origin = diagnose.origin(cause)
  end
end

---To be called when a step begins, and when it has added another.
function M.protect()
  local progress = standby.renew()
  if not progress then return end
  record_failure(progress.mode, progress.cause)
  M.proceed()
end

---To be called when the verdict has changed. Does not return if that has ended the scripts.
function M.update()
  if verdicts.is_final(run.verdict) and not run.step.masks then
    run.job.ended_early = true
    M.proceed()
  end
  standby.prepare()
end

---Records a failure of the running script. Does not return if that has ended the scripts.
---@param mode runtime.Mode?
---@param cause string
function M.fail(mode, cause)
  record_failure(mode, cause)
  M.update()
end

---A job in a dry run has a verdict and an event of its own, which the other jobs never see.
---@param step runtime.Step
local function enter_dry_run(step)
  local job = step.job
  if not job.verdict then
    job.verdict = { fields = {} }
    table.insert(state.dry_runs, job)
  end
  step.enforced, step.event = run.verdict, run.event
  run.verdict, run.event = job.verdict, tables.copy(run.event)
end

---A final handler shares its script's time, and gets a little more if the script has used it up.
---A mask has the whole timeout again.
---@param step runtime.Step
---@param now number
---@return number started
---@return number deadline
local function time_for(step, now)
  local job, grace = step.job, step.phase == "script" and 0 or GRACE
  local started = now - (step.phase == "final" and job.spent or 0)
  local own = math.max(started + job.timeout, now + math.min(grace, job.timeout))
  return started, math.min(own, state.deadline + grace)
end

---@param step runtime.Step
local function run_step(step)
  local job, verdict, now = step.job, run.verdict, host.elapsed()
  run.job.spent = now - run.started
  local started, deadline = time_for(step, now)
  local has_time = now < deadline
  -- What earlier scripts have left in memory does not count against this one.
  local cap = job.max_memory * MIB + math.max(heap() - state.heap, 0)
  if has_time then host.limit(deadline, cap // 1) end
  run.step, run.job, run.script = step, job, step.script
  run.started, run.deadline = started, deadline

  if job.dry_run then
    enter_dry_run(step)
  elseif run.trace and step.phase == "script" then
    verdict.scripts =
      tables.extend(verdict.scripts or {}, { { script = job.name, verdict = "none" } })
    job.slot = #verdict.scripts
  end
  if not has_time then
    if step.masks then texts.withhold(run.verdict) end
    return record_failure(nil, job.name .. ": the run timed out before this script started")
  end
  M.protect()
  step.body()
end

local function leave_dry_run()
  local step = run.step
  if not (step and step.enforced) then return end
  run.verdict, run.event, step.enforced = step.enforced, step.event, nil
end

---Once the scripts and their final handlers have run, only masks may change the verdict.
local function close()
  state.closed = true
  for _, job in ipairs(state.dry_runs) do
    dry_run.report(run.verdict, job)
  end
  run.job = run.options --[[@as runtime.Job]]
  run.script = nil
  local waiting = not (run.outcome or run.options.dry_run) and state_home()
  if waiting and file.stat(waiting .. "/notices") then notices.deliver(waiting .. "/notices") end
  answer.close()
end

---@param step runtime.Step
---@return boolean
local function is_wanted(step)
  if step.is_wanted and not step.is_wanted() then return false end
  if step.masks then return true end
  local own = step.job.verdict
  return not verdicts.is_final(run.verdict) and not (own and verdicts.is_final(own))
end

---In the process of a background step, which has no deadline but the step's.
local function proceed_alone()
  state = { deadline = math.huge, heap = heap(), dry_runs = {} }
  M.proceed()
end

---Runs the steps that are left, and answers. Never returns, so a script that calls it is over.
function M.proceed()
  while true do
    leave_dry_run()
    local step = table.remove(run.steps, 1)
    if not state.closed and (not step or step.masks) then close() end
    if not step then break end
    if is_wanted(step) then run_step(step) end
  end
  host.standby(false)
  if not run.later[1] then return answer.send() end
  if run.trace and run.trace.waits then
    background.finish(proceed_alone)
    return answer.send()
  end
  answer.send(function() background.detach(proceed_alone) end)
end

return M ---@lazy
