-- luahook replay

local adapters = require("agents.adapters")
local audit = require("tools.fork.audit")
local collect = require("tools.fork.collect")
local console = require("tools.console")
local fakes = require("tools.testing.fakes")
local file = require("host.file")
local flags = require("runtime.flags")
local history = require("tools.history")
local host = require("host.answer")
local index = require("runtime.ready_made.index")
local json = require("base.json")
local operands = require("tools.operands")
local pathname = require("base.pathname")
local secrets = require("secrets")

local AT_ONCE = 4

---@class tools.Replay
---@field given runtime.Options
---@field jobs tools.Job[] in the order of their events
---@field at_once integer
---@field counts table<string, integer>
---@field shown number when progress was last shown

---@param replay tools.Replay
---@param text string
local function progress(replay, text)
  if file.isatty(2) then file.write(2, "\r\27[K" .. text) end
  replay.shown = host.elapsed()
end

---Whether a transcript would show the verdict as a denial.
---@param past tools.Past
---@param verdict string
---@return boolean
local function looks_denied(past, verdict)
  local native = adapters.named(past.agent).events[past.event.hook_event_name].native
  return verdict == "halt" or verdict == "ask" and native ~= nil and not native.ask
end

---Whether a past stop rested on something that a replay does not have: a secret, which the log
---masks, or a program's result.
---@param past tools.Past
---@param report runtime.Report
---@return boolean?
local function is_beyond_replay(past, report)
  if report.verdict ~= "none" or report.failure or past.rough then return false end
  local masker = past.via and index[past.via] and index[past.via].masks
  return masker and (report.trace.used or {})[past.via] or (report.trace.runs or {})[1] ~= nil
end

---@param replay tools.Replay
---@param past tools.Past
---@param report runtime.Report
local function compare(replay, past, report)
  local counts, event = replay.counts, past.event
  counts.events = counts.events + 1
  counts.failures = counts.failures + (report.failure and 1 or 0)
  counts.faked = counts.faked + ((report.trace.runs or {})[1] and 1 or 0)
  -- A policy that remembers must see its events one after another.
  replay.at_once = (report.trace.required or {}).state and 1
    or counts.events == 1 and AT_ONCE
    or replay.at_once
  if host.elapsed() - replay.shown > 0.1 then
    progress(replay, ("%d events, %d changed"):format(counts.events, counts.changed))
  end
  local same = report.verdict == past.verdict
    or past.rough and past.verdict == "deny" and looks_denied(past, report.verdict)
  if same and not report.failure then return end
  if is_beyond_replay(past, report) then
    counts.unknown = counts.unknown + 1
    return
  end

  counts.changed = counts.changed + (same and 0 or 1)
  progress(replay, "")
  local gist = secrets.mask(audit.gist(event.tool_input, event))
  local reason = report.reason or report.failure
  if replay.given.json then
    local change =
      { time = past.time, event = event.hook_event_name, tool = event.tool_name, input = gist }
    change.was, change.now, change.reason, change.altered =
      past.verdict, report.verdict, reason, past.altered
    return console.say("%s", json.encode(change))
  end
  local what = console.harmless(audit.title(event.hook_event_name, event.tool_name))
  local note = past.altered and "  (masked or truncated in the log)" or ""
  console.say(
    "%s -> %s %s  %s%s",
    console.verdict(past.verdict),
    console.verdict(report.verdict),
    what,
    console.harmless(gist, 100),
    note
  )
  if reason then console.say("    %s", console.paint("faint", console.harmless(reason, 300))) end
end

---Takes results, oldest first, until no more than `most` runs are under way.
---@param replay tools.Replay
---@param most integer
local function drain(replay, most)
  while #replay.jobs > most do
    local job = collect.wait(table.remove(replay.jobs, 1))
    compare(replay, job.past, collect.result(job).report)
  end
end

---@param given runtime.Options
---@return integer
local function run(given)
  if not given.from then console.die("pass --from FILE with an audit log or a transcript") end
  local agent = given.agent
  given.agent = nil
  local scratch <close> = fakes.scratch()
  local prepare = fakes.within({ otherwise = {} }, scratch.path)
  local counts =
    { events = 0, changed = 0, failures = 0, faked = 0, unknown = 0, skipped = 0, lacking = 0 }
  local replay = { given = given, jobs = {}, at_once = 1, counts = counts, shown = host.elapsed() }
  for _, path in ipairs(given.from) do
    local skipped, lacking = history(path, function(past)
      local own = given.only_project
      if own and past.project and not pathname.below(pathname.resolve(past.project) or "", own) then
        return
      end
      drain(replay, replay.at_once - 1)
      local job = collect.start(given, json.encode(past.event), function(trace)
        fakes.speak_as(agent or past.agent or adapters.default.name)
        prepare(trace)
      end)
      job.past, replay.jobs[#replay.jobs + 1] = past, job
    end)
    counts.skipped, counts.lacking = counts.skipped + skipped, counts.lacking + lacking
  end
  drain(replay, 0)
  progress(replay, "")

  local parts = {
    ("%s replayed, %d would change"):format(console.count(counts.events, "event"), counts.changed),
  }
  for _, remark in ipairs({
    { "failures", "%d failed" },
    { "faked", "%d asked for a program, which was not run" },
    {
      "unknown",
      "%d cannot be compared, because the verdict depended on a secret or a program's result",
    },
    { "lacking", "%d left out, because the log contains no tool output" },
    { "skipped", "skipped %d (incomplete or not recognised)" },
  }) do
    parts[#parts + 1] = counts[remark[1]] > 0 and remark[2]:format(counts[remark[1]]) or nil
  end
  local summary = table.concat(parts, "; ")
  if given.json then
    console.complain(summary)
  else
    console.say("%s", summary)
  end
  return (counts.failures > 0 or counts.events == 0 and counts.skipped > 0) and 1 or 0
end

---@param given runtime.Options
---@param path string
local function add_source(given, path)
  given.from = given.from or {}
  table.insert(given.from, path)
end

---@type tools.Command
return {
  summary = "list the verdicts that a policy would change",
  usage = [[
Usage: luahook replay [OPTION...] [SCRIPT...] --from FILE...

Runs scripts on the events in audit logs, or in Claude Code or Codex transcripts, and lists the
verdicts that would change. No file is written and no program is run. By default it uses all the
scripts in .claude/luahook.json, with their grants and options. It also accepts the options in
`luahook --help`.

  --from FILE...    the logs or transcripts to read; use - for stdin
  --json            print one line of JSON for each change]],
  runs_scripts = true,
  configured = true,
  flags = { ["--from"] = { value = true, read = add_source }, ["--json"] = flags.SWITCH },
  operand = function(given, argument)
    if given.from and not argument:find("%.lua$") then return add_source(given, argument) end
    return operands.script(given, argument)
  end,
  run = run,
}
