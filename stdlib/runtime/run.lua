-- The state of the one run that a process makes. A forked child starts clean with begin().

local adapters = require("agents.adapters")
local host = require("host.answer")

---@class runtime.Script
---@field name string the absolute path, or what stands for one
---@field folder string? where its lib/ and relative use() are; nil for the project
---@field builtin string? its short name, if it is compiled in
---@field mode runtime.Mode?
---@field caller runtime.Script?
---@field site { script: string?, line: integer? }? of a ready-made script: where it is used
---@field depth integer? how many callers it has
---@field env table its globals
---@field modules table<string, any> what it has required from lib/

---What a forked run records about its scripts, for the subcommand that is its parent.
---@class runtime.Trace
---@field handled table<string, true>? the events that `on` calls name
---@field matchers table<string, true>? theirs, each as "EVENT MATCHER"
---@field used table<string, true>? ready-made scripts
---@field required table<string, true>? public modules
---@field missing table<string, true>? grants, as flags
---@field exported table<string, true>? variables
---@field files table<string, string|false>? in a fake world: what was written, or removed
---@field rules table[]? set by a parent that wants those of `rules.declare`
---@field survey boolean? whether `proc.needs` is to call its function
---@field notes table<string, true>? what that function has for the user
---@field surveyed boolean? whether it has
---@field waits boolean? the background steps run before the answer, so that the trace has them
---@field background { script: string, failure: string?, message: string? }[]? how each of those ended
---@field requests base.Request[]? in a fake or watched world
---@field notifications { title: string, body: string }[]? the same
---@field runs string[][]? in a fake world: the argv of each program that was run

---@class runtime.Run
---@field options runtime.Options
---@field agent agents.Adapter
---@field payload any what the agent sent, decoded
---@field event table as the adapter read it, with rewrites applied; scripts get copies
---@field input any its tool_input, before any rewrite
---@field kind agents.Kind what the event can carry
---@field verdict runtime.Verdict
---@field job runtime.Job the one that is running; before any, the run's own options
---@field script runtime.Script? the one that is running: the job's, or one that it uses
---@field step runtime.Step? the one that is running
---@field steps runtime.Step[] those still to come, in order
---@field started number when the running step began, in seconds from the start of the run
---@field deadline number when it must end
---@field later runtime.Step[] those for after the answer
---@field outcome { decision: string?, reason: string?, rule: string? }? what the answer was; only those steps have it
---@field trace runtime.Trace? only a forked run has one
local run = { agent = adapters.default, event = {} }

---Raised to end the calling script without a failure. Scripts cannot catch it.
run.END = {}

---@param options runtime.Options
---@param trace runtime.Trace?
function run.begin(options, trace)
  run.options, run.trace, run.payload = options, trace, nil
  run.agent = options and options.agent and adapters.named(options.agent) or adapters.default
  run.event, run.kind, run.script, run.verdict = {}, { verbs = {} }, nil, { fields = {} }
  run.job = options --[[@as runtime.Job]]
  run.step, run.steps, run.later, run.outcome = nil, {}, {}, nil
  run.started, run.deadline = 0, options and options.timeout
end

---Makes what the agent sent the event of the run.
---@param payload any decoded
---@return string? problem
function run.open(payload)
  local event, agent, problem, kind = adapters.read(payload, run.options.agent)
  run.payload, run.agent = payload, agent
  if event and kind then
    run.event, run.kind, run.input = event, kind, event.tool_input
  end
  return problem
end

---Adds a key to one of the trace's sets, if anyone is to read it.
---@param set "handled"|"matchers"|"used"|"required"|"missing"|"exported"|"notes"
---@param key string
function run.record(set, key)
  if not run.trace then return end
  run.trace[set] = run.trace[set] or {}
  run.trace[set][key] = true
end

---How long a child process may take, and how long it then has to end. A tenth of the script's
---time, up to a second, is kept back, so that the script can still answer.
---@return number seconds
---@return number grace
function run.time_for_child()
  local reserve = math.min((run.deadline - run.started) / 10, 1)
  return run.deadline - reserve - host.elapsed(), reserve / 2
end

---Takes over what another process of this run has traced.
---@param trace runtime.Trace?
function run.adopt(trace)
  for name, value in pairs(trace or {}) do
    local own = run.trace[name] -- the fakes hold on to these tables
    for key, item in pairs(type(own) == "table" and value or {}) do
      own[key] = item
    end
    run.trace[name] = own or value
  end
end

---A function that calls `compute` once for each event, and then gives the same result.
---@generic T
---@param compute fun(): T
---@return fun(): T
function run.once(compute)
  local event, result
  return function()
    if event ~= run.event then
      result, event = compute(), run.event
    end
    return result
  end
end

return run ---@lazy
