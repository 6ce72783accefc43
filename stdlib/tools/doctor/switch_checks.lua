-- The checks that `luahook doctor` makes on the settings that turn hooks off.

local adapters = require("agents.adapters")
local console = require("tools.console")

local M = {}

---The switches in the files that hold the hooks.
---@param visit tools.Visit
function M.sources(visit)
  local lined, unmanaged = { [adapters.default] = not visit.lines[1] }, {}
  for _, handler in ipairs(visit.lines) do
    local agent = handler.source.agent
    lined[handler.source] = true
    lined[agent], unmanaged[agent] = true, unmanaged[agent] or handler.source.scope ~= "managed"
  end
  for _, source in ipairs(visit.sources) do
    local value, complain = visit.plan:json(source.file), visit:about_file(source)
    local agent, managed = source.agent, source.scope == "managed"
    local reaches = agent.own_lines and lined[source] -- there it turns off that file alone
      or agent == adapters.default and lined[agent] and (managed or unmanaged[agent] ~= false)
    if value.disableAllHooks == true and reaches then
      complain("disableAllHooks turns the hooks off", "remove it")
    end
    if value.allowManagedHooksOnly == true and managed and unmanaged[agent] then
      complain(
        "allowManagedHooksOnly turns off the hooks of users and projects",
        "have an administrator put the policy in the managed settings"
      )
    end
    if lined[agent] and source.settings.faults then source.settings.faults(value, complain) end
  end
end

---@param visit tools.Visit
---@param agent agents.Adapter
---@return tools.Handler[] # its own entries, and those of Claude Code's that it also reads
local function entries_of(visit, agent)
  local list = {}
  for _, handler in ipairs(visit.lines) do
    local source = handler.source
    local is_borrowed = agent.own_lines
      and source.agent == adapters.default
      and source.scope == "project"
    list[#list + 1] = (source.agent == agent or is_borrowed) and handler or nil
  end
  return list
end

---The switches in an agent's other settings.
---@param visit tools.Visit
---@param agent agents.Adapter
---@param folder string where it starts
function M.agent(visit, agent, folder)
  local switches = adapters.part(agent, "settings").switches
  for _, switch in ipairs(switches and switches(folder, entries_of(visit, agent)) or {}) do
    visit:complainer(console.short(switch.file))(switch.fault, switch.fix or "remove it")
  end
end

return M ---@lazy
