-- The one way through: arm the deadline, read the event, run the scripts, answer.

local answer = require("runtime.answer")
local filesystem = require("base.filesystem")
local host = require("host.answer")
local jobs = require("runtime.jobs")
local json = require("base.json")
local missing_config = require("runtime.config.missing")
local run = require("runtime.run")
local scripts = require("runtime.scripts")
local standby = require("runtime.standby")
local steps = require("runtime.steps")
local verdicts = require("runtime.verdict")

local REPORT = 3 -- the descriptor on which a forked run tells its parent

---@param text string? default: read stdin
---@return string? problem
local function read_event(text)
  local payload, problem
  if text then
    payload, problem = json.decode(text)
  else -- the parent of a forked run has not seen the event
    payload, problem =
      json.read(run.trace and function(whole) filesystem.write(REPORT, whole .. "\0") end)
  end
  problem = problem and ("from %s is not usable JSON: %s"):format(run.agent.title, problem)
    or run.open(payload)
  return problem and "the event on stdin " .. problem
end

---Never returns.
---@param options runtime.Options
---@param text string? the event; default: read stdin
---@param trace runtime.Trace? makes this a forked run, which reports to its parent
return function(options, text, trace)
  local inherited = trace and collectgarbage("count") * 1024 or 0 -- a parent's memory is not the run's
  host.limit(options.timeout, (options.max_memory * 1024 * 1024 + inherited) // 1)
  collectgarbage("incremental", 300) -- most of what a large run makes stays in use: collect less often
  run.begin(options, trace)
  local problem = options.problem
    or not (options.scripts[1] or options.listed) and "no script was specified"
    or nil
  if problem or trace and not text then standby.prepare(problem) end

  local unreadable = read_event(text)
  problem = problem or unreadable
  standby.prepare(problem)
  if not answer.begin() then answer.send() end
  if problem then
    verdicts.fail(run.verdict, options.on_failure, problem)
    answer.send()
  end
  if options.lacks_config then missing_config.tell_user() end
  steps.begin(inherited)
  scripts.queue(jobs.list())
  steps.proceed()
end
