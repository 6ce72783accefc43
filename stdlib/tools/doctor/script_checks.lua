-- The checks that `luahook doctor` makes on the scripts of luahook entries: that they work, have
-- their grants, and get the events and tools that they handle.

local adapters = require("agents.adapters")
local catalog = require("tools.catalog")
local check_matcher = require("tools.doctor.matcher_checks")
local configuration = require("runtime.config.apply")
local console = require("tools.console")
local filesystem = require("base.filesystem")
local handlers = require("tools.settings.handlers")
local index = require("runtime.ready_made.index")
local json = require("base.json")
local hook_commands = require("tools.settings.hook_commands")
local listed = require("tools.settings.listed")
local matchers = require("runtime.matcher")
local packs = require("runtime.config.packs")
local pathname = require("base.pathname")
local probe = require("tools.settings.probe")
local guard_checks = require("tools.doctor.guard_checks")
local sections = require("tools.settings.sections")
local Setup = require("tools.init.setup")
local tables = require("base.tables")
local verdicts = require("runtime.verdict")

local M = {}

local events = adapters.dialect.events

---One script of a configuration, or the scripts that an entry names, under one agent.
---@class tools.Hook
---@field first tools.Handler
---@field options runtime.Options for a run of just these scripts, through the first entry
---@field own runtime.ScriptOptions? those of a configuration's script
---@field files string[] the scripts
---@field lines table<string, { matcher: string, options: runtime.Options }[]> by event
---@field found tools.Findings
---@field lacking table<string, true> the grants that runs have lacked
---@field faulty boolean?
---@field proven string[]? the guards that were seen to fire

---The hook for some of an entry's scripts. Entries on other events may share it.
---@param visit tools.Visit
---@param handler tools.Handler
---@param script tools.Listed? default: all that the entry names
---@return tools.Hook
---@return runtime.Options # for a run through this entry, with its agent's payloads
local function hook_for(visit, handler, script)
  local options, agent =
    tables.copy(script and script.options or handler.line.options), handler.source.agent
  options.agent = agent ~= adapters.default and agent.name or nil
  local files = script and { script.path } or handlers.scripts(handler)
  local key = agent.name
    .. json.encode(
      script and { files, options.config }
        or { files, options.scripts[1] and options.scripts[1].code }
    )
  visit.hooks[key] = visit.hooks[key]
    or {
      first = handler,
      options = options,
      own = script and script.own,
      files = files,
      lines = {},
      found = probe.nothing(),
      lacking = {},
    }
  return visit.hooks[key], options
end

---A grant is the team's to give: only a ready-made script's own are fixed.
---@param hook tools.Hook
---@param flag string
---@param complain tools.Complaint
local function lacks_grant(hook, flag, complain)
  local config, scripts = hook.options.config, hook.files
  local fault = "a script lacks the grant " .. flag
  local pack = scripts[1] and packs.holding(hook.options.packs, scripts[1])
  if pack then
    local fix = "have the pack %s ask for it in its luahook.json, and run luahook pack update"
    return complain(fault, fix:format(pack.name))
  end
  if not config or #scripts ~= 1 then
    return complain(fault, ("add %s to this hook entry"):format(flag))
  end
  local key, what = flag:match("^%-%-(.-)=(.*)")
  local name = pathname.basename(scripts[1])
  local function repair(plan)
    local section = sections.of(plan, config, scripts[1])
    sections.write(plan, config, section, {}, sections.grants({ [flag] = true }))
  end
  local fix = ('add "%s" to "%s" for %s in %s'):format(what, key, name, console.short(config))
  complain(fault, fix, hook.found.used[name:match("^[^.]*")] and repair or nil)
end

---@param handler tools.Handler
---@param name string a ready-made script that it uses
---@param complain tools.Complaint
local function check_halt(handler, name, complain)
  local line = handler.line --[[@as tools.HookCommand]]
  if not (index[name].masks and Setup.HALTS[handler.event]) then return end
  if line.options.on_failure == "halt" or line.serves and line.options.listed then return end
  local function repair(plan)
    local terms = { Setup.HALT } ---@type (tools.Term|string)[]
    for _, term in ipairs(hook_commands.terms(line)) do
      terms[#terms + 1] = term.flag ~= "--on-failure" and term or nil
    end
    handlers.rewrite(plan, handler, terms)
  end
  local fault = ("if the run fails before %s, the model reads the output unmasked"):format(name)
  complain(fault, ("add %s to this hook entry"):format(Setup.HALT), line.head and repair or nil)
end

---Runs some of an entry's scripts on its event.
---@param visit tools.Visit
---@param handler tools.Handler
---@param script tools.Listed?
---@param starts boolean whether it gets as far as them
---@param complain tools.Complaint
---@return boolean # whether they use a ready-made guard
local function check_run(visit, handler, script, starts, complain)
  local event, hook, options = handler.event, hook_for(visit, handler, script)
  starts = starts and not (script and not filesystem.stat(script.path)) -- that is already reported
  hook.faulty = hook.faulty or not starts
  if script and not configuration.runs_on(script.own, event) then return false end
  local valid = handler.source.agent == adapters.default
    and pcall(matchers.test, handler.matcher, events[event], "")
  local matcher = valid and handler.matcher or "" --[[@as string]]
  hook.lines[event] =
    tables.extend(hook.lines[event] or {}, { { matcher = matcher, options = options } })
  if options.dry_run or script and script.own.dry_run then
    visit.dry_runs[options.dry_run and "The hooks are" or pathname.basename(hook.files[1]) .. " is"] =
      true
  end
  if not starts then return false end

  local found = probe.event(options, event, matcher)
  probe.merge(hook.found, found)
  if found.failure then
    local fault =
      verdicts.without_advice(found.failure):gsub("^luahook: ", "the hook fails: "):gsub("%.$", "")
    local other_event = script and not script.own.events and probe.text(options).acts_at_top
    local about_script = script and visit:complainer(console.short(script.path)) or complain
    about_script(
      fault,
      other_event and 'fix the script, or list its "events" in the configuration'
        or "correct the script, or restore it with Git; luahook try runs it again"
    )
    hook.found.failure = fault
  end
  for _, flag in ipairs(tables.keys(found.missing)) do
    hook.lacking[flag] = true
    lacks_grant(hook, flag, complain)
  end
  local guards = false
  for _, name in ipairs(tables.keys(found.used)) do
    guards = guards or catalog[name].guard == true
    check_halt(handler, name, complain)
  end
  if guards and handler.fields["if"] ~= nil and events[event].match == "tool_name" then
    complain('"if" hides all other calls from a guard', 'remove "if"')
  end
  if guards and (script and script.own.background or options.background) then
    complain("a guard runs in the background, where it cannot stop anything", 'remove "background"')
  end
  if guards and script and script.own.on_failure == "warn" and not options.dry_run then
    local fault = '%s has a guard, and "on-failure": "warn" would let a call through when it fails'
    complain(fault:format(pathname.basename(script.path)), "remove that option")
  end
  return guards
end

---Runs an entry's scripts on its event: those that it names together, and a configuration's one by one.
---@param visit tools.Visit
---@param handler tools.Handler
---@param starts boolean whether it gets as far as them
---@param complain tools.Complaint
---@return boolean # whether they use a ready-made guard
function M.line(visit, handler, starts, complain)
  local options, guards = handler.line.options, false
  if not options.listed then return check_run(visit, handler, nil, starts, complain) end
  for _, script in ipairs(listed.of(options)) do
    guards = check_run(visit, handler, script, starts, complain) or guards
  end
  return guards
end

---What no run has met, in the scripts' text. One hook entry may have a grant that another does
---without.
---@param visit tools.Visit
---@param hook tools.Hook
---@param complain tools.Complaint
local function check_text(visit, hook, complain)
  local options = tables.copy(hook.options)
  options.grants = json.copy(options.grants)
  for _, list in pairs(hook.lines) do
    for _, line in ipairs(list) do
      for kind, items in pairs(line.options.grants) do
        options.grants[kind] = tables.extend(options.grants[kind] or {}, items)
      end
    end
  end
  local found = probe.text(options)
  probe.merge(hook.found, found)
  probe.merge(hook.found, { handled = tables.set(hook.own and hook.own.events or {}) })
  if hook.own and not next(hook.found.handled) and not next(hook.lines) then
    hook.found.handled.PreToolUse = true
  end
  for _, fault in ipairs(hook.found.failure and {} or found.faults) do
    complain("a script has an error: " .. fault, "fix the script; luahook check finds this too")
  end
  for _, flag in ipairs(tables.keys(found.missing)) do
    local there = visit:complainer(console.short(tostring(found.missing[flag])), hook.first.source)
    if not hook.lacking[flag] then lacks_grant(hook, flag, there) end
  end
end

---@param hook tools.Hook
---@param event string
---@return tools.Fix? # gives the event a hook entry like the first
local function registering(hook, event)
  local first, terms, guard = hook.first, {}, false
  local line, source = tables.copy(first.line), first.source
  if not line.head or line.masked or first.server then return nil end
  for name in pairs(hook.found.used) do
    guard = guard or catalog[name].guard == true
    terms[1] = terms[1] or index[name].masks and Setup.HALTS[event] and Setup.HALT or nil
  end
  for _, term in ipairs(hook_commands.terms(line)) do
    local replaced = term.text == Setup.HALT
      or term.flag == "--on-failure" and terms[1] == Setup.HALT
    terms[#terms + 1] = not replaced and term or nil
  end
  line.opening, line.ending = nil, nil
  local _, command = hook_commands.rewrite(line, terms, source)
  local fields = handlers.command(source, event, command --[[@as string]], line.options, guard)
  return function(plan) handlers.add(plan, source, event, fields) end
end

---@param visit tools.Visit
---@param hook tools.Hook
---@param event string one that its scripts handle, and that it has no entry for
---@param complain tools.Complaint
local function lacks_entry(visit, hook, event, complain)
  local key, own = hook.first.source.agent.events[event].own or event, hook.own
  if not own then
    hook.faulty = true
    return complain(
      ("its scripts also handle %s, but are not registered for it"):format(event),
      ("add the same hook under %s, or run luahook init"):format(key),
      registering(hook, event)
    )
  end
  if not configuration.runs_on({ skip_events = own.skip_events }, event) then return end
  local is_left_out = not configuration.runs_on(own, event)
  if is_left_out and not probe.text(hook.options).acts_at_top then return end
  hook.faulty = true
  local fault = is_left_out and 'it handles %s, which its "events" in the configuration leave out'
    or "it handles %s, which has no entry, so it does not run there"
  complain(fault:format(event), "run luahook init" .. visit:needs_init(hook.first))
end

---@param visit tools.Visit
---@param hook tools.Hook
---@param complain tools.Complaint
local function check_events(visit, hook, complain)
  for _, event in ipairs(tables.keys(hook.found.handled)) do
    local kind = not hook.lines[event] and hook.first.source.agent.events[event]
    if kind and kind.replaces then
      visit:note(
        ("A script handles %s, but it has no hook entry, because a hook on that event replaces \z
          Git's own behaviour."):format(event)
      )
    elseif kind then
      lacks_entry(visit, hook, event, complain)
    end
  end
end

---@param hook tools.Hook
---@param complain tools.Complaint
local function check_tools(hook, complain)
  for _, name in ipairs(tables.keys(hook.lines.PreToolUse and hook.found.used or {})) do
    local lost = {}
    for _, tool in ipairs(catalog[name].tools or {}) do
      lost[#lost + 1] = not guard_checks.line_for(hook, "PreToolUse", tool) and tool or nil
    end
    if lost[1] then
      hook.faulty = true
      complain(
        ("a matcher hides %s from %s"):format(table.concat(lost, ", "), name),
        "remove the matcher"
      )
    end
  end
  for _, call in ipairs(tables.keys(hook.found.matchers)) do
    local event, matcher = call:match("^(%S+) (.*)")
    check_matcher(
      event,
      matcher,
      function(fault, fix) complain(('in a script\'s on("%s"), %s'):format(event, fault), fix) end
    )
  end
end

---What shows only once all the hook entries are known.
---@param visit tools.Visit
function M.hooks(visit)
  for _, key in ipairs(tables.keys(visit.hooks)) do
    local hook = visit.hooks[key]
    local source, script = hook.first.source, hook.files[1]
    local where = ("%s: %s"):format(
      console.short(source.file),
      script and console.short(script) or "-e"
    )
    local complain = visit:complainer(where, source)
    if not hook.faulty then check_text(visit, hook, complain) end
    for _, note in ipairs(tables.keys(hook.found.notes)) do
      visit:note(note)
    end
    check_events(visit, hook, complain)
    check_tools(hook, complain)
    if not (hook.faulty or hook.found.failure or next(hook.lacking)) then
      guard_checks.run(visit, hook, complain)
    end
  end
end

return M ---@lazy
