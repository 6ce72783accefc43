-- Gives each agent one entry for each event that the configuration's scripts handle.

local adapters = require("agents.adapters")
local handlers = require("tools.settings.handlers")
local pathname = require("base.pathname")
local program = require("tools.settings.program")
local servers = require("tools.settings.servers")
local Setup = require("tools.init.setup")
local unregister = require("tools.init.unregister")

---What an entry comes to does not depend on the configuration, so a change there needs no new trust.
local ANY = { listed = true } ---@type table

---A name for the setup's server that no server with scripts of its own has.
---@param plan tools.Plan
---@param setup tools.Setup
---@param source tools.Source
---@return string
local function server_name(plan, setup, source)
  local name = "luahook" .. (setup.scope == "project" and "" or "-" .. setup.scope)
  for _, handler in ipairs(handlers.list(plan, source)) do
    if handler.server and setup:is_entry(handler) then return handler.fields.server end
    if handler.server and handler.fields.server == name then name = name .. "-config" end
  end
  return name
end

---@param plan tools.Plan
---@param setup tools.Setup
---@param source tools.Source
---@param event string
---@param old tools.Handler? the command that it replaces
local function add_served(plan, setup, source, event, old)
  local name = server_name(plan, setup, source)
  servers.add(plan, source, name, setup:shared_program() or setup.program, setup:arguments(source))
  local fields = servers.handler(source, event, name, ANY)
  if old then return plan:set(source.file, old.path, fields) end
  for _, handler in ipairs(handlers.list(plan, source)) do -- only its server was missing
    if handler.event == event and handler.fields.server == name then return end
  end
  handlers.add(plan, source, event, fields)
end

---@param plan tools.Plan
---@param setup tools.Setup
---@param source tools.Source
---@param event string
---@param key string?
local function add_command(plan, setup, source, event, key)
  local arguments = setup:arguments(source)
  arguments[#arguments + 1] = Setup.HALTS[event] and Setup.HALT or nil
  local command = setup:command(source, arguments)
  handlers.add(plan, source, event, handlers.command(source, event, command, ANY, true), nil, key)
end

---Local entries name their project, so they are wrong once it has been moved or copied.
---@param plan tools.Plan
---@param setup tools.Setup
local function remove_misplaced(plan, setup)
  local gone = {}
  for _, handler in ipairs(setup:handlers(plan)) do
    local named = handler.line.given.project
    local is_here = named and pathname.resolve(named) == pathname.resolve(setup.project)
    gone[#gone + 1] = setup:is_entry(handler) and not is_here and handler or nil
  end
  unregister.handlers(plan, gone)
end

---@param plan tools.Plan
---@param setup tools.Setup
---@param source tools.Source
---@param event string
local function register(plan, setup, source, event)
  local kind, old = source.agent.events[event], nil
  if not kind or kind.replaces then return end
  local also, has_second = (source.settings.also or {})[event], false
  for _, handler in ipairs(handlers.list(plan, source)) do
    if handler.event == event and setup:is_entry(handler) then
      has_second = has_second or handler.key == also
      old = old or handler.key ~= also and handler or nil
    end
  end
  if setup.mcp and source.agent == adapters.default and servers.serves(event) then
    if not (old and old.server) then add_served(plan, setup, source, event, old) end
  elseif not old then
    add_command(plan, setup, source, event)
  end
  if also and not has_second then add_command(plan, setup, source, event, also) end
end

---@param plan tools.Plan
---@param setup tools.Setup
local function update_entries(plan, setup)
  for _, handler in ipairs(setup:handlers(plan)) do
    if handler.event and setup:is_entry(handler) then
      local closing = handlers.lacking(handler)
      if closing then handlers.enclose(plan, handler, closing) end
      if setup.program == "luahook" and program.is_personal(handler) then
        handlers.use_bare_name(plan, handler)
      end
    end
  end
end

---@param plan tools.Plan
---@param setup tools.Setup
---@param events string[]
return function(plan, setup, events)
  if setup.scope == "local" then remove_misplaced(plan, setup) end
  update_entries(plan, setup)
  for _, source in ipairs(setup.targets) do
    for _, event in ipairs(events) do
      register(plan, setup, source, event)
    end
    -- An agent with no dialog takes a user's approval of a call from the next prompt.
    if source.agent ~= adapters.default then register(plan, setup, source, "UserPromptSubmit") end
  end
end
