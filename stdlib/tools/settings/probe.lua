-- Learns what a hook's scripts handle and need, by reading them, and by running them with no side
-- effects.

local adapters = require("agents.adapters")
local collect = require("tools.fork.collect")
local fakes = require("tools.testing.fakes")
local filesystem = require("base.filesystem")
local folders = require("runtime.folder")
local grants = require("runtime.sandbox.grants")
local index = require("runtime.ready_made.index")
local json = require("base.json")
local matchers = require("runtime.matcher")
local pathname = require("base.pathname")
local survey = require("tools.inspect.survey")
local tables = require("base.tables")

local M = {}

local events = adapters.dialect.events

---@class tools.Findings
---@field handled table<string, true> events
---@field named table<string, true> those of them that the team's own text names
---@field used table<string, true> ready-made scripts
---@field matchers table<string, true> those of `on` calls, each as "EVENT MATCHER"
---@field missing table<string, string|true> the grants that are lacking, as flags; and the line that needs each, if known
---@field files table<string, true> the team's own that are loaded
---@field called table<string, true> luahook's functions that those call
---@field notes table<string, true> what `proc.needs` has for the user
---@field acts_at_top boolean? they have code outside their handlers
---@field faults string[] in their text
---@field surveyed boolean? whether `proc.needs` has had its turn, which may be long
---@field failure string? of a run, for another cause than a grant

M.FILE = "luahook-probe.md"

local MAX_GRANTS = 8 -- that one run may turn out to lack, one after another

---@return tools.Findings
function M.nothing()
  return {
    handled = {},
    named = {},
    used = {},
    matchers = {},
    missing = {},
    files = {},
    called = {},
    notes = {},
    faults = {},
  }
end

---@param found tools.Findings
---@param more table some of the same sets
function M.merge(found, more)
  for _, set in ipairs({ "handled", "named", "used", "matchers", "files", "called", "notes" }) do
    for key in pairs(more[set] or {}) do
      found[set][key] = true
    end
  end
end

---Runs one event, in the form of the hook entry's agent, in a repository with a change in it: so
---scripts get as far as the programs that they run.
---@param options runtime.Options
---@param event table some of its fields, in the dialect
---@param world { files: table<string, string|false>?, code: integer?, survey: boolean?, rules: boolean? } code: what every program exits with
---@return runtime.Report? # nil if the agent has no such event
function M.run(options, event, world)
  local agent = adapters.named(options.agent or adapters.default.name)
  local payload = adapters.part(agent, "samples").complete(event, options.project)
  if not payload then return nil end
  local files = tables.copy(world.files or {})
  files[options.project .. "/.git/HEAD"] = "ref: refs/heads/main\n"
  files[options.project .. "/" .. M.FILE] = ""
  local scratch <close> = fakes.scratch()
  local otherwise = { stdout = "?? probe\0", code = world.code }
  local enter = fakes.within({ files = files, otherwise = otherwise }, scratch.path)
  local trial = tables.copy(options)
  trial.timeout, trial.dry_run, trial.partly_dry = math.max(trial.timeout, 1), nil, nil
  trial.run_timeout = math.max(trial.run_timeout, 1)
  return collect.run(trial, payload, function(trace)
    trace.survey, trace.rules = world.survey, world.rules and json.array({}) or nil
    enter(trace)
  end).report
end

---A call of each common tool that the matcher lets by.
---@param name string a tool event
---@param matcher string
---@return table[]
local function calls(name, matcher)
  local list = {}
  local function add(tool, input)
    local event = { hook_event_name = name, tool_name = tool, tool_input = input }
    list[#list + 1] = matchers.test(matcher, events[name], tool) and event or nil
  end
  add("Bash", { command = "echo hello" })
  if name == "PreSkillShellCommand" then return list end
  add("Read", { file_path = M.FILE })
  add("Edit", { file_path = M.FILE, old_string = "a", new_string = "b" })
  add("Write", { file_path = M.FILE, content = "" })
  return list
end

---@param background { failure: string? }[]?
---@return string?
local function failure_in(background)
  for _, ended in ipairs(background or {}) do
    if ended.failure then return ended.failure end
  end
end

---Runs one event, granting in turn whatever it lacks.
---@param options runtime.Options
---@param event table
---@param files table<string, string|false>?
---@param found tools.Findings
---@return string? failure
local function try(options, event, files, found)
  local trial = tables.copy(options)
  trial.grants = json.copy(options.grants)
  for _ = 1, MAX_GRANTS do
    local report = M.run(trial, event, { files = files, survey = not found.surveyed })
    if not report then return nil end
    found.surveyed = found.surveyed or report.trace.surveyed
    local trace = report.trace
    M.merge(
      found,
      { handled = trace.handled, used = trace.used, matchers = trace.matchers, notes = trace.notes }
    )
    if not trace.missing then return report.failure or failure_in(trace.background) end
    for flag in pairs(trace.missing) do
      local kind, what = flag:match("^%-%-allow%-(%l+)=(.*)")
      found.missing[flag], trial.grants[kind] =
        true, tables.extend(trial.grants[kind] or {}, { what })
    end
  end
end

---What the scripts do on one event.
---@param options runtime.Options
---@param name string
---@param matcher string the hook entry's, which says what tools the scripts must cope with
---@param files table<string, string|false>? scripts that are not on the disk yet
---@param found tools.Findings? to add to
---@return tools.Findings
function M.event(options, name, matcher, files, found)
  found = found or M.nothing()
  local list = events[name].match == "tool_name" and calls(name, matcher)
    or { { hook_event_name = name } }
  for _, event in ipairs(list) do
    local failure = try(options, event, files, found)
    found.failure = found.failure or failure
  end
  -- The input of its tools is unknown, so a failure may be the sample's fault.
  if not list[1] then try(options, { hook_event_name = name }, files, found) end
  return found
end

---What the scripts' text says, whether a run gets there or not.
---@param options runtime.Options
---@param files table<string, string|false>? scripts that are not on the disk yet
---@return tools.Findings
function M.text(options, files)
  local found = M.nothing()
  local function read(script)
    local own = tables.copy(options)
    own.grants, own.entries = {}, nil
    for _, kind in ipairs({ "run", "env", "export" }) do
      own.grants[kind] = grants.of(options, kind, script.path)
    end
    local result = survey(script, own, files --[[@as table?]])
    M.merge(found, result)
    M.merge(found, { named = result.handled })
    for name in pairs(result.used) do
      M.merge(found, { handled = index[name].events })
    end
    found.acts_at_top = found.acts_at_top or result.acts_at_top
    tables.extend(found.faults, result.faults)
    for _, missing in ipairs(result.missing) do
      found.missing[missing.flag] = found.missing[missing.flag] or missing.place
    end
  end
  for _, script in ipairs(options.scripts) do
    local path = script.path and pathname.absolute(script.path, options.project)
    local names = path and filesystem.list(path)
    for _, name in ipairs(names or {}) do -- a folder handles the events that it has folders for
      found.handled[name] = events[name] and true
    end
    for _, file in ipairs(path and names and folders.scripts(path) or {}) do
      read({ path = file })
    end
    if not names then
      read({ path = path, code = script.code, folder = not path and options.project or nil })
    end
  end
  return found
end

---Reads the scripts, and runs them on each event that they turn out to handle. Scripts that name
---no event are taken to be for PreToolUse.
---@param options runtime.Options
---@param files table<string, string|false>?
---@param is_wanted fun(event: string): any
---@param also table<string, true>? events to count as handled
---@return tools.Findings
---@return table<string, string> failures by event
function M.all(options, files, is_wanted, also)
  local found, tried, failures = M.text(options, files), {}, {}
  M.merge(found, { handled = also, named = also })
  local function visit(name)
    tried[name] = true
    if not is_wanted(name) then return end
    failures[name], found.failure = M.event(options, name, "", files, found).failure, nil
  end
  if not next(found.handled) then visit("PreToolUse") end -- the names may be worked out in a run
  if not next(found.handled) then found.handled.PreToolUse = true end
  repeat
    local count = #tables.keys(tried)
    for _, name in ipairs(tables.keys(found.handled)) do
      if not tried[name] then visit(name) end
    end
  until count == #tables.keys(tried)
  return found, failures
end

return M ---@lazy
