-- What one run of `luahook init` sets up: a scope of a project, for some agents.

local adapters = require("agents.adapters")
local common = require("agents.settings")
local filesystem = require("base.filesystem")
local handlers = require("tools.settings.handlers")
local hook_commands = require("tools.settings.hook_commands")
local npm = require("tools.settings.npm")
local pathname = require("base.pathname")
local program = require("tools.settings.program")
local project = require("runtime.project")
local project_file = require("tools.settings.project_file")
local shell = require("shell")
local tables = require("base.tables")

local claude = adapters.part(adapters.default, "settings") ---@type agents.ClaudeSettings

---@class tools.Setup
---@field scope agents.Scope
---@field project string
---@field folder string the .claude with the scripts
---@field config string the configuration file
---@field sources tools.Source[] each agent's settings of this scope
---@field targets tools.Source[] those that are to run the scripts
---@field mirror tools.Source? the local settings that get copies of Claude Code's shared entries
---@field program string
---@field note string? about the program
---@field mcp boolean?
---@field adds_no_defaults boolean?
local Setup = {}
Setup.__index = Setup

---The events after a tool. On these, a failure that prevents masking must halt the agent.
Setup.HALTS = { PostToolUse = true, PostToolBatch = true }
Setup.HALT = "--on-failure=halt"

---@param scope agents.Scope
---@param folder string? default: the agent's, or the working directory
---@return tools.Setup
function Setup.new(scope, folder)
  local self =
    setmetatable({ scope = scope, project = folder or project.folder(), sources = {} }, Setup)
  local around = project.around(self.project)
  if
    filesystem.stat(around .. "/.claude/" .. project_file.SHARED)
    and pathname.resolve(self.project) ~= around
  then
    self.project = around -- a second configuration here would hide that one
  end
  if scope == "local" then self.project = claude.local_project(project.around(self.project)) end
  self.folder = claude.folder(scope, self.project)
  self.config = self.folder
    .. "/"
    .. (scope == "local" and project_file.LOCAL or project_file.SHARED)
  self.program, self.note = program.choose(self.project)
  for _, name in ipairs(adapters.NAMES) do
    local agent = adapters.named(name)
    local file = adapters.part(agent, "settings").file(scope, self.project)
    self.sources[#self.sources + 1] = file
      and handlers.source(agent, { scope = scope, file = file }, self.project)
  end
  local checkout = common.repository(self.project)
  if scope == "project" and pathname.resolve(checkout) == pathname.resolve(self.project) then
    local file = claude.file("local", claude.local_project(self.project)) --[[@as string]]
    self.mirror = handlers.source(adapters.default, { scope = "local", file = file }, self.project)
  end
  return self
end

---@param name string "policy", or a ready-made script's
---@return string # the file that `init` writes for it
function Setup:script(name)
  return ("%s/%s%s.lua"):format(self.folder, name, self.scope == "local" and ".local" or "")
end

---Whether a handler runs whatever this setup's configuration lists. A local one names its project,
---which may have moved since.
---@param handler tools.Handler
---@return boolean
function Setup:is_entry(handler)
  local line = handler.line
  if not line or line.given.scripts[1] or not line.given.config then return false end
  if self.scope == "local" then
    return pathname.basename(line.given.config) == project_file.LOCAL
  end
  return pathname.resolve(line.options.config --[[@as string]]) == pathname.resolve(self.config)
end

---Sets `targets` to the agents that are named and those that run luahook already; else to Claude
---Code. They share one configuration, so a change to it concerns them all.
---@param plan tools.Plan
---@param named table<string, true>?
function Setup:choose_targets(plan, named)
  local wanted = tables.copy(named or {})
  for _, handler in ipairs(self:handlers(plan)) do
    wanted[handler.source.agent.name] = true
  end
  if not next(wanted) then wanted[adapters.default.name] = true end
  self.targets = {}
  for _, source in ipairs(self.sources) do
    self.targets[#self.targets + 1] = wanted[source.agent.name] and source or nil
    wanted[source.agent.name] = nil
  end
  local other = tables.keys(wanted)[1]
  if other then
    error(("%s has no local settings: omit --local"):format(adapters.named(other).title), 0)
  end
end

---The handlers of this scope that run luahook. Faulty settings of an agent that is no target
---have none.
---@param plan tools.Plan
---@return tools.Handler[]
function Setup:handlers(plan)
  local list, targets = {}, tables.set(self.targets or {})
  for _, source in ipairs(self.sources) do
    local ok, found = pcall(handlers.list, plan, source)
    if not ok and targets[source] then error(found, 0) end
    for _, handler in ipairs(ok and found or {}) do
      list[#list + 1] = handler.line and handler or nil
    end
  end
  return list
end

---@param source tools.Source
---@return string # the way to the project, from the folder that the agent takes for it
function Setup:seen_from(source)
  local from, to = pathname.resolve(source.root), pathname.resolve(self.project)
  return pathname.relative(to or self.project, from or source.root)
end

---The arguments that tell an entry its agent, its project and its configuration.
---@param source tools.Source
---@return string[]
function Setup:arguments(source)
  local list = { source.agent ~= adapters.default and "--agent=" .. source.agent.name or nil }
  local below = self:seen_from(source)
  if self.scope == "local" then -- the agent names a subfolder or a worktree, if it starts there
    list[#list + 1] = "--project=" .. self.project
  elseif self.scope == "project" and below ~= "." then
    list[#list + 1] = "--project=" .. below
  end
  local config = self.scope == "user" and self.config
    or pathname.relative(self.config, self.project)
  list[#list + 1] = "--config=" .. config
  return list
end

---@return string? # the program's path in the project, if all who share the project have it there
function Setup:shared_program()
  local inside = self.scope == "project" and pathname.below(self.program, self.project)
  return inside and inside:find("^node_modules/") and inside or nil
end

---@param source tools.Source
---@param arguments string[]
---@return string # a command for the shell
function Setup:command(source, arguments)
  local words = { shell.quote(self.program) }
  local launcher = self:shared_program()
  local root = source.settings.root_word
  if launcher == npm.LAUNCHER and not source.settings.any_shell then
    words[1] = npm.prelude(self:seen_from(source)) .. "luahook"
  elseif launcher then
    words[1] = root .. "/" .. shell.quote(pathname.join(self:seen_from(source), launcher))
  end
  for i, argument in ipairs(arguments) do
    words[i + 1] = hook_commands.quote(argument)
  end
  return table.concat(words, " ")
end

return Setup ---@lazy
