-- luahook log

local adapters = require("agents.adapters")
local audit = require("tools.fork.audit")
local config = require("runtime.config.file")
local console = require("tools.console")
local flags = require("runtime.flags")
local json = require("base.json")
local operands = require("tools.operands")
local options = require("runtime.options")
local tables = require("base.tables")

local VERDICTS =
  { halt = true, deny = true, ask = true, defer = true, allow = true, none = true, failure = true }
local UNITS = { m = 60, h = 3600, d = 86400 }

---@param valid table<string, any>?
---@return runtime.Flag
local function choice(valid)
  return {
    value = true,
    choices = valid and tables.keys(valid),
    read = function(given, value, flag)
      local set = given[flag:sub(3)] or {}
      for name in value:gmatch("[^,]+") do
        if valid and not valid[name] then
          return "one of " .. table.concat(tables.keys(valid), ", ")
        end
        set[name] = true
      end
      given[flag:sub(3)] = set
    end,
  }
end

---@type runtime.Flag
local SINCE = {
  value = true,
  read = function(given, value)
    local count, unit = value:match("^(%d%d?%d?%d?)([mhd])$")
    if not count and not value:find("^%d%d%d%d%-%d%d%-%d%d") then
      return "a date, or an age such as 30m, 2h or 7d"
    end
    given.since = count and os.date("!%Y-%m-%dT%H:%M:%SZ", os.time() - count * UNITS[unit]) or value
  end,
}

---@param record runtime.Record
---@param line string
---@param given runtime.Options
---@return boolean
local function is_wanted(record, line, given)
  return (
    not given.verdict
    or given.verdict[record.verdict]
    or given.verdict.failure and record.failure ~= nil
  )
    and (not given.agent or given.agent[record.agent or adapters.default.name])
    and (not given.event or given.event[record.event])
    and (not given.tool or given.tool[record.tool])
    and (not given.session or given.session[record.fields.session_id])
    and (not given.since or record.time >= given.since)
    and (not given.grep or line:find(json.encode(given.grep):sub(2, -2), 1, true) ~= nil)
end

---@param record runtime.Record
local function show(record)
  local what = console.harmless(audit.title(record.event, record.tool))
  local gist = console.harmless(audit.gist(record.input, record.fields), 100)
  local time = console.paint("faint", console.harmless(record.time))
  local notes =
    { record.agent and record.agent ~= adapters.default.name and tostring(record.agent) or nil }
  notes[#notes + 1] = record.approved and "approved" or nil
  notes[#notes + 1] = json.type(record.exceptions) == "array"
      and "exception to " .. table.concat(tables.map(record.exceptions, tostring), ", ")
    or nil
  notes[#notes + 1] = record.dry_run and "dry run" or nil
  console.say(
    "%s %s %s  %s%s",
    time,
    console.verdict(record.verdict),
    what,
    gist,
    notes[1] and ("  (%s)"):format(console.harmless(table.concat(notes, ", "))) or ""
  )
  local reason = record.reason or record.failure
  if reason then console.say("    %s", console.paint("faint", console.harmless(reason, 300))) end
end

---@param counts table<string, integer>
---@return string[] # the most frequent first
local function ranked(counts)
  local keys = tables.keys(counts)
  table.sort(
    keys,
    function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end
  )
  return keys
end

---@param tallies table<string, table<string, integer>>
local function show_tallies(tallies)
  for _, name in ipairs({ "verdicts", "agents", "events", "tools", "decided by" }) do
    if next(tallies[name]) then console.say("%s", console.paint("bold", name)) end
    for _, key in ipairs(tables.slice(ranked(tallies[name]), 1, 10)) do
      console.say("%8d  %s", tallies[name][key], console.harmless(key))
    end
  end
end

---The ids of the rules that stopped a call. Older records have only the end of the reason.
---@param record runtime.Record
---@return any[]
local function stops_of(record)
  if record.verdict ~= "deny" and record.verdict ~= "ask" then return {} end
  if json.type(record.rules) == "array" then return record.rules end
  return { tostring(record.reason):match("%[([%w.-]+)%]$") }
end

---@param rules table<string, table<string, integer>> stops and exceptions, by rule and project
local function show_rules(rules)
  local totals = tables.copy(rules.stops)
  for key, count in pairs(rules.exceptions) do
    totals[key] = (totals[key] or 0) + count
  end
  if next(totals) then
    console.say("%s", console.paint("bold", "   stops  exceptions  rule and project"))
  end
  for _, key in ipairs(ranked(totals)) do
    console.say(
      "%8d  %10d  %s",
      rules.stops[key] or 0,
      rules.exceptions[key] or 0,
      console.harmless(key)
    )
  end
end

---The log that the project's configuration file names, else the one of a bare --audit.
---@return string[]
local function default_files()
  local configured = operands.in_project(options.parse({})).config
  local found = configured and config.read(configured)
  local path = audit.path(found and found.options.audit)
  local files = audit.files(path)
  if not files[1] then
    console.die(
      'there is no log at %s. To turn logging on, set "audit": true in .claude/luahook.json, or \z
        pass --audit.',
      path
    )
  end
  return files
end

---@param given runtime.Options
---@return integer
local function run(given)
  local tallies = {
    verdicts = {},
    agents = {},
    events = {},
    tools = {},
    ["decided by"] = {},
    stops = {},
    exceptions = {},
  }
  local total, failures, skipped = 0, 0, 0
  local function tally(name, key)
    if key then tallies[name][tostring(key)] = (tallies[name][tostring(key)] or 0) + 1 end
  end
  for _, path in ipairs(given.operands or default_files()) do
    audit.read(path, function(record, line)
      if not audit.is_record(record) then
        skipped = skipped + 1
      elseif is_wanted(record, line, given) then
        total, failures = total + 1, failures + (record.failure and 1 or 0)
        tally("verdicts", record.verdict)
        tally("agents", record.agent or adapters.default.name)
        tally("events", record.event)
        tally("tools", record.tool)
        local stops = stops_of(record)
        local lifted = json.type(record.exceptions) == "array" and record.exceptions or {}
        for name, ids in pairs({ stops = stops, exceptions = lifted }) do
          for _, id in ipairs(ids) do
            tally(name, ("%s  %s"):format(id, record.project or "(unknown)"))
          end
        end
        local rule = record.rule or stops[1]
        tally(
          "decided by",
          record.verdict ~= "none"
            and record.script
            and (
              rule or ("%s:%s"):format(console.short(tostring(record.script)), record.line or "?")
            )
        )
        if given.json then console.say("%s", json.encode(record)) end
        if not given.json and not given.summary then show(record) end
      end
    end)
  end

  local lost = ("skipped %s (incomplete or not recognised)"):format(console.count(skipped, "line"))
  if given.json then
    if skipped > 0 then console.complain(lost) end
    return 0
  end
  if given.summary then
    show_tallies(tallies)
    show_rules(tallies)
  end
  local parts = { console.count(total, "run") }
  for _, verdict in ipairs(ranked(tallies.verdicts)) do
    parts[#parts + 1] = ("%d %s"):format(tallies.verdicts[verdict], console.harmless(verdict))
  end
  console.say(
    "%s; %s%s",
    table.concat(parts, ", "),
    console.count(failures, "failure"),
    skipped > 0 and "; " .. lost or ""
  )
  return 0
end

---@type tools.Command
return {
  summary = "read the audit log",
  usage = [[
Usage: luahook log [OPTION...] [FILE...]

Lists the runs in an audit log. By default it reads the log that is set in .claude/luahook.json,
or else the one that --audit writes when it has no file name. Use - to read stdin.

  --verdict=LIST    filter by verdict: halt, deny, ask, defer, allow, none, or failure
  --agent=LIST      filter by agent name
  --event=LIST      filter by event name
  --tool=LIST       filter by tool name
  --session=LIST    filter by session id
  --since=WHEN      only runs since a date in UTC, or in the last 30m, 2h, 7d and so on
  --grep=TEXT       only runs whose record contains this text
  --summary         print counts instead of the runs
  --json            print the full records as JSON]],
  flags = {
    ["--verdict"] = choice(VERDICTS),
    ["--agent"] = choice(adapters.KNOWN),
    ["--event"] = choice(adapters.dialect.events),
    ["--tool"] = choice(),
    ["--session"] = choice(),
    ["--since"] = SINCE,
    ["--grep"] = flags.TEXT,
    ["--summary"] = flags.SWITCH,
    ["--json"] = flags.SWITCH,
  },
  run = run,
}
