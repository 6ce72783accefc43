-- The agent that a hook runs under. A script needs this only for what is particular to one: events
-- come in one format, and a verb that the agent lacks has a fallback.

local adapters = require("agents.adapters")
local check = require("base.check")
local json = require("base.json")
local run = require("runtime.run")
local suggest = require("base.suggest")
local tables = require("base.tables")
local verdicts = require("runtime.verdict")

local VERBS = tables.set({ "deny", "respond" })
for _, kind in pairs(adapters.dialect.events) do
  for verb in pairs(kind.verbs) do
    VERBS[verb] = true
  end
end

---@class agent
---@field name "claude"|"codex"|"gemini"|"copilot"|"cursor"|"vscode"|"devin"|"grok"
---@field title string its display name, such as "Gemini CLI"
---@field raw table the payload as the agent sent it
local agent = { name = run.agent.name, title = run.agent.title }

-- In the background the payload is masked, so a copy is made for each event table.
local raw = run.once(function() return json.copy(run.payload) end)
setmetatable(agent, { __index = function(_, name) return name == "raw" and raw() or nil end })

---Whether the agent supports a verb on this event natively, without a fallback.
---@param verb string
---@return boolean
function agent.can(verb)
  if not VERBS[verb] then check.misuse("agent.can: unknown verb %s", suggest.among(verb, VERBS)) end
  if verb == "ask" and run.job.asks == "deny" then return false end
  return verdicts.carries(run.kind, verb) and verdicts.native(verb)
end

return agent ---@lazy
