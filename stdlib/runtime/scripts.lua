-- Runs scripts, and gives them the globals that make them hooks.

local bundle = require("runtime.bundle")
local check = require("base.check")
local compile = require("runtime.sandbox.compile")
local diagnose = require("runtime.diagnose")
local filesystem = require("base.filesystem")
local globals = require("runtime.sandbox.globals")
local host = require("host.answer")
local index = require("runtime.ready_made.index")
local json = require("base.json")
local modules = require("runtime.sandbox.modules")
local on = require("runtime.verbs.on")
local options = require("runtime.options")
local outline = require("runtime.ready_made.outline")
local project = require("runtime.project")
local run = require("runtime.run")
local standby = require("runtime.standby")
local steps = require("runtime.steps")
local suggest = require("base.suggest")
local texts = require("runtime.texts")
local verbs = require("runtime.verbs.all")
local verdicts = require("runtime.verdict")

local M = {}

local MAX_DEPTH = 32 -- of use() within use()

---@param problem any
---@return any
local function locate(problem)
  return rawequal(problem, run.END) and problem or diagnose.locate(problem)
end

---Calls the running script's code. Its failure is recorded, not raised.
---@param code function
---@param ... any
function M.call(code, ...)
  local ok, problem = xpcall(code, locate, ...)
  if ok then return end
  run.job.ended_early = true
  if problem ~= run.END then steps.fail(run.script.mode, tostring(problem)) end
end

---Runs a script for the running one.
---@param script table
---@param given table? its options
local function run_nested(script, given)
  script.caller, script.modules = run.script, {}
  script.env = globals.new(script, M.GLOBALS)
  run.script = script
  standby.prepare()
  local chunk, problem = compile.for_script(script, script.name)
  if chunk then
    M.call(chunk, given)
  else
    steps.fail(nil, problem --[[@as string]])
  end
  run.script = script.caller
  if not run.job.uses then standby.prepare() end -- a wrapper has no code of its own to blame
end

---@param name string
---@param site table
---@return table
local function ready_made(name, site)
  return { name = bundle.script(name), folder = "scripts", builtin = name, site = site }
end

---Records that a ready-made script is used.
---@param name string
---@return boolean # whether it needs to be loaded on this event
local function is_needed(name)
  if not index[name] then check.misuse("use: %s", bundle.no_script(name)) end
  run.record("used", name)
  for event in pairs(run.trace and index[name].events or {}) do
    run.record("handled", event)
  end
  return index[name].masks or outline.handles_event(name)
end

---@param name string
---@param given table?
---@param user string the script that uses it
---@param line integer?
local function use_ready_made(name, given, user, line)
  if not is_needed(name) then return end
  local masker = run.job.masker
  if masker and masker.name == name then masker.options = nil end -- if they fail, once is enough
  run_nested(ready_made(name, { script = user, line = line }), given)
end

---@param name any
---@param given any
local function use(name, given)
  check.expect(name, "string", "use: the name")
  check.expect(given, "table?", "use: the options")
  local caller = run.script --[[@as runtime.Script]]
  if options.is_word(name) then
    local user, line = host.where()
    return use_ready_made(name, given, user or caller.name, line)
  end
  local path, depth = project.absolute(name, caller.folder), (caller.depth or 0) + 1
  if not filesystem.stat(path) then check.misuse("use: there is no %s", path) end
  if depth > MAX_DEPTH then
    check.misuse("use: %s is nested more than %d levels deep", name, MAX_DEPTH)
  end
  run_nested({ name = path, folder = path:match("^(.*)/"), depth = depth }, given)
end

---@param mode runtime.Mode
local function on_failure(mode)
  if not verdicts.MODES[mode] then
    check.misuse("on_failure: unknown mode %s", suggest.among(mode, verdicts.MODES))
  end
  run.script.mode = mode
  standby.prepare()
end

---Most runs end with no verb spoken.
---@type runtime.Provider
local function verb(name) return verbs[name] end

---@type table<string, runtime.Provider>
-- stylua: ignore
M.GLOBALS = {
  event = function() return json.copy(run.event) end,
  on = function() return on.now end,
  on_failure = function() return on_failure end,
  use = function() return use end,
  require = function(_, script) return function(name) return modules.require(script, name) end end,
  deny = verb, ask = verb, allow = verb, defer = verb, halt = verb,
  rewrite_input = verb, rewrite_output = verb, respond = verb, export_env = verb,
  add_context = verb, tell_user = verb, terminal_notify = verb,
}

---@param job runtime.Job
---@return runtime.Script
local function script_of(job)
  local script = { name = job.name, folder = job.folder, modules = {} }
  script.env = job.uses and {} or globals.new(script, M.GLOBALS)
  return script
end

---A wrapper's calls are known from its text, so it need not be compiled.
---@param job runtime.Job
local function run_wrapper(job)
  for _, call in ipairs(job.uses) do
    local _, breaks = job.text:sub(1, call.at):gsub("\n", "")
    use_ready_made(call.name, call.options, job.name, breaks + 1)
  end
end

---@param job runtime.Job
---@param mode runtime.Mode? for a script that does not load
---@return runtime.Step
local function script_step(job, mode)
  local script = script_of(job)
  local function body()
    job.has_begun = true
    if job.uses then return M.call(run_wrapper, job) end
    local chunk, problem = nil, job.problem
    if not problem then
      chunk, problem = compile.file(job.name, script.env, job.text)
    end
    if not chunk then
      return steps.fail(mode, problem --[[@as string]])
    end
    M.call(chunk)
  end
  return {
    phase = job.background and "background" or "script",
    job = job,
    script = script,
    body = body,
    mode = job.only_masks and "halt" or nil,
  }
end

---Masking must not depend on a script getting as far as its `use`. If it is skipped, fails or is
---ended by a denial, this step loads the ready-made script for it. Faulty options give way to none.
---@param job runtime.Job
---@return runtime.Step
local function masker_step(job)
  local output = not job.skipped and run.event.hook_event_name == "PostToolUse"
  return {
    phase = "masker",
    job = job,
    script = script_of(job),
    masks = { output = output, texts = true },
    mode = output and "halt" or nil,
    is_wanted = function()
      if job.has_masked or job.has_begun and not job.ended_early then return false end
      return not job.skipped or next(texts.of(run.verdict)) ~= nil
    end,
    body = function()
      local name, given = job.masker.name, job.masker.options
      if given then run_nested(ready_made(name, { script = job.name }), given) end
      if not job.has_masked then run_nested(ready_made(name, { script = job.name })) end
      if not job.has_masked then texts.withhold(run.verdict) end
    end,
  }
end

---Adds the steps that run these jobs.
---@param jobs runtime.Job[]
function M.queue(jobs)
  -- A script that does not load may be the one that masks, unless another does.
  local unloaded = run.options.listed and run.options.line.on_failure == "halt" and "halt" or nil
  for _, job in ipairs(jobs) do
    if job.masker and not (job.dry_run or job.background) then
      steps.add(masker_step(job))
      unloaded = job.skipped and unloaded or nil
    end
  end
  for _, job in ipairs(jobs) do
    if not job.skipped then
      local of_pack = job.pack and not run.kind.lenient and "deny" or nil -- whatever mode it asks for
      steps.add(script_step(job, job.on_failure ~= "warn" and unloaded or of_pack))
    end
  end
end

return M ---@lazy
