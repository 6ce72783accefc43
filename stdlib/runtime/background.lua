-- The steps that run after the answer has gone out. Each has a process of its own, so that it keeps
-- its deadline and memory cap, and one more process starts them in turn and sees how they end.

local file = require("host.file")
local host = require("host.answer")
local json = require("base.json")
local masking = require("runtime.masking")
local notices = require("runtime.notices")
local process = require("host.process")
local run = require("runtime.run")
local tables = require("base.tables")
local verdicts = require("runtime.verdict")

local M = {}

---Turns this process into a run of one step, on an event that carries nothing but a message.
---@param step runtime.Step
---@param outcome table
local function begin(step, outcome)
  local job, kind = tables.copy(step.job), tables.copy(run.kind)
  job.on_failure, job.dry_run, job.slot, job.spent = "warn", nil, nil, nil
  kind.verbs, kind.refusal, kind.fields, kind.native = { tell_user = true }, nil, nil, nil
  run.verdict, run.trace, run.kind = { fields = {} }, run.trace or {}, kind
  run.trace.handled = nil -- so that its report has only this script's events
  run.outcome, run.later, run.job, run.script = outcome, {}, job, nil
  local function body()
    local masked = masking.mask({ run.event, run.payload, outcome })
    run.event, run.payload, run.outcome = masked[1], masked[2], masked[3]
    step.body()
  end
  run.steps = { { phase = "script", job = job, script = step.script, body = body } }
end

---@param fd integer
---@return string
local function read_all(fd)
  local chunks = {}
  repeat
    process.poll({ [fd] = "read" })
    local chunk = file.read(fd)
    chunks[#chunks + 1] = chunk
  until chunk == ""
  return table.concat(chunks)
end

---@param step runtime.Step
---@param outcome table
---@param proceed fun() runs `run.steps`, and never returns
---@return { failure: string?, message: string?, trace: runtime.Trace? }
local function supervise(step, outcome, proceed)
  local reading, writing = process.pipe(0)
  if not reading then return { failure = ("luahook: %s: %s."):format(step.job.name, writing) } end
  local pid, problem = process.fork(2, 2, writing --[[@as integer]])
  if pid == 0 then
    host.prepare(0)
    begin(step, outcome)
    proceed()
  end
  file.close(writing --[[@as integer]])
  local report = json.decode(read_all(reading))
  file.close(reading)
  problem = problem or ("it ended with status %d"):format(process.wait(pid --[[@as integer]], true))
  return report or { failure = ("luahook: %s: %s."):format(step.job.name, problem) }
end

---Runs the steps, and waits for them.
---@param proceed fun()
function M.finish(proceed)
  local outcome = verdicts.outcome(run.verdict)
  host.limit(nil, nil)
  for _, step in ipairs(run.later) do
    local report = supervise(step, outcome, proceed)
    local failure = report.failure and verdicts.without_advice(report.failure)
    local message = report.message and verdicts.without_advice(report.message) or failure
    if run.trace and run.trace.waits then
      run.adopt(report.trace)
      local ended = {
        script = step.job.name,
        failure = failure,
        message = message ~= failure and message or nil,
      }
      local handled = (report.trace or {}).handled
      if message or not handled or handled[run.event.hook_event_name] then
        run.trace.background = tables.extend(run.trace.background or {}, { ended })
      end
    elseif message then
      notices.leave(step.job.name, masking.mask(message), failure ~= nil)
    end
  end
end

---Has the steps run in a process that outlives this one. To be called once the answer is out.
---@param proceed fun()
function M.detach(proceed)
  local is_child, problem = process.detach()
  if problem then
    notices.leave("luahook", "luahook: no background script could start: " .. problem, true)
  end
  if not is_child then return end
  host.prepare(0)
  pcall(M.finish, proceed)
  host.send(0)
end

return M ---@lazy
