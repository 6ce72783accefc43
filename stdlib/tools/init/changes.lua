-- Plans what `luahook init` does to a setup, from the other parts in this folder.

local adapters = require("agents.adapters")
local catalog = require("tools.catalog")
local events = require("tools.init.events")
local generated = require("tools.init.generated")
local listed = require("tools.settings.listed")
local mirror = require("tools.init.mirror")
local register = require("tools.init.register")
local scripts = require("tools.init.scripts")
local sections = require("tools.settings.sections")
local splice = require("tools.settings.splice")
local starter = require("tools.settings.starter")
local tables = require("base.tables")
local unregister = require("tools.init.unregister")
local upgrade = require("tools.init.upgrade")
local verdicts = require("runtime.verdict")

local M = {}

local MCP_WARNING =
  "Warning: one mcp_tool handler makes Copilot CLI drop every hook in that file. \z
  If anyone uses it here, run luahook init --agent=copilot."

---The agents that `--remove` took the entries from, so that `init` can bring them all back.
local REMOVED = "/luahook-types/removed-agents.txt"

---@param text string
---@return table<string, true>
local function names_in(text)
  local names = {}
  for _, name in ipairs(adapters.NAMES) do
    names[name] = text:find(name, 1, true) and true
  end
  return names
end

---An older luahook would give all the scripts one deadline and one failure mode.
---@param plan tools.Plan
---@param setup tools.Setup
local function require_version(plan, setup)
  if plan:text(setup.config) and not upgrade.is_current(plan, setup) then
    plan:set(setup.config, { "requires" }, starter.REQUIRES)
    plan:note("Everyone who uses these hooks now needs luahook %s or newer.", starter.REQUIRES)
  end
end

---Sets up the defaults and the named scripts. Raises if a script or a file has a fault.
---@param plan tools.Plan
---@param setup tools.Setup
---@param operands string[]
---@param agents table<string, true>?
---@return tools.Script[]
function M.add(plan, setup, operands, agents)
  local removed = setup.scope ~= "local" and plan:text(setup.folder .. REMOVED)
  if removed then
    plan:put(setup.folder .. REMOVED, false)
    if not (agents or setup:handlers(plan)[1]) then agents = names_in(removed) end
  end
  setup:choose_targets(plan, agents)
  if
    setup.mcp
    and (setup.targets[1].agent ~= adapters.default or agents and not agents[adapters.default.name])
  then
    error(("--mcp is for %s"):format(adapters.default.title), 0)
  end
  listed.planned(plan, setup.config, setup.project)
  local is_new, asks_mcp = not plan:text(setup.config) and not setup:handlers(plan)[1], setup.mcp
  plan.notes = { setup.note }
  upgrade.run(plan, setup)
  if not plan:text(setup.config) then
    operands = tables.extend(scripts.present(plan, setup), operands)
  end
  local added, defaults = scripts.add(plan, setup, operands)
  if defaults[1] and not is_new then
    plan:note("Added the default scripts: %s.", table.concat(defaults, ", "))
  end
  require_version(plan, setup)

  local list, handled = events.learn(plan, setup, added), {}
  for _, script in ipairs(list) do
    if script.failure then
      error(verdicts.without_advice(script.failure):gsub("^luahook: ", ""), 0)
    end
    tables.extend(handled, tables.keys(script.events))
  end
  register(plan, setup, tables.keys(tables.set(handled)))
  mirror.update(plan, setup)
  generated(plan, setup)
  if asks_mcp and setup.scope ~= "user" and plan:changed()[1] then plan:note(MCP_WARNING) end
  return list
end

---Turns scripts off, and takes out the entries that only they needed.
---@param plan tools.Plan
---@param setup tools.Setup
---@param operands string[]
---@return table<string, true> # the events that no script handles any longer
local function turn_off(plan, setup, operands)
  local unused = events.in_use(plan, setup)
  for _, operand in ipairs(operands) do
    local file = scripts.file_of(plan, setup, operand)
    if catalog[operand] and file == setup:script("policy") then
      error(("%s has no script of its own: remove its use() from the policy"):format(operand), 0)
    end
    local section, is_listed = sections.of(plan, setup.config, file)
    if not is_listed then error(("%s does not list %s"):format(setup.config, section[2]), 0) end
    plan:set(setup.config, splice.within(section, "run"), false)
  end
  for event in pairs(events.in_use(plan, setup)) do
    unused[event] = nil
  end
  return unused
end

---Takes out the entries, or turns off the named scripts. The configuration keeps all that a later
---`init` needs to bring them back.
---@param plan tools.Plan
---@param setup tools.Setup
---@param operands string[]?
---@param agents table<string, true>?
function M.remove(plan, setup, operands, agents)
  if operands and agents then
    error("all agents run the same scripts: pass --agent or script names, not both", 0)
  end
  local separate = false
  for _, handler in ipairs(setup:handlers(plan)) do
    separate = separate or upgrade.is_from_init(handler)
  end
  setup:choose_targets(plan, agents)
  if separate then -- they become the single entry first, so that there is one thing to remove
    upgrade.run(plan, setup, upgrade.is_from_init)
    require_version(plan, setup)
    register(plan, setup, tables.keys(events.in_use(plan, setup)))
    plan.notes = operands and plan.notes or {}
  end
  local last = setup.targets[#setup.targets].agent
  if not (operands or agents) and last ~= adapters.default then
    local names = tables.map(setup.targets, function(source) return source.agent.name end)
    plan:put(setup.folder .. REMOVED, table.concat(names, "\n") .. "\n")
  end
  local unused = operands and turn_off(plan, setup, operands)
  if separate and operands then mirror.update(plan, setup) end
  for _, source in ipairs(setup.targets) do
    local is_default = source.agent == adapters.default
    if unused and not is_default then unused.UserPromptSubmit = nil end
    if not agents or agents[source.agent.name] then
      -- The copies go first, while their server is still listed.
      if is_default and setup.mirror then
        unregister.entries(plan, setup, setup.mirror, unused or adapters.default.events)
      end
      unregister.entries(plan, setup, source, unused)
    end
  end
end

return M ---@lazy
