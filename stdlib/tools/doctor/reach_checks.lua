-- Whether each agent, started in a folder, runs luahook at all: it may read other settings than
-- those that were set up, or not trust them.

local adapters = require("agents.adapters")
local common = require("agents.settings")
local console = require("tools.console")
local handlers = require("tools.settings.handlers")
local pathname = require("base.pathname")
local switch_checks = require("tools.doctor.switch_checks")
local tables = require("base.tables")

local M = {}

local VOIDING = tables.set({ "prompt", "agent", "mcp_tool" })

---@param list tools.Handler[]
---@param keep fun(handler: tools.Handler): any
---@return tools.Handler[]
local function only(list, keep)
  local kept = {}
  for _, handler in ipairs(list) do
    kept[#kept + 1] = keep(handler) and handler or nil
  end
  return kept
end

---@param visit tools.Visit
---@param source tools.Source
---@return tools.Handler[] # none if the file is faulty
local function handlers_in(visit, source)
  local ok, list = pcall(handlers.list, visit.plan, source)
  return ok and list or {}
end

---Whether some hook entry of an agent's loads the scripts of this one.
---@param visit tools.Visit
---@param handler tools.Handler
---@param agent agents.Adapter
---@return boolean
local function is_loaded(visit, handler, agent)
  local first = handlers.scripts(handler)[1]
  if not first then return handler.line.options.listed == true end
  local wanted = pathname.resolve(first)
  for _, hook in pairs(visit.hooks) do
    local files = tables.extend(tables.keys(hook.found.files), hook.files)
    for _, file in ipairs(hook.first.source.agent == agent and files or {}) do
      if pathname.resolve(file) == wanted then return true end
    end
  end
  return false
end

---The settings of a project above the folder, which the agent does not read from there.
---@param visit tools.Visit
---@param agent agents.Adapter
---@param folder string
---@param guarded boolean whether another hook entry judges its calls
local function check_above(visit, agent, folder, guarded)
  local settings, read = adapters.part(agent, "settings"), {}
  for _, source in ipairs(settings.sources(folder)) do
    local file = source.replaces or source.file
    read[pathname.resolve(file) or file] = true
  end
  for _, above in ipairs(common.upward(folder)) do
    local source =
      handlers.source(agent, { scope = "project", file = settings.file("project", above) }, above)
    local list = read[pathname.resolve(source.file)] and {} or handlers_in(visit, source)
    local lost = only(
      list,
      function(handler) return handler.line and not is_loaded(visit, handler, agent) end
    )
    if lost[1] then
      local fault = ("%s does not read %s when it starts in this subfolder"):format(
        agent.title,
        source.file
      )
      local is_root = above == common.repository(folder)
      local way = agent ~= adapters.default and "--user --agent=" .. agent.name
        or is_root and "there"
        or "--user"
      local fix = ("start it in %s, or run luahook init %s"):format(above, way)
      if guarded then return visit:note(fault .. ", so only its other hooks run.") end
      return visit:complainer(console.harmless(folder))(
        fault .. ", so the folder is unguarded",
        fix
      )
    end
    if above == common.repository(folder) and above ~= folder then return end
  end
end

---@param visit tools.Visit
---@param own tools.Handler[] one agent's hook entries
---@param folder string
local function check_trust(visit, own, folder)
  for _, source in ipairs(visit.sources) do
    local list = only(own, function(handler) return handler.source == source end)
    local settings, cause, sure, fix = source.settings, nil, nil, nil
    if list[1] and settings.distrust then
      cause, sure, fix = settings.distrust(source, list, folder)
    end
    if sure then
      visit:about_file(source)(
        cause .. ", so it skips luahook",
        fix or settings.trust --[[@as string]]
      )
    elseif cause then
      visit:note(("%s: %s"):format(cause, settings.trust))
    end
  end
end

---Whether the project has settings for an agent.
---@param visit tools.Visit
---@param agent agents.Adapter
---@return tools.Source?
local function project_settings(visit, agent)
  for _, source in ipairs(visit.sources) do
    local value = source.agent == agent
      and source.scope == "project"
      and visit.plan:json(source.file)
    if value and next(value) then return source end
  end
end

---Whether Claude Code's hook entries serve an agent that has none of its own.
---@param visit tools.Visit
---@param agent agents.Adapter
---@return boolean
local function borrows(visit, agent)
  local source = agent.own_lines and project_settings(visit, adapters.default)
  local list = source and handlers_in(visit, source) or {}
  local voided = only(list, function(handler) return VOIDING[handler.fields.type] end)[1]
  local lines = only(list, function(handler) return handler.line and not handler.server end)
  return lines[1] ~= nil and not (voided and adapters.part(agent, "settings").intolerant)
end

---The project's scripts should be the same under every agent that runs any of them.
---@param visit tools.Visit
---@param own tools.Handler[] one agent's hook entries
local function check_parity(visit, own)
  local shared = only(own, function(handler) return handler.source.scope == "project" end)[1]
  if not shared then return end
  local agent = shared.source.agent
  for _, handler in ipairs(visit.lines) do
    local source, script = handler.source, handlers.scripts(handler)[1]
    local borrowed = source.agent == adapters.default and borrows(visit, agent)
    local wanted = source.scope == "project" and agent.events[handler.event] and not borrowed
    if wanted and script and source.agent ~= agent and not is_loaded(visit, handler, agent) then
      visit:note(("%s does not run under %s."):format(console.short(script), agent.title))
    end
  end
end

---@param visit tools.Visit
---@param folder string
function M.run(visit, folder)
  for _, name in ipairs(adapters.NAMES) do
    local agent = adapters.named(name)
    local own = only(visit.lines, function(handler) return handler.source.agent == agent end)
    local judged = only(own, function(handler) return handler.event == "PreToolUse" end)[1]
    local prompted = only(own, function(handler) return handler.event == "UserPromptSubmit" end)[1]
    local bare = visit.lines[1] and not own[1] and project_settings(visit, agent)
    check_above(visit, agent, folder, judged ~= nil)
    check_trust(visit, own, folder)
    switch_checks.agent(visit, agent, folder)
    check_parity(visit, own)
    if bare and agent ~= adapters.default and not borrows(visit, agent) then
      local fault = ("%s has settings here, but no hook entry for luahook, so it is \z
        unguarded"):format(agent.title)
      visit:about_file(bare)(fault, "run luahook init --agent=" .. name)
    end
    if judged and not prompted and agent ~= adapters.default then
      local fault =
        "no hook entry receives prompts, so you could not approve a call with an approval code"
      visit:about(judged)(fault, "run luahook init --agent=" .. name)
    end
  end
  if not visit.lines[1] and not visit.faults[1] then
    visit:complainer(console.harmless(folder))(
      "no hook runs luahook here, so the folder is unguarded",
      "run doctor in the folder where the agent starts, or run luahook init"
    )
  end
end

return M ---@lazy
