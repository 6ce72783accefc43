-- luahook try

local adapters = require("agents.adapters")
local collect = require("tools.fork.collect")
local console = require("tools.console")
local events = require("tools.testing.events")
local examine = require("tools.doctor.examine")
local exceptions = require("runtime.rules.exceptions")
local fakes = require("tools.testing.fakes")
local filesystem = require("base.filesystem")
local flags = require("runtime.flags")
local handlers = require("tools.settings.handlers")
local json = require("base.json")
local narrowed = require("runtime.sandbox.narrowed")
local options = require("runtime.options")
local Plan = require("tools.settings.plan")
local project = require("runtime.project")
local shell = require("shell")
local tables = require("base.tables")
local watch = require("tools.testing.watch")

local FLAGS = tables.copy(events.FLAGS)
FLAGS["--json"] = flags.SWITCH

local NO_SNAPSHOT = "try keeps no snapshot. Only a real call by the agent can be undone."
local TOOLS = adapters.part(adapters.dialect, "tools")

---@param event table
---@return table[] commands each with its argv and cwd
---@return string? problem
local function commands_of(event)
  local text = type(event.tool_input) == "table" and event.tool_input.command
  local is_shell = (TOOLS[event.tool_name] or {}).command
  if type(text) ~= "string" or not is_shell then return json.array({}) end
  local commands, problem = shell.commands(text, { cwd = event.cwd })
  local list = json.array({})
  for i, command in ipairs(commands or {}) do
    local shown = {}
    for j, word in ipairs(command.words) do
      shown[j] = word.known and shell.quote(word.text) or "‹" .. word.text .. "›"
    end
    for _, redirect in ipairs(command.redirects) do
      local usual = redirect.fd == (redirect.op:find("^<") and 0 or 1)
      shown[#shown + 1] = (usual and "" or redirect.fd)
        .. redirect.op
        .. (redirect.file and redirect.file.text or redirect.duplicates or "…")
    end
    list[i] = {
      name = command.name,
      program = command.program,
      argv = json.array(command.argv),
      cwd = command.cwd,
      shown = table.concat(shown, " "),
    }
  end
  return list, problem
end

---Lists the leaves that differ between two values.
---@param old any
---@param new any
---@param where string
---@param changes table[]
---@return table[] changes
local function differences(old, new, where, changes)
  if type(old) == "table" and json.type(old) == json.type(new) then
    local keys = {}
    for _, side in ipairs({ old, new }) do
      for key in pairs(side) do
        keys[key] = true
      end
    end
    for _, key in ipairs(tables.keys(keys)) do
      differences(old[key], new[key], where .. "." .. key, changes)
    end
  elseif old ~= new then
    changes[#changes + 1] = { field = where, old = old, new = new }
  end
  return changes
end

---@param label string
---@param text any
local function row(label, text)
  if text and text ~= "" then console.say("%-9s %s", label, console.block(text, (" "):rep(10))) end
end

---@param outcome table
---@param took_snapshot boolean
local function show(outcome, took_snapshot)
  local event, agent = outcome.event, adapters.named(outcome.agent)
  row("agent", agent ~= adapters.default and agent.title)
  row(
    "event",
    event.hook_event_name .. (event.tool_name and " " .. tostring(event.tool_name) or "")
  )
  for i, command in ipairs(outcome.commands) do
    local place = command.cwd ~= event.cwd
        and ("   (in %s)"):format(command.cwd or "an unknown folder")
      or ""
    local program = command.program ~= command.name and ("   (program: %s)"):format(command.program)
    row(i == 1 and "commands" or "", console.harmless(command.shown .. (program or "") .. place))
  end
  row("commands", outcome.unparsed)
  local note = outcome.verdict == "none" and " (the agent's own permission rules apply)" or ""
  console.say("%-9s %s%s", "verdict", console.verdict(outcome.verdict, 0), note)
  row("reason", outcome.reason)
  row(
    "lifted",
    outcome.exceptions and table.concat(outcome.exceptions, ", ") .. ", by an exception"
  )
  row("failure", outcome.failure ~= outcome.reason and outcome.failure)
  local place = outcome.script
    and console.short(outcome.script) .. (outcome.line and ":" .. outcome.line or "")
  row("from", place and place .. (outcome.via and ", through " .. outcome.via or ""))
  for _, other in ipairs(outcome.scripts or {}) do
    local has_spoken = other.verdict ~= "none" and other.script ~= outcome.script
    row("also", has_spoken and ("%s from %s"):format(other.verdict, console.short(other.script)))
  end
  for _, change in ipairs(outcome.changes) do
    row("rewrite", change.field)
    for _, side in ipairs({ { "old", "-", "red" }, { "new", "+", "green" } }) do
      local value = change[side[1]]
      local text = value ~= nil
        and console.harmless(type(value) == "string" and value or json.encode(value), 2000)
      if text then console.say("%9s %s", "", console.paint(side[3], side[2] .. " " .. text)) end
    end
  end
  row("context", outcome.context)
  row("message", outcome.message ~= outcome.failure and outcome.message)
  row("warning", took_snapshot and NO_SNAPSHOT)
  row("terminal", outcome.sequence)
  row("fields", next(outcome.fields) and json.encode(outcome.fields))
  row("answer", agent ~= adapters.default and outcome.stdout)
  for _, action in ipairs(outcome.actions) do
    local what = action.what:find("^/") and action.kind ~= "ran" and console.short(action.what)
      or action.what
    row(
      action.kind,
      console.harmless(what, 300) .. (action.result and ("   (%s)"):format(action.result) or "")
    )
    row("", action.body and console.harmless(action.body, 600))
  end
  for _, ended in ipairs(outcome.background) do
    local name = console.short(ended.script)
    row("later", ended.failure or ("%s ran in the background"):format(name))
    row("message", ended.message)
  end
  row("printed", outcome.printed)
  row("time", ("%.1f ms"):format(outcome.duration_ms))
end

---How the agent's settings differ from a run of just this configuration.
---@param given runtime.Options
---@param event string
---@param is_handled boolean? whether one of its scripts handles the event
---@return string?
local function settings_hint(given, event, is_handled)
  local agent, ours, others = adapters.named(given.agent or adapters.default.name), {}, {}
  for _, source in ipairs(examine.read_by(agent, project.of(given))) do
    local ok, list = pcall(handlers.list, Plan.new(), source)
    for _, handler in ipairs(ok and list or {}) do
      local line = handler.line
      if line and line.options.listed and line.options.config == given.config then
        ours[handler.event or ""] = true
      elseif line and handler.event == event then
        tables.extend(others, tables.map(handlers.scripts(handler), console.short))
      end
    end
  end
  if is_handled and next(ours) and not ours[event] then
    return ("the settings have no entry for %s, so no hook would run: run luahook init"):format(
      event
    )
  end
  return others[1]
    and "other entries also run " .. table.concat(tables.keys(tables.set(others)), ", ")
end

---What may make the verdict differ from the one that the user expects.
---@param given runtime.Options
---@param report runtime.Report
---@param name string the event's
---@return string?
local function hint_for(given, report, name)
  local missing, handled = next(report.trace.missing or {}), report.trace.handled
  if missing and not given.listed then
    return "to grant that for this run, pass " .. missing
  elseif report.verdict ~= "none" and options.complete(given.line).dry_run then
    return "a dry run is on, so a real hook would only tell the user"
  elseif report.verdict == "none" and handled and not handled[name] then
    return ("no script handles %s: pass --event %s"):format(
      name,
      table.concat(tables.keys(handled), " or ")
    )
  end
end

---The answer's own text follows on stderr, and never has a NUL. So one after each print parts them.
local function mark_prints()
  local print = narrowed.print
  function narrowed.print(...) ---@diagnostic disable-line: duplicate-set-field
    print(...)
    filesystem.write(2, "\0")
  end
end

---@param given runtime.Options
---@return integer
local function run(given)
  local payload = events.from_flags(given)
  local event = adapters.read(payload, given.agent) or payload
  local scratch <close> = fakes.scratch()
  local result = collect.run(given, payload, function(trace)
    local own_exceptions = exceptions.file()
    function exceptions.file() return own_exceptions end ---@diagnostic disable-line: duplicate-set-field
    mark_prints()
    watch(trace, scratch.path)
    fakes.set_environment({ XDG_STATE_HOME = scratch.path }) -- the real hook's state stays as it is
    given.dry_run = true -- there is no file to export to
  end)
  local outcome = result.report --[[@as table]]
  local hint = hint_for(given, outcome, event.hook_event_name)
  local is_whole = given.listed and not given.line.scripts[1]
  local is_handled = (outcome.trace.handled or {})[event.hook_event_name]
  outcome.actions = outcome.trace.actions or json.array({})
  outcome.background = outcome.trace.background or json.array({})
  outcome.event, outcome.trace, outcome.changes = event, nil, json.array({})
  outcome.status, outcome.stdout, outcome.duration_ms =
    result.status, result.stdout, result.duration_ms
  outcome.payload = payload
  outcome.commands, outcome.unparsed = commands_of(event)
  if outcome.input then
    differences(event.tool_input, outcome.input, "tool_input", outcome.changes)
  end
  if outcome.output ~= nil then
    differences(event.tool_response, outcome.output, "tool_response", outcome.changes)
  end
  outcome.printed = (result.stderr:match("^.*\0") or ""):gsub("\0", "")
  if given.json then
    console.say("%s", json.encode(outcome))
  else
    show(outcome, filesystem.list(scratch.path .. "/luahook/undo") ~= nil)
    row("hint", hint)
    row("hint", is_whole and settings_hint(given, event.hook_event_name, is_handled))
  end
  for _, ended in ipairs(outcome.background) do
    if ended.failure then return 1 end
  end
  return outcome.failure and 1 or 0
end

---@type tools.Command
return {
  summary = "show the verdict on one event",
  usage = [[
Usage: luahook try [OPTION...] [SCRIPT...]

Runs scripts on one sample event, and shows the verdict and what the scripts did. The command in
the event is never run, but the scripts really run their programs and send their requests.
A SCRIPT is a path or the name of a ready-made script. The default is all the scripts in
.claude/luahook.json. That file's grants and options apply, and you can also pass the options in
`luahook --help`, such as --agent.

  --bash COMMAND            a Bash call
  --read FILE               a Read call
  --write FILE              a Write call, with --content TEXT
  --edit FILE               an Edit call, with --old TEXT and --new TEXT
  --tool NAME               a call to any tool, with --input JSON
  --prompt TEXT             a prompt from the user
  --event NAME|JSON|FILE    the event's name (default: PreToolUse), or a whole event; - is stdin
  --set FIELD=VALUE         set any field to JSON or text, such as tool_input.timeout=5
  --cwd DIR                 the agent's working directory, which a FILE is relative to
  --permission-mode MODE    such as plan, acceptEdits or bypassPermissions
  --json                    print the result as JSON]],
  runs_scripts = true,
  configured = true,
  flags = FLAGS,
  run = run,
}
