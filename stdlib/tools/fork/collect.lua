-- Fork and collect: the one way in which anything outlives a run. The child takes the path of a
-- real hook, with its own deadline and memory cap, and the parent reads what it answered.

local answer = require("runtime.answer")
local file = require("host.file")
local hook = require("runtime.hook")
local host = require("host.answer")
local json = require("base.json")
local process = require("host.process")
local run = require("runtime.run")
local system = require("host.os")
local verdicts = require("runtime.verdict")

local M = {}

M.SIGKILL, M.SIGTERM = 9, 15

local BACKSTOP = 1 -- seconds past its deadline at which a child that is stuck is killed
local MAX_STDERR = 256 -- chunks that are kept: a script may print without end

---@class tools.Job
---@field pid integer
---@field open table<integer, string[]> what has come from each pipe that is not yet closed
---@field chunks string[][] of stdout, stderr and the report
---@field started number
---@field due number when it is killed
---@field status integer? once it is over
---@field seconds number?
---@field [string] any what its owner keeps with it

---@class tools.Result
---@field status integer
---@field stdout string
---@field stderr string
---@field report runtime.Report
---@field event string? as JSON
---@field duration_ms number

---Forks a child that calls `body` and must end within `seconds`. Raises if it cannot.
---@param seconds number
---@param body fun()
---@return tools.Job
function M.spawn(seconds, body)
  local job, ends, problem = { open = {}, chunks = {}, started = host.elapsed() }, {}, nil
  for i = 1, 3 do
    local reading, writing = process.pipe(0)
    if not reading then
      problem = writing
      break
    end
    job.chunks[i], ends[i] = {}, writing
    job.open[reading] = job.chunks[i]
  end
  if not problem then
    job.pid, problem = process.fork(table.unpack(ends))
  end
  if job.pid == 0 then
    math.randomseed(system.random())
    host.limit(seconds, nil)
    local _, fault = pcall(body)
    if fault then file.write(2, ("luahook: %s\n"):format(fault)) end
    host.send(fault and 1 or 0)
  end
  for _, fd in ipairs(ends) do
    file.close(fd)
  end
  if problem then
    for fd in pairs(job.open) do
      file.close(fd)
    end
    error(problem, 0)
  end
  job.due = job.started + seconds + BACKSTOP
  return job
end

---Starts a run of the hook.
---@param options runtime.Options
---@param event string? as JSON; default: the child reads stdin
---@param prepare fun(trace: runtime.Trace)? called in the child first
---@return tools.Job
function M.start(options, event, prepare)
  local job = M.spawn(options.run_timeout, function()
    local trace = {}
    if prepare then prepare(trace) end
    hook(options, event, trace)
  end)
  job.options, job.event = options, event
  return job
end

---Waits until something happens, and reads what has come. A job that is over gets its `status`.
---@param jobs tools.Job[]
---@param others table<integer, string?>? more descriptors to wait for
---@param seconds number? at most
---@return table<integer, true> ready
function M.step(jobs, others, seconds)
  local wanted, now = others or {}, host.elapsed()
  for _, job in ipairs(jobs) do
    for fd in pairs(job.open) do
      wanted[fd] = "read"
    end
    if not job.status then
      if now >= job.due then process.kill(job.pid, M.SIGKILL) end
      seconds = math.min(seconds or math.huge, math.max(job.due - now, 0.01))
    end
  end
  local ready = process.poll(wanted, seconds)
  for _, job in ipairs(jobs) do
    for fd, chunks in pairs(job.open) do
      local chunk = ready[fd] and file.read(fd)
      if chunk == "" then
        file.close(fd)
        job.open[fd] = nil
      elseif chunk then
        chunks[#chunks + 1] = chunk
        if chunks == job.chunks[2] and #chunks > MAX_STDERR then
          table.remove(chunks, MAX_STDERR // 2)
        end
      end
    end
    if not job.status and not next(job.open) then
      job.status, job.seconds = process.wait(job.pid, true), host.elapsed() - job.started
    end
  end
  return ready
end

---@param job tools.Job
---@return tools.Job
function M.wait(job)
  while not job.status do
    M.step({ job })
  end
  return job
end

---The answer that a verdict, filled in by `fill`, comes to on this event.
---@param options runtime.Options
---@param event string?
---@param fill fun(verdict: runtime.Verdict)
---@return tools.Result
function M.answer(options, event, fill)
  local before, value = run.options, event and json.decode(event)
  run.begin(options, {})
  run.open(value)
  fill(run.verdict)
  local status, stdout, stderr, report = answer.render(run.verdict)
  run.begin(before)
  return {
    status = status,
    stdout = stdout or "",
    stderr = stderr or "",
    report = json.decode(report --[[@as string]]),
    event = event,
    duration_ms = 0,
  }
end

---The answer of a run that could not give one.
---@param options runtime.Options
---@param event string?
---@param cause string
---@return tools.Result
function M.failure(options, event, cause)
  return M.answer(options, event, function(verdict)
    if run.kind.forgetful then run.event.stop_hook_active = true end -- only the run could have told
    verdicts.fail(verdict, nil, cause)
  end)
end

---What a run that is over has answered. The report comes last, so with it the answer is whole.
---@param job tools.Job
---@return tools.Result
function M.result(job)
  local told = table.concat(job.chunks[3])
  local split = told:find("\0", 1, true)
  local event = job.event or split and told:sub(1, split - 1)
  local report = json.decode(told:sub((split or 0) + 1))
  local result
  if json.type(report) == "object" and (job.status == 0 or job.status == 2) then
    result = {
      status = job.status,
      stdout = table.concat(job.chunks[1]),
      stderr = table.concat(job.chunks[2]),
      report = report,
    }
  else
    result = M.failure(
      job.options,
      event,
      ("the run ended without a complete answer (status %d)"):format(job.status)
    )
  end
  result.event, result.duration_ms = event, math.floor(job.seconds * 1e5) / 100
  return result
end

---Runs the hook on one event, to its end.
---@param options runtime.Options
---@param event table
---@param prepare fun(trace: runtime.Trace)?
---@return tools.Result
function M.run(options, event, prepare)
  return M.result(M.wait(M.start(options, json.encode(event), prepare)))
end

---Has TERM, INT, HUP and QUIT arrive as bytes on a pipe, in place of ending this process.
---@return integer fd
function M.signals()
  local reading, writing = process.pipe(1)
  if not reading then error(writing, 0) end
  host.relay(writing --[[@as integer]])
  return reading
end

return M ---@lazy
