-- Reads settings files, and puts each of their handlers through the checks in this folder.

local adapters = require("agents.adapters")
local check_failure = require("tools.doctor.failure_checks")
local check_matcher = require("tools.doctor.matcher_checks")
local check_server = require("tools.doctor.server_checks")
local document = require("base.document")
local handlers = require("tools.settings.handlers")
local entry_checks = require("tools.doctor.entry_checks")
local pathname = require("base.pathname")
local script_checks = require("tools.doctor.script_checks")
local suggest = require("base.suggest")
local switch_checks = require("tools.doctor.switch_checks")

local M = {}

---@param handler tools.Handler
---@param complain tools.Complaint
local function check_fields(handler, complain)
  local fields, source = handler.fields, handler.source
  local is_tool_event = source.agent.events[handler.event].match == "tool_name"
  if fields["if"] ~= nil and not is_tool_event and source.agent == adapters.default then
    local fault = ('a hook with "if" never runs on %s, which is not a tool event'):format(
      handler.key
    )
    complain(fault, 'remove "if"')
  end
  local mistyped = handler.line and not handler.server and fields.type ~= "command"
  if (type(fields.type) ~= "string" or mistyped) and not source.settings.flat then
    complain(
      mistyped and fields.type and 'a hook entry with this "type" never runs'
        or 'a hook has no "type"',
      'write "type": "command"',
      fields.command and handlers.setting(handler, "type", "command")
    )
  end
  local field = source.settings.timeout
  if fields[field] ~= nil and type(fields[field]) ~= "number" then
    local number = type(fields[field]) == "string" and tonumber(fields[field]) or nil
    complain(
      ('"%s" is not a number'):format(field),
      "write it without quotes",
      number and handlers.setting(handler, field, number)
    )
  end
end

---@param handler tools.Handler
---@param complain tools.Complaint
local function check_event(handler, complain)
  local kind = handler.source.agent.events[handler.key]
  local nearest, edits = suggest.nearest(handler.key, handlers.events(handler.source))
  local is_real = (handler.source.settings.unsupported or {})[handler.key]
  if kind or edits <= 3 and not is_real then
    complain(
      "there is no such event, so its hooks never run",
      "write " .. (kind and kind.own or nearest)
    )
  elseif handler.line then
    complain("luahook does not support this event, so the entry enforces nothing", "remove it")
  end
end

---@param visit tools.Visit
---@param handler tools.Handler
local function check_handler(visit, handler)
  local complain, source = visit:about(handler), handler.source
  if not handler.event then return check_event(handler, complain) end
  check_fields(handler, complain)
  if source.agent == adapters.default then
    check_matcher(handler.event, handler.matcher, function(fault, fix, corrected)
      local where = { "hooks", handler.key, handler.path[3], "matcher" }
      complain(fault, fix, corrected and function(plan) plan:set(source.file, where, corrected) end)
    end)
    if handler.fields.type == "mcp_tool" then check_server(visit, handler, complain) end
  end
  if not handler.line then return entry_checks.unread(handler, complain) end
  local starts = entry_checks.start(visit, handler, complain)
  local guards = script_checks.line(visit, handler, starts, complain)
  -- A faulty configuration hides the timeout and the failure mode.
  if handler.line.options.problem == handler.line.given.problem then
    check_failure(handler, guards, complain)
  end
end

---Whether a file's faults are worth a word. Plugins and other agents have many of their own.
---@param source tools.Source
---@return boolean
local function matters(source)
  if source.agent == adapters.default and not source.plugin then return true end
  local text = document.text(source.file)
  return (text or ""):find("luahook", 1, true) ~= nil or source.scope == "project" and not text
end

---@param visit tools.Visit
---@param source tools.Source
---@param quiet boolean
---@return tools.Handler[]
local function read(visit, source, quiet)
  local key = source.agent.name .. (pathname.resolve(source.file) or source.file)
  if visit.seen[key] then return {} end -- in the home folder, two scopes have one file
  local ok, found = pcall(handlers.list, visit.plan, source)
  visit.seen[key], visit.sources[#visit.sources + 1] = true, ok and source or nil
  if not matters(source) then return {} end
  if not ok and not quiet then
    visit:about_file(source)(tostring(found), "fix the file: until then, the agent ignores it")
  end
  return ok and found or {}
end

---@param visit tools.Visit
---@param sources tools.Source[]
---@param wanted (fun(handler: tools.Handler): any)? which handlers; default: all
function M.sources(visit, sources, wanted)
  local list, shared = {}, {}
  for _, source in ipairs(sources) do
    for _, handler in ipairs(read(visit, source, wanted ~= nil)) do
      local identity = handler.line
        and source.agent == adapters.default
        and handlers.identity(handler)
      local is_copy = identity and source.scope == "local" and shared[identity] -- the agent runs it once
      if identity and source.scope == "project" then shared[identity] = true end
      if not is_copy and (not wanted or wanted(handler)) then
        list[#list + 1], visit.lines[#visit.lines + 1] = handler, handler.line and handler or nil
      end
    end
  end
  switch_checks.sources(visit)
  for _, handler in ipairs(list) do
    check_handler(visit, handler)
  end
  script_checks.hooks(visit)
end

---The settings that an agent reads when it starts in a folder.
---@param agent agents.Adapter
---@param folder string
---@return tools.Source[]
function M.read_by(agent, folder)
  local list = {}
  for i, source in ipairs(adapters.part(agent, "settings").sources(folder)) do
    list[i] = handlers.source(agent, source, folder)
  end
  return list
end

return M ---@lazy
