-- The one way through: arm the deadline, read the event, run the scripts, answer.

local answer = require("runtime.answer")
local codec = require("runtime.codec")
local host = require("host.answer")
local run = require("runtime.run")
local scripts = require("runtime.scripts")
local verdict = require("runtime.verdict")

---@param text string? default: read stdin
---@return table? event
---@return string? problem
local function read_event(text)
  local event, problem
  if text then
    event, problem = codec.decode(text)
  else
    local lifted = {}
    text, problem = require("host.json").read(not run.notes and lifted or nil)
    -- The parent of a forked run has not seen the event. Show it, whole.
    if text and run.notes then require("runtime.store").write(3, text .. "\0") end
    event, problem = codec.parse(text, problem, lifted)
  end
  if problem then return nil, "the event on stdin is not usable JSON: " .. problem end
  if codec.type(event) ~= "object" then return nil, "the event on stdin is not a JSON object" end
  if type(event.hook_event_name) ~= "string" or event.hook_event_name == "" then
    return nil, "the event on stdin has no hook_event_name"
  end
  return event
end

---Never returns.
---@param options runtime.Options
---@param text string? the event; default: read stdin
---@param notes table? makes this a forked run, which reports to its parent
return function(options, text, notes)
  host.limit(options.timeout, options.max_memory * 1024 * 1024 // 1)
  run.begin(options, notes)
  local problem = options.problem or not options.scripts[1] and "no script was given" or nil
  if problem or notes and not text then answer.prepare(problem) end

  local event, unreadable = read_event(text)
  if event then verdict.open(event) end
  problem = problem or unreadable
  if problem then
    verdict.fail(run.verdict, options.on_failure, problem)
  else
    scripts.run_all(options.scripts)
    if run.verdict.input then require("runtime.rewrite").close(run.verdict) end
  end
  answer.send()
end
