-- Claude Code's settings: where the files are, and how hooks appear in them.

local common = require("agents.settings")
local document = require("base.document")
local filesystem = require("base.filesystem")
local host_os = require("host.os")
local pathname = require("base.pathname")
local plugins = require("agents.claude.plugins")
local tables = require("base.tables")

---@class agents.ClaudeSettings: agents.Settings
local M = {
  root_word = '"$CLAUDE_PROJECT_DIR"',
  command = "command",
  timeout = "timeout",
  second = 1,
  closed = { field = "onFailure", value = "block" },
}

local PATIENCE = {
  UserPromptSubmit = 30,
  PreModelSwitch = 30,
  PostModelSwitch = 30,
  MessageDisplay = 10,
  SessionEnd = 1.5,
}

local MANAGED = { linux = "/etc/claude-code", macos = "/Library/Application Support/ClaudeCode" }

function M.timeout_limits(event) return PATIENCE[event] or 600 end

function M.root(folder) return folder end

---The .claude that a scope's scripts are in.
---@param scope agents.Scope
---@param project string
---@return string
function M.folder(scope, project)
  return scope == "user" and common.home("CLAUDE_CONFIG_DIR", ".claude")
    or pathname.absolute(".claude", project)
end

function M.file(scope, project)
  return M.folder(scope, project)
    .. (scope == "local" and "/settings.local.json" or "/settings.json")
end

---Where local settings serve a project best: the agent reads those of the main checkout from every
---subfolder and worktree.
M.local_project = common.in_main_checkout

---@return agents.Source[]
local function managed()
  local folder = pathname.in_variable("LUAHOOK_MANAGED_SETTINGS") or MANAGED[host_os.name]
  local list = { { scope = "managed", file = folder .. "/managed-settings.json" } }
  for _, name in ipairs(filesystem.list(folder .. "/managed-settings.d") or {}) do
    if name:find("^[^.].*%.json$") then
      list[#list + 1] = { scope = "managed", file = folder .. "/managed-settings.d/" .. name }
    end
  end
  return list
end

---From the weakest to the strongest, and then the plugins that those enable.
function M.sources(folder)
  local list = tables.extend({
    { scope = "user", file = M.file("user", folder) },
    { scope = "project", file = M.file("project", folder) },
    { scope = "local", file = M.file("local", folder) },
    { scope = "local", file = M.file("local", M.local_project(common.repository(folder))) },
  }, managed())
  return tables.extend(list, plugins.enabled(list, M.folder("user", folder), folder))
end

M.plugin = plugins.sources

function M.ask_rules(folder)
  local rules = {}
  for _, source in
    ipairs(
      tables.extend(
        M.sources(folder),
        M.sources(pathname.in_variable("CLAUDE_PROJECT_DIR") or folder)
      )
    )
  do
    tables.extend(
      rules,
      document.get(assert(document.read(source.file)), { "permissions", "ask" }, "array") or {}
    )
  end
  return rules
end

---Where a scope's MCP servers are listed.
---@param source agents.Source
---@param project string
---@return string file
---@return string[] path in it
function M.servers(source, project)
  local beside = source.plugin or source.scope == "project" and project
  if beside then return pathname.absolute(".mcp.json", beside), { "mcpServers" } end
  local folder = pathname.in_variable("CLAUDE_CONFIG_DIR")
    or pathname.dirname(M.folder("user", project))
  local name = folder .. "/.claude.json"
  if source.scope ~= "local" then return name, { "mcpServers" } end
  project = pathname.dirname(pathname.dirname(source.file))
  return name, { "projects", pathname.resolve(project) or project, "mcpServers" }
end

return M ---@lazy
