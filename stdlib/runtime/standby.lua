-- Prepares for the running script to be cut short by its deadline, the memory cap, a crash or a
-- signal. Lua cannot run after that, so the host holds two things in advance: an answer that fails
-- closed and, if other scripts have yet to run, a standby process that takes over the run.

local answer = require("runtime.answer")
local file = require("host.file")
local host = require("host.answer")
local json = require("base.json")
local run = require("runtime.run")
local tables = require("base.tables")
local texts = require("runtime.texts")
local verdicts = require("runtime.verdict")

local M = {}

local RECOVERY = 2 -- seconds that a standby has to take over

---What a standby is told when it takes over.
---@class runtime.Progress
---@field cause string
---@field mode runtime.Mode
---@field verdict runtime.Verdict
---@field trace runtime.Trace?

---A script can choose a stricter mode for being cut short than its job has, but not a laxer one.
---@return runtime.Mode
local function own_mode()
  local mode = verdicts.stricter(verdicts.default_mode(), run.step and run.step.mode)
  return verdicts.stricter(mode, run.script and run.script.mode)
end

---What a failure comes to in each mode, while no script has recorded anything. A run asks at every
---step, and mostly gets the same answer.
---@type fun(): table<string, { is_final: boolean, verdict: runtime.Verdict, answer: table? }>
local failures = run.once(function() return {} end)

---@param mode runtime.Mode
---@return { is_final: boolean, verdict: runtime.Verdict, answer: table? }
local function failure_in(mode)
  local known, key = failures(), mode .. (run.job.asks or "")
  if not known[key] then
    local verdict = { fields = {} }
    verdicts.fail(verdict, mode, host.HOLE)
    known[key] = { is_final = verdicts.is_final(verdict), verdict = verdict }
  end
  return known[key]
end

---@param mode runtime.Mode
---@return boolean # whether a failure in this mode leaves nothing for other scripts to decide
local function ends_run(mode) return verdicts.is_final(run.verdict) or failure_in(mode).is_final end

---@param kind "output"|"texts"
---@return boolean # whether a step still to come masks that
local function awaits_mask(kind)
  for _, step in ipairs(run.steps) do
    if step.masks and step.masks[kind] then return true end
  end
  return false
end

---The mode in which the whole run fails if it ends here: each step still to come fails too.
---@param mode runtime.Mode the running script's
---@return runtime.Mode
local function mode_of_run(mode)
  if run.job.dry_run then mode = "warn" end
  if awaits_mask("output") then return "halt" end
  for _, step in ipairs(run.steps[1] and not ends_run(mode) and run.steps or {}) do
    if not step.masks and not step.job.dry_run then
      mode = verdicts.stricter(mode, verdicts.default_mode(step.job))
    end
  end
  return mode
end

---The user's script to blame. For a ready-made script, the place is that of its `use`.
---@return string? name
---@return string place
local function culprit()
  local site = run.script and run.script.site or {}
  local name = site.script or run.script and run.script.name or run.job.name
  return name, (name or "") .. (site.line and ":" .. site.line or "")
end

---Prepares the answer for a failure while the verdict is still empty, without rendering it again.
---@param mode runtime.Mode
---@param place string
---@param source string?
---@return boolean # false if that answer will not do
local function prepare_usual(mode, place, source)
  local verdict = run.verdict
  local is_empty = not next(verdict.fields) and not next(verdict, (next(verdict)))
  local is_plain = not (run.trace or run.job.dry_run or run.step and run.step.has_standby)
  local is_settled = run.step or not run.kind.native -- `answer.begin` may yet add to the event
  if not (is_empty and is_plain and is_settled) then return false end
  if mode == "warn" or place:match("^[%]^-~ !#-[]*") ~= place then return false end -- these need encoding
  local failure = failure_in(mode)
  failure.answer = failure.answer or { answer.render(failure.verdict) }
  local status, stdout, stderr = table.unpack(failure.answer, 1, 3)
  host.prepare(status, stdout, stderr, nil, source, nil, place ~= "" and ": " .. place or nil)
  return true
end

---Tells the host what to do if the run is cut short from here on.
---@param problem string? to report instead of whatever cuts it short
function M.prepare(problem)
  local step, mode, name, place = run.step or {}, own_mode(), culprit()
  local source = run.script and not run.script.site and "@" .. run.script.name or nil
  if not problem and prepare_usual(mode_of_run(mode), place, source) then return end

  local cause = place .. host.HOLE
  local progress = step.has_standby
    and json.encode({ cause = cause, mode = mode, verdict = run.verdict, trace = run.trace })

  local verdict = tables.copy(step.enforced or run.verdict)
  if step.masks or awaits_mask("texts") then texts.withhold(verdict) end
  if step.masks and step.masks.output or awaits_mask("output") then verdict.output = nil end
  verdicts.fail(verdict, mode_of_run(mode), problem or cause)
  if name and run.trace and not run.verdict.decision then verdict.origin = { script = name } end
  local status, stdout, stderr, report = answer.render(verdict)
  host.prepare(status, stdout, stderr, report, source, progress or nil)
end

---A standby costs a fork, so there is one only if it would have work to do. Background work alone
---is not worth one beside the ready-made scripts, which keep to their time.
---@return boolean
local function is_needed()
  if run.later[1] and not (run.job.uses or run.step.masks) then return true end
  if not run.steps[1] or run.step.phase == "texts" then return false end
  if run.job.dry_run then return true end
  if awaits_mask("output") then return not run.job.only_masks end
  return not ends_run(verdicts.stricter(verdicts.default_mode(), run.step.mode))
end

---Gives the standby what the failed process had recorded since the fork.
---@param progress runtime.Progress
local function catch_up(progress)
  local verdict = run.verdict --[[@as table]]
  for key in pairs(verdict) do
    verdict[key] = nil
  end
  for key, value in pairs(progress.verdict) do
    verdict[key] = value
  end
  for key, field in pairs({ input = "tool_input", output = "tool_response" }) do
    if verdict[key] ~= nil then
      run.event[field], verdict[key] = verdict[key], json.raw(json.encode(verdict[key]))
    end
  end
  run.adopt(progress.trace)
end

---Prepares, and replaces the standby, which must know of every step still to come.
---@return runtime.Progress? # only in a standby that has taken over
function M.renew()
  host.standby(false)
  run.step.has_standby = is_needed()
  M.prepare()
  local fd = host.standby(run.step.has_standby)
  if not fd then return nil end

  host.limit(host.elapsed() + RECOVERY, nil)
  local chunks = {}
  repeat
    chunks[#chunks + 1] = assert(file.read(fd))
  until chunks[#chunks] == ""
  file.close(fd)
  local progress = assert(json.decode(table.concat(chunks)))
  catch_up(progress)
  return progress
end

return M ---@lazy
