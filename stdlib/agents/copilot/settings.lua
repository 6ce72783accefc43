-- Copilot CLI's settings: where the files are, how hooks appear in them, and whether they are trusted.

local adapter = require("agents.copilot.adapter")
local common = require("agents.settings")
local document = require("base.document")
local filesystem = require("base.filesystem")
local json = require("base.json")
local pathname = require("base.pathname")
local tables = require("base.tables")

---It refuses a call by itself when a hook cannot run.
---@class agents.CopilotSettings: agents.Settings
local M = {
  root_word = ".",
  command = "bash",
  timeout = "timeoutSec",
  second = 1,
  flat = true,
  top = { version = 1 },
  ours = true,
  intolerant = true,
  root = common.repository,
  aliases = { agentStop = "Stop", userPromptSubmitted = "UserPromptSubmit" },
  trust = "start copilot in the project, and trust the folder. With -p, give --trust-folder: \z
    until then it skips the project's hooks without a word.",
}
for name in pairs(adapter.events) do
  M.aliases[name:gsub("^%u", string.lower)] = name
end

local function home() return common.home("COPILOT_HOME", ".copilot") end

function M.timeout_limits() return 30 end

function M.file(scope, project)
  if scope == "user" then return home() .. "/hooks/luahook.json" end
  return scope == "project" and pathname.absolute(adapter.own_lines, M.root(project)) or nil
end

function M.sources(folder)
  local list = {}
  for _, scope in ipairs({ "user", "project" }) do
    local hooks = pathname.dirname(M.file(scope, folder) --[[@as string]])
    for _, name in ipairs(filesystem.list(hooks) or {}) do
      list[#list + 1] = name:find("%.json$") and { scope = scope, file = hooks .. "/" .. name }
        or nil
    end
  end
  return list
end

function M.distrust(source, _, folder)
  if source.scope == "user" or os.getenv("COPILOT_ALLOW_ALL") == "true" then return nil end
  local text = document.text(home() .. "/config.json")
  local value = text and json.decode(document.uncommented(text))
  if json.type(value) ~= "object" then return "Copilot CLI trusts no folder of yours yet", false end
  local trusted =
    tables.set(json.type(value.trustedFolders) == "array" and value.trustedFolders or {})
  for _, above in ipairs(common.upward(folder)) do
    if trusted[above] then return nil end
  end
  return "Copilot CLI does not trust this folder", true
end

return M ---@lazy
