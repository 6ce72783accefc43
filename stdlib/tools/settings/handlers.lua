-- The hooks in any agent's settings: lists them, adds one, and takes one out.

local adapters = require("agents.adapters")
local configuration = require("runtime.config.apply")
local document = require("base.document")
local json = require("base.json")
local hook_commands = require("tools.settings.hook_commands")
local pathname = require("base.pathname")
local project = require("runtime.project")
local project_file = require("tools.settings.project_file")
local splice = require("tools.settings.splice")
local tables = require("base.tables")

local M = {}

local ORDER = {
  "matcher",
  "type",
  "command",
  "bash",
  "powershell",
  "args",
  "server",
  "tool",
  "input",
  "timeout",
  "timeoutSec",
}

---@class tools.Source: agents.Source
---@field agent agents.Adapter
---@field settings agents.Settings
---@field root string what the agent takes for the project

---@class tools.Handler
---@field source tools.Source
---@field key string its event, as the settings name it
---@field event string in the dialect; nil if the agent has no such event
---@field matcher any
---@field fields table as the settings have it
---@field path (string|integer)[] where it appears in its file
---@field line tools.HookCommand nil unless it runs luahook, itself or in a server
---@field server { file: string, path: string[] }? where that is listed

---@param agent agents.Adapter
---@param source agents.Source
---@param folder string where the agent starts
---@return tools.Source
function M.source(agent, source, folder)
  local settings, full = adapters.part(agent, "settings"), tables.copy(source) --[[@as table]]
  full.agent, full.settings, full.root = agent, settings, settings.root(folder)
  return full
end

---@param source tools.Source
---@return table<string, string> # the dialect's events, by their keys in the settings
function M.events(source)
  local events = tables.copy(source.settings.aliases or {})
  for name, kind in pairs(source.agent.events) do
    events[kind.own or name] = name
  end
  return events
end

---Finds the server that a handler calls, beside its own settings or in those of another scope.
---@param plan tools.Plan
---@param handler tools.Handler
local function find_server(plan, handler)
  local source, name = handler.source, tostring(handler.fields.server)
  local settings = source.settings --[[@as agents.ClaudeSettings]]
  local places = { source } ---@type agents.Source[]
  for _, scope in ipairs({ "local", "project", "user" }) do
    places[#places + 1] = { scope = scope, file = settings.file(scope, source.root) }
  end
  for _, place in ipairs(places) do
    local file, where = settings.servers(place, source.root)
    where[#where + 1] = source.plugin and name:match("[^:]*$") or name
    local ok, entry = pcall(plan.get, plan, file, where, "object")
    if ok and next(entry) then
      handler.server = { file = file, path = where }
      handler.line = hook_commands.read(entry, source) --[[@as tools.HookCommand]]
      return
    end
  end
end

---@param value table
---@param key string
---@param flat boolean?
---@return { path: (string|integer)[], matcher: any }[]
local function places_under(value, key, flat)
  local places = {}
  for i in ipairs(document.get(value, { "hooks", key }, "array") or {}) do
    local path = { "hooks", key, i }
    local group = document.get(value, path, "object") --[[@as table]]
    local inner = not flat and document.get(group, { "hooks" }, "array")
    if flat then places[i] = { path = path, matcher = group.matcher } end
    if not flat and not inner then error(("hooks.%s.%d has no list of hooks"):format(key, i), 0) end
    for j in ipairs(inner or {}) do
      places[#places + 1] = { path = splice.within(path, "hooks", j), matcher = group.matcher }
    end
  end
  return places
end

---Raises if the hooks are not laid out as the agent needs.
---@param plan tools.Plan
---@param source tools.Source
---@return tools.Handler[]
function M.list(plan, source)
  plan.commented[source.file] = source.settings.comments
  local list, events, value = {}, M.events(source), plan:json(source.file)
  for _, key in ipairs(tables.keys(plan:get(source.file, { "hooks" }, "object"))) do
    local ok, places = true, {}
    if not (source.settings.options or {})[key] then
      ok, places = pcall(places_under, value, key, source.settings.flat)
    end
    if not ok then error(("%s: %s"):format(source.file, places), 0) end
    for _, handler in
      ipairs(places --[[@as table[] ]])
    do
      handler.source, handler.key, handler.event = source, key, events[key]
      handler.fields = plan:get(source.file, handler.path, "object")
      handler.line = hook_commands.read(handler.fields, source)
      if handler.fields.type == "mcp_tool" and source.agent == adapters.default then
        find_server(plan, handler)
      end
      list[#list + 1] = handler
    end
  end
  return list
end

---What a handler says, as text that is the same for identical handlers in any file.
---@param handler tools.Handler
---@return string
function M.identity(handler)
  return json.encode({ handler.key, handler.matcher or "", handler.fields })
end

---The files that a handler's command line runs, as project.locate names them.
---@param handler tools.Handler
---@return string[]
function M.scripts(handler)
  local list, options = {}, handler.line and handler.line.options or { scripts = {} }
  for _, script in ipairs(options.scripts) do
    list[#list + 1] = script.path
      and project.locate(pathname.absolute(script.path, options.project))
  end
  return list
end

---Whether a hook should refuse when it cannot run. On some events that would send the agent back
---for ever, or bar the repair.
---@param kind agents.Kind
---@param options runtime.Options
---@param guard boolean? whether its scripts are known to decide on calls
---@return boolean
function M.must_close(kind, options, guard)
  if not kind.refusal or kind.refusal == "resume" or kind.lenient then return false end
  return guard or options.on_failure ~= "warn" and kind.refusal ~= "feedback"
end

---What the agent's timeout should be, in its own unit.
---@param source tools.Source
---@param event string
---@param options runtime.Options
---@return integer
function M.timeout(source, event, options)
  local seconds = options.listed and configuration.AGENT_TIMEOUT
    or math.ceil(options.timeout) + configuration.MARGIN
  return math.min(seconds, source.agent.events[event].max_timeout or seconds)
    * source.settings.second
end

---A handler's fields, in the order in which people write them.
---@param fields table
---@return table
function M.ordered(fields) return splice.ordered(fields, ORDER) end

---What an entry needs for a failure outside luahook.
---@param source tools.Source
---@param event string
---@param options runtime.Options
---@param guard boolean?
---@return agents.FailureSetting?
function M.closing(source, event, options, guard)
  local must_close = M.must_close(source.agent.events[event], options, guard)
  return source.settings[must_close and "closed" or "open"]
end

---A handler for a command.
---@param source tools.Source
---@param event string
---@param command string
---@param options runtime.Options what that comes to
---@param guard boolean?
---@return table
function M.command(source, event, command, options, guard)
  local settings, closing = source.settings, M.closing(source, event, options, guard) or {}
  local fields = {
    type = "command",
    [settings.command] = (closing.opening or "") .. command .. (closing.ending or ""),
    powershell = closing.powershell,
    [settings.timeout] = M.timeout(source, event, options),
  }
  if closing.field then fields[closing.field] = closing.value end
  return M.ordered(fields)
end

---Adds a handler after all the others, so that each of those keeps its place and its trust.
---@param plan tools.Plan
---@param source tools.Source
---@param event string
---@param fields table
---@param matcher string?
---@param key string? default: the agent's name for the event
function M.add(plan, source, event, fields, matcher, key)
  for name, value in pairs(source.settings.top or {}) do
    if plan:json(source.file)[name] == nil then plan:set(source.file, { name }, value) end
  end
  local where = { "hooks", key or source.agent.events[event].own or event }
  where[3] = #plan:get(source.file, where, "array") + 1
  local group = M.ordered({ matcher = matcher, hooks = { fields } })
  plan:set(source.file, where, source.settings.flat and fields or group)
end

---Takes out a value, and each around it that is then empty, up to some depth.
---@param plan tools.Plan
---@param file string
---@param path (string|integer)[]
---@param kept integer how many keys of the path stay in any case
function M.prune(plan, file, path, kept)
  for depth = #path, kept + 1, -1 do
    plan:set(file, tables.slice(path, 1, depth), nil)
    local around = type(path[depth]) == "string" and "object" or "array"
    if next(plan:get(file, tables.slice(path, 1, depth - 1), around)) then return end
  end
end

---Takes a handler out. Those after it in the file move up.
---@param plan tools.Plan
---@param handler tools.Handler
function M.remove(plan, handler)
  local source, path = handler.source, handler.path
  local alone = source.settings.flat
    or #plan:get(source.file, tables.slice(path, 1, 4), "array") == 1
  M.prune(
    plan,
    source.file,
    alone and tables.slice(path, 1, 3) or path,
    source.settings.top and 1 or 0
  )
end

---What gives one of a handler's fields a value, once there is a plan.
---@param handler tools.Handler
---@param field string
---@param value any nil takes it out
---@return fun(plan: tools.Plan)
function M.setting(handler, field, value)
  return function(plan) plan:set(handler.source.file, splice.within(handler.path, field), value) end
end

---Changes a handler's command line as it now appears in the plan, so that one change does not undo
---another.
---@param plan tools.Plan
---@param handler tools.Handler
---@param change fun(line: tools.HookCommand): table gives its arguments
local function change_line(plan, handler, change)
  local place = handler.server or { file = handler.source.file, path = handler.path }
  local line =
    assert(hook_commands.read(plan:get(place.file, place.path, "object"), handler.source))
  local field, value = hook_commands.rewrite(line, change(line), handler.source)
  plan:set(place.file, splice.within(place.path, field), value)
end

---Gives a handler's command line other arguments, where it appears or in its server's entry.
---@param plan tools.Plan
---@param handler tools.Handler
---@param terms (tools.Term|string)[]
function M.rewrite(plan, handler, terms)
  change_line(plan, handler, function() return terms end)
end

---Has a handler start plain `luahook`.
---@param plan tools.Plan
---@param handler tools.Handler
function M.use_bare_name(plan, handler)
  local server = not handler.line.head and handler.server
  if server then return plan:set(server.file, splice.within(server.path, "command"), "luahook") end
  change_line(plan, handler, function(line)
    line.head = "luahook"
    return hook_commands.terms(line)
  end)
end

---Whether a handler has the `powershell` that `init` writes, as opposed to none or the user's own.
---@param handler tools.Handler
---@return boolean
function M.has_our_powershell(handler)
  local ours = (handler.source.settings.closed or {}).powershell
  return ours ~= nil and handler.fields.powershell == ours
end

---Puts other text around a handler's command.
---@param plan tools.Plan
---@param handler tools.Handler
---@param closing agents.FailureSetting
function M.enclose(plan, handler, closing)
  change_line(plan, handler, function(line)
    line.opening, line.ending = closing.opening, closing.ending
    return hook_commands.terms(line)
  end)
  if M.has_our_powershell(handler) or closing.powershell and not handler.fields.powershell then
    M.setting(handler, "powershell", closing.powershell)(plan)
  end
end

---What an entry that an earlier `init` wrote lacks for VS Code or for Windows.
---@param handler tools.Handler
---@return agents.FailureSetting?
function M.lacking(handler)
  local line, given = handler.line, handler.line.given
  local is_plain = line.tail == "" and given.on_failure ~= "warn" and not given.scripts[1]
  if not is_plain or pathname.basename(given.config or "") ~= project_file.SHARED then
    return nil
  end
  local closing = M.closing(handler.source, handler.event, line.options, true)
  if not closing or not closing.opening then return nil end
  local has_all = line.opening and (handler.fields.powershell or not closing.powershell)
  return not has_all and closing or nil
end

return M ---@lazy
