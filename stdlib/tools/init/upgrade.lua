-- Takes entries that each name a script out of the settings, and lists their scripts in the
-- configuration instead. Each script keeps its options, its grants and its events.

local catalog = require("tools.catalog")
local config_file = require("runtime.config.file")
local configuration = require("runtime.config.apply")
local console = require("tools.console")
local filesystem = require("base.filesystem")
local flags = require("runtime.flags")
local handlers = require("tools.settings.handlers")
local index = require("runtime.ready_made.index")
local listed = require("tools.settings.listed")
local options = require("runtime.options")
local outline = require("runtime.ready_made.outline")
local pathname = require("base.pathname")
local probe = require("tools.settings.probe")
local project = require("runtime.project")
local sections = require("tools.settings.sections")
local Setup = require("tools.init.setup")
local splice = require("tools.settings.splice")
local starter = require("tools.settings.starter")
local tables = require("base.tables")
local unregister = require("tools.init.unregister")

local M = {}

---Any other field of a handler is a choice of the user's, which the single entry could not keep.
-- stylua: ignore
local PLAIN = tables.set({
  "type", "command", "bash", "args", "server", "tool", "input", "timeout", "timeoutSec", "onFailure", "failClosed",
})

---Where a script's entries differ in one of these, they stay. Of a limit, the highest is taken.
local CHOICES = { "on-failure", "asks", "audit", "dry-run" }
local LIMITS = { "timeout", "max-memory" }

---One script, with the entries that name it.
---@class tools.Separate
---@field path string
---@field entries tools.Handler[]
---@field events table<string, true> of those entries
---@field options runtime.Options[] of each entry

---An entry's options. A local one is taken to be for this project, which may have moved.
---@param setup tools.Setup
---@param handler tools.Handler
---@return runtime.Options
local function options_of(setup, handler)
  if setup.scope ~= "local" then return handler.line.options end
  local line = tables.copy(handler.line.given)
  line.project = setup.project
  return options.complete(line)
end

---Whether an entry is for one of the scripts that `init` writes.
---@param handler tools.Handler
---@return boolean
function M.is_from_init(handler)
  local scripts = handler.line and handler.line.given.scripts or {}
  local name = scripts[1] and (scripts[1].path or ""):match("([%l-]+)[.%l]*%.lua$")
  local is_timed = handler.fields[handler.source.settings.timeout] ~= nil
  return (name == "policy" or catalog[name] ~= nil) and not scripts[2] and is_timed
end

---Whether an entry has no matcher, or the one that its ready-made script has anyway.
---@param plan tools.Plan
---@param handler tools.Handler
---@param path string
---@return boolean
local function matches_all(plan, handler, path)
  local matcher = handler.matcher
  if matcher == nil or matcher == "" or matcher == "*" then return true end
  local uses = path:find("%.lua$") and outline.wrapped(plan:text(path) or "?") or {}
  return #uses == 1 and index[uses[1].name].events[handler.event] == matcher
end

---Whether an entry does nothing but run one script of this setup.
---@param setup tools.Setup
---@param handler tools.Handler
---@param own runtime.Options
---@return boolean
local function is_plain(setup, handler, own)
  local line, kind = handler.line, handler.source.agent.events[handler.event]
  for field in pairs(handler.fields) do
    local is_ours = PLAIN[field] or field == "powershell" and handlers.has_our_powershell(handler)
    if not is_ours then return false end
  end
  local is_bare = line.written and (line.tail or "") == "" and not (line.head or ""):find("[;&|=]")
  if not is_bare or line.unknown or line.given.problem or own.scripts[2] then return false end
  if not kind or kind.replaces then return false end
  if own.config and pathname.resolve(own.config) ~= pathname.resolve(setup.config) then
    return false
  end
  if setup.scope == "user" then
    return not line.given.project and own.scripts[1].path:find("^[/~]") ~= nil
  end
  return pathname.resolve(own.project) == pathname.resolve(setup.project)
end

---@param setup tools.Setup
---@param all tools.Handler[]
---@return tools.Separate[]
local function by_script(setup, all)
  local list, known = {}, {}
  for _, handler in ipairs(all) do
    local own = options_of(setup, handler)
    for _, script in ipairs(not setup:is_entry(handler) and own.scripts or {}) do
      local path = script.path and project.locate(project.absolute(script.path, own.project))
      if path and not known[path] then
        known[path] = { path = path, entries = {}, events = {}, options = {} }
        list[#list + 1] = known[path]
      end
      if path then
        table.insert(known[path].entries, handler)
        table.insert(known[path].options, own)
        known[path].events[handler.event or handler.key] = true
      end
    end
  end
  return list
end

---Whether some agent could run the script on an event, and has no entry for that.
---@param script tools.Separate
---@param agents table<agents.Adapter, true> those that run luahook
---@param event string
---@return boolean
local function lacks_entry(script, agents, event)
  local lacking = tables.copy(agents)
  for _, handler in ipairs(script.entries) do
    if handler.event == event then lacking[handler.source.agent] = nil end
  end
  for agent in pairs(lacking) do
    if agent.events[event] and not agent.events[event].replaces then return true end
  end
  return false
end

---The options that all of a script's entries have.
---@param script tools.Separate
---@param masks boolean
---@return table<string, any>? # by their keys in the configuration; nil if the entries disagree
local function common_options(script, masks)
  local common = {}
  for i, own in ipairs(script.options) do
    local halts_for_event = masks
      and Setup.HALTS[script.entries[i].event]
      and own.on_failure == "halt"
    for _, key in ipairs(CHOICES) do
      local value = own[flags.field("--" .. key)] or false
      if not (key == "on-failure" and halts_for_event) then
        if common[key] ~= nil and common[key] ~= value then return nil end
        common[key] = value
      end
    end
    for _, key in ipairs(LIMITS) do
      common[key] = math.max(common[key] or 0, own[flags.field("--" .. key)])
    end
  end
  return common
end

---A path from an entry, in a form that means the same on any machine.
---@param setup tools.Setup
---@param path string
---@return string
local function portable(setup, path)
  if not path:find("^/") then return path end
  local inside = setup.scope ~= "user" and pathname.below(path, setup.project)
  if inside then return inside == "" and "." or "./" .. inside end
  local home = pathname.in_variable("HOME")
  local at_home = home and pathname.below(path, home)
  return at_home and "~/" .. at_home or path
end

---Gives a script's section what its entries said.
---@param plan tools.Plan
---@param setup tools.Setup
---@param script tools.Separate
---@param common table<string, any>
---@return string[] section its path
local function write_section(plan, setup, script, common)
  local section, grants = sections.of(plan, setup.config, script.path), {}
  for _, own in ipairs(script.options) do
    for kind, items in pairs(own.line.grants) do
      local moved = tables.map(items, function(item) return portable(setup, item) end)
      grants[kind] = tables.extend(grants[kind] or {}, moved)
    end
  end
  sections.write(plan, setup.config, section, {}, grants)
  local entry = listed.planned(plan, setup.config, setup.project)
  local now = configuration.script_options(entry, script.path)
  now.dry_run = now.dry_run or entry.dry_run
  for _, key in ipairs(tables.keys(common)) do
    local value = common[key]
    if value ~= (now[flags.field("--" .. key)] or false) and (value or key ~= "asks") then
      if key == "on-failure" then value = value or "deny" end
      plan:set(
        setup.config,
        splice.within(section, key),
        key == "audit" and type(value) == "string" and portable(setup, value) or value
      )
    end
  end
  if now.run == false then plan:set(setup.config, splice.within(section, "run"), nil) end
  return section
end

---Lists a script in the configuration, unless the single entry could not run it as it runs now.
---@param plan tools.Plan
---@param setup tools.Setup
---@param script tools.Separate
---@param agents table<agents.Adapter, true>
---@return boolean # whether it did
local function move(plan, setup, script, agents)
  for i, handler in ipairs(script.entries) do
    if not is_plain(setup, handler, script.options[i]) or script.options[i].listed then
      return false
    end
    if not matches_all(plan, handler, script.path) then return false end
    if lacks_entry(script, agents, handler.event) then return false end
  end
  local alone = tables.copy(script.options[1])
  alone.agent, alone.problem = nil, nil
  local found = probe.all(
    alone,
    plan.after,
    function(event) return script.events[event] end,
    script.events
  )
  local common = common_options(script, found.used["guard-secrets"])
  if not common then return false end

  local section, skipped = write_section(plan, setup, script, common), {}
  for event in pairs(found.handled) do
    skipped[event] = lacks_entry(script, agents, event) or nil
  end
  -- Entries with no configuration are older than protect-files' check of prompts: nobody removed that.
  local is_older = found.used["protect-files"] and not (alone.config or found.used["guard-secrets"])
  if is_older and not found.named.UserPromptSubmit then skipped.UserPromptSubmit = nil end
  if found.used.notify and not found.named.PermissionRequest then
    skipped.PermissionRequest = nil
  end -- the same
  if found.acts_at_top then
    sections.add_events(plan, setup.config, splice.within(section, "events"), script.events)
  end
  sections.add_events(plan, setup.config, splice.within(section, "skip-events"), skipped)
  if next(skipped) then
    plan:note(
      '%s had no entry for %s, so that event is listed in its "skip-events".',
      section[2],
      table.concat(tables.keys(skipped), ", ")
    )
  end
  return true
end

---Keeps the single entry from running a script.
---@param plan tools.Plan
---@param setup tools.Setup
---@param path string
---@param why string
local function turn_off(plan, setup, path, why)
  local section = sections.of(plan, setup.config, path)
  sections.write(plan, setup.config, section, {})
  if plan:get(setup.config, section, "object").run == false then return end
  plan:set(setup.config, splice.within(section, "run"), false)
  plan:note('%s %s, so it is marked "run": false.', section[2], why)
end

---A script that is listed, or that a plain `init` would list, stays off if no entry ran it.
---@param plan tools.Plan
---@param setup tools.Setup
---@param scripts tools.Separate[]
local function turn_off_unused(plan, setup, scripts)
  local paths = { setup:script("policy"), setup:script("guard-secrets") }
  for _, section in ipairs(listed.planned(plan, setup.config, setup.project).entries) do
    paths[#paths + 1] = not section.pack and section.path or nil
  end
  for _, path in ipairs(paths) do
    local is_run = false
    for _, script in ipairs(scripts) do
      is_run = is_run or pathname.below(project.locate(path), script.path) ~= nil
    end
    local _, is_listed = sections.of(plan, setup.config, path)
    if not is_run and (is_listed or filesystem.stat(path)) then
      turn_off(plan, setup, path, "had no entry")
    end
  end
end

---An entry whose script is only a comment is there to read approval codes, as the single entry does.
---@param handler tools.Handler
---@return boolean
local function only_reads_codes(handler)
  local scripts = handler.line.given.scripts
  local uses = scripts[1] and not scripts[2] and outline.wrapped(scripts[1].code or "?")
  return handler.event == "UserPromptSubmit" and uses and not uses[1] or false
end

---Whether the configuration is from a release in which it says what runs.
---@param plan tools.Plan
---@param setup tools.Setup
---@return boolean
function M.is_current(plan, setup)
  local required = plan:json(setup.config).requires
  return config_file.sortable(required or "0.0.0") >= config_file.sortable(starter.REQUIRES)
end

---@param plan tools.Plan
---@param setup tools.Setup
---@param is_wanted (fun(handler: tools.Handler): boolean)? which entries may go; default: all
function M.run(plan, setup, is_wanted)
  local all, agents, has_entry = setup:handlers(plan), {}, false
  for _, handler in ipairs(all) do
    agents[handler.source.agent], has_entry = true, has_entry or setup:is_entry(handler)
  end
  local scripts, gone, names = by_script(setup, all), {}, {}
  if scripts[1] and not has_entry and not M.is_current(plan, setup) then
    turn_off_unused(plan, setup, scripts)
  end
  for _, script in ipairs(scripts) do
    if (not is_wanted or is_wanted(script.entries[1])) and move(plan, setup, script, agents) then
      tables.extend(gone, script.entries)
      names[#names + 1] = pathname.basename(script.path)
    elseif setup.scope ~= "local" or select(2, sections.of(plan, setup.config, script.path)) then
      turn_off(plan, setup, script.path, "keeps its own entries")
    end
  end
  for _, handler in ipairs(all) do
    gone[#gone + 1] = only_reads_codes(handler) and handler or nil
    setup.mcp = setup.mcp
      or handler.server and (setup:is_entry(handler) or tables.set(gone)[handler])
  end
  unregister.handlers(plan, gone)
  if names[1] then
    local count = console.count(#gone, "separate hook")
    plan:note(
      "Moved %s from %s into %s, with the same grants.",
      table.concat(names, ", "),
      count,
      console.short(setup.config)
    )
  end
end

return M ---@lazy
