-- Copies Claude Code's shared entries into its local settings. It reads only those when it starts
-- in a subfolder, and it runs identical entries once.

local handlers = require("tools.settings.handlers")
local json = require("base.json")
local pathname = require("base.pathname")
local servers = require("tools.settings.servers")
local unregister = require("tools.init.unregister")

local M = {}

---@param plan tools.Plan
---@param setup tools.Setup
---@param source tools.Source
---@return tools.Handler[]
---@return table<string, true> identities
local function entries_in(plan, setup, source)
  local list, identities = {}, {}
  for _, handler in ipairs(handlers.list(plan, source)) do
    if setup:is_entry(handler) and handler.event then
      list[#list + 1], identities[handlers.identity(handler)] = handler, true
    end
  end
  return list, identities
end

---@param plan tools.Plan
---@param setup tools.Setup
---@return tools.Handler[] missing shared entries with no copy
---@return tools.Handler[] stale copies of no shared entry
function M.compare(plan, setup)
  local missing, stale = {}, {}
  if not setup.mirror then return missing, stale end
  local shared, is_shared = entries_in(plan, setup, setup.sources[1])
  local copies, is_copied = entries_in(plan, setup, setup.mirror)
  for _, handler in ipairs(shared) do
    missing[#missing + 1] = not is_copied[handlers.identity(handler)] and handler or nil
  end
  for _, handler in ipairs(copies) do
    stale[#stale + 1] = not is_shared[handlers.identity(handler)] and handler or nil
  end
  return missing, stale
end

---A missing server would refuse every call, and an older branch has no .mcp.json. So the server is
---also listed among the user's own for this project, if Claude Code has made that file.
---@param plan tools.Plan
---@param setup tools.Setup
---@param handler tools.Handler
local function copy_server(plan, setup, handler)
  local mirror, name, line = setup.mirror, handler.fields.server, handler.line
  ---@cast mirror -nil
  if not plan:text((servers.place(mirror, name))) then return servers.enable(plan, mirror, name) end
  local program = line.program:find("/") and pathname.absolute(line.program, setup.project)
  servers.add(plan, mirror, name, program or line.program, line.arguments)
end

---@param plan tools.Plan
---@param setup tools.Setup
function M.update(plan, setup)
  if not setup.mirror then return end
  local missing, stale = M.compare(plan, setup)
  unregister.handlers(plan, stale)
  for _, handler in ipairs(missing) do
    local fields = handlers.ordered(json.copy(handler.fields))
    if fields.input and json.encode(fields.input) == json.encode(servers.input(handler.event)) then
      fields.input = servers.input(handler.event) -- to the agent, the order of its keys counts
    end
    handlers.add(plan, setup.mirror, handler.event, fields, handler.matcher)
    if handler.server then copy_server(plan, setup, handler) end
  end
end

return M ---@lazy
