-- The MCP servers of `luahook init --mcp`: their entries, and the handlers that call them.

local adapters = require("agents.adapters")
local handlers = require("tools.settings.handlers")
local json = require("base.json")
local splice = require("tools.settings.splice")
local tables = require("base.tables")

local mcp_input = adapters.part(adapters.default, "mcp_input")

local M = {}

local DENIED, ENABLED = { "permissions", "deny" }, { "enabledMcpjsonServers" }

---@param event string
---@return boolean
function M.serves(event) return mcp_input.EVENTS[event] ~= nil end

---What a handler must pass for the scripts to get the whole event.
---@param event string
---@return table<string, string>
function M.input(event)
  local input, order = {}, {}
  for i, field in ipairs(mcp_input.fields(event)) do
    input[field[1]], order[i] = "${" .. field[1] .. "}", field[1]
  end
  return splice.ordered(input, order)
end

---Keeps a server's tool from the model.
---@param plan tools.Plan
---@param source tools.Source
---@param name string
function M.deny(plan, source, name) plan:include(source.file, DENIED, "mcp__" .. name) end

---Where a scope lists a server.
---@param source tools.Source
---@param name string
---@return string file
---@return string[] path in it
function M.place(source, name)
  local file, where = (source.settings --[[@as agents.ClaudeSettings]]).servers(source, source.root)
  return file, splice.within(where, name)
end

---Lets the hooks call the project's server of this name, and not the model.
---@param plan tools.Plan
---@param source tools.Source
---@param name string
function M.enable(plan, source, name)
  M.deny(plan, source, name)
  plan:include(source.file, ENABLED, name)
end

---Lists a server, in place of any that has its name.
---@param plan tools.Plan
---@param source tools.Source
---@param name string
---@param program string
---@param arguments string[]
function M.add(plan, source, name, program, arguments)
  local file, where = M.place(source, name)
  local server = { command = program, args = tables.extend({ "mcp" }, arguments) }
  if json.encode(plan:get(file, where, "object")) ~= json.encode(server) then
    plan:set(file, where, handlers.ordered(server))
  end
  if source.scope == "project" then return M.enable(plan, source, name) end
  M.deny(plan, source, name)
end

---@param source tools.Source
---@param event string
---@param name string
---@param options runtime.Options the server's
---@return table
function M.handler(source, event, name, options)
  return handlers.ordered({
    type = "mcp_tool",
    server = name,
    tool = "hook",
    input = M.input(event),
    timeout = handlers.timeout(source, event, options),
    onFailure = handlers.must_close(source.agent.events[event], options, true) and "block" or nil,
  })
end

---Takes out all that `add` or `enable` wrote.
---@param plan tools.Plan
---@param source tools.Source
---@param name string
function M.remove(plan, source, name)
  local list, place = M.place(source, name)
  if next(plan:get(list, place, "object")) then plan:set(list, place, nil) end
  local file = source.file
  for where, item in pairs({ [DENIED] = "mcp__" .. name, [ENABLED] = name }) do
    for i, other in ipairs(plan:get(file, where, "array")) do
      if other == item then
        handlers.prune(plan, file, splice.within(where, i), 0)
        break
      end
    end
  end
end

return M ---@lazy
