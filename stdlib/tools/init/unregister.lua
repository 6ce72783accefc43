-- Takes entries out of the settings. The scripts and their configuration are the team's, and stay.

local handlers = require("tools.settings.handlers")
local servers = require("tools.settings.servers")

local M = {}

---@param plan tools.Plan
---@param source tools.Source
---@param unwanted table<string, true> by each handler's place in the file
local function remove_from(plan, source, unwanted)
  local list, called = handlers.list(plan, source), {}
  for i = #list, 1, -1 do -- those after one move up
    local name, goes =
      list[i].server and list[i].fields.server, unwanted[table.concat(list[i].path, " ")]
    if goes then handlers.remove(plan, list[i]) end
    if name then called[name] = called[name] or not goes end
  end
  for name, stays in pairs(called) do
    if not stays then servers.remove(plan, source, name) end
  end
end

---Removes handlers, and the MCP servers that only they call.
---@param plan tools.Plan
---@param list tools.Handler[] as the plan has them now
function M.handlers(plan, list)
  local sources, places = {}, {}
  for _, handler in ipairs(list) do
    local source = handler.source
    sources[#sources + 1] = not places[source] and source or nil
    places[source] = places[source] or {}
    places[source][table.concat(handler.path, " ")] = true
  end
  for _, source in ipairs(sources) do
    remove_from(plan, source, places[source])
  end
end

---Removes a setup's entries from one agent's settings.
---@param plan tools.Plan
---@param setup tools.Setup
---@param source tools.Source
---@param events table<string, any>? default: all
function M.entries(plan, setup, source, events)
  local gone, others = {}, false
  for _, handler in ipairs(handlers.list(plan, source)) do
    local is_ours = setup:is_entry(handler)
    gone[#gone + 1] = is_ours and (not events or events[handler.event]) and handler or nil
    others = others or handler.line and handler.line.given.scripts[1] ~= nil
  end
  M.handlers(plan, gone)
  if others and not events then
    plan:note("%s still has entries that name their own scripts.", source.file)
  end
  if not plan.after[source.file] then return end
  local is_empty = source.settings.ours and not handlers.list(plan, source)[1]
    or source == setup.mirror and not next((plan:json(source.file)))
  if is_empty then plan:put(source.file, false) end
end

return M ---@lazy
