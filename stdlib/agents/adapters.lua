-- The seam between luahook and the agents. All that is particular to one is in its folder
-- here, and the rest of luahook reaches that only through this file.

local claude = require("agents.claude.adapter")
local json = require("base.json")
local suggest = require("base.suggest")
local tables = require("base.tables")

local M = {}

---How an event is refused:
---@alias agents.Refusal
---| "permission" # the call does not run
---| "request" # a permission is not given
---| "block" # what the event announces does not happen
---| "resume" # the agent keeps working
---| "feedback" # after the fact: the tool has run
---| "action" # a request for input is declined
---| "exit" # by the exit status alone

---What one kind of event can carry.
---@class agents.Kind
---@field verbs table<string, true> besides `deny` (see refusal) and `respond` (see fields)
---@field refusal agents.Refusal?
---@field match string? the input field that a matcher tests
---@field narrow boolean? whether only letters, digits, `_` and `|` make a matcher exact
---@field fields table<string, agents.FieldType>? what `respond` takes
---@field plain boolean? whether stdout is read as text, not JSON
---@field lenient boolean? whether a failure only warns by default: blocking would bar the repair
---@field unattended boolean? whether the agent refuses an `ask`, having nobody to put it to
---@field replaces boolean? whether a hook on it takes over the agent's own work
---@field max_timeout number? the most seconds that the agent will wait, if it has a limit
---@field own string? its name in the settings of an agent other than Claude Code
---@field native table<string, true>? the verbs that such an agent carries itself; the rest have fallbacks
---@field dialog boolean? whether it carries `ask` as well, under --asks=dialog
---@field forgetful boolean? whether stop_hook_active may be false after a block
---@field objection string? why this very call cannot be judged, for the model to fix
---@field cancelled boolean? the turn was cut short, so this is no stop for scripts to judge
---@field terminal "main"|"any"|nil the call runs in a terminal that keeps its folder: the agent's, or any
---@field second boolean? the same call has already come through another event

---A JSON type, or a list of the strings that are allowed.
---@alias agents.FieldType "string"|"boolean"|"object"|"array"|"path"|"paths"|string[]

---What a run has come to, for an adapter to put into the agent's words.
---@class agents.Outcome
---@field decision "deny"|"ask"|"defer"|"allow"|nil
---@field reason string?
---@field halt string? the reason
---@field input table? the rewritten tool_input, encoded
---@field output table? the rewritten tool_response, encoded
---@field context string? for the model
---@field message string? for the user
---@field sequence string? for the terminal
---@field fields table<string, any> from respond()
---@field failure string? the messages of all failures
---@field failed_closed boolean? whether one of them calls for a refusal

---@class agents.Environment
---@field project string? the variable that names the project
---@field shell string[] the variables that may name the shell which runs its commands; with none set, it is Bash
---@field exports string the variable that names the file for `export_env`
---@field open table<string, true> the variables that a script may read with no grant
---@field open_prefix string and those whose names begin so

---Gives the event as scripts see it, or what the payload lacks, or both if its name is clear. The
---kind comes too where it is not the one in the agent's table.
---@alias agents.Read fun(payload: table): table?, string?, agents.Kind?

---Gives the exit status, stdout and stderr. The outcome holds only what the agent carries.
---@alias agents.Render fun(outcome: agents.Outcome, event: table, kind: agents.Kind, payload: table): integer, string?, string?

---@class agents.Adapter
---@field name string its folder here
---@field title string for people
---@field events table<string, agents.Kind>
---@field unknown agents.Kind for an event that this version has not heard of
---@field environment agents.Environment
---@field tools table<string, agents.Counterpart>? by their own names, unless those are the dialect's
---@field own_lines string? its settings in a project, if it runs the hook entries in Claude Code's too
---@field no_codes boolean? its prompts cannot be trusted with an approval code
---@field read agents.Read
---@field render agents.Render

---The agents that have settings of their own.
M.NAMES = { "claude", "codex", "gemini", "copilot", "cursor" }

---Those that a command line can name.
M.NAMEABLE = { "claude", "codex", "gemini", "copilot", "cursor", "vscode" }

---The others run Claude Code's entries, and this agent's.
M.HOSTS = { vscode = "copilot", devin = "claude", grok = "cursor" }

M.KNOWN = tables.set({ "devin", "grok", table.unpack(M.NAMEABLE) })

---The agent of a run, unless it is another's.
M.default = claude

---Scripts know events and tools by this agent's names.
M.dialect = claude

---A part of an adapter that a usual run does without.
---@param agent { name: string }
---@param part "adapter"|"tools"|"editing"|"settings"|"samples"|"mcp_input"|"transcript"
---@return any
function M.part(agent, part)
  local name = part == "settings" and M.HOSTS[agent.name] or agent.name
  return (require("agents." .. name .. "." .. part))
end

---@param name string
---@return agents.Adapter
function M.named(name) return M.part({ name = name }, "adapter") end

---@param payload table
---@return string? # the agent that it is unmistakably from, if there is one
local function sender(payload)
  -- Most are plainly Claude Code's, and need not load the rest. Devin's tools are in lower case.
  local is_usual = payload.prompt_id and payload.transcript_path and not payload.hookEventName
  if is_usual and not (payload.tool_name and tostring(payload.tool_name):find("^%l")) then
    return "claude"
  end
  return require("agents.sender")(payload)
end

---Reads a payload, and has no other effect.
---@param payload any decoded
---@param name string? the agent that a hook entry names; default: its sender, or else Claude Code
---@return table? event there may be one beside a problem
---@return agents.Adapter agent
---@return string? problem
---@return agents.Kind? kind
function M.read(payload, name)
  local is_object = json.type(payload) == "object"
  local sent = is_object and sender(payload) or nil
  if M.HOSTS[sent] and (name == M.HOSTS[sent] or name == M.default.name) then name = nil end
  local agent = M.named(name or sent or M.default.name)
  local event, lack, kind
  if not is_object then
    lack = "it is not a JSON object"
  elseif sent and sent ~= agent.name then
    local flag = M.HOSTS[sent] or sent
    lack = ("it is from %s, whose entries need --agent=%s"):format(M.named(sent).title, flag)
  else
    event, lack, kind = agent.read(payload)
  end
  kind = kind or event and (agent.events[event.hook_event_name] or agent.unknown)
  return event, agent, lack and ("is not what %s sends: %s"):format(agent.title, lack), kind
end

---Whether a call is taken for a shell's: its tool is unknown and no MCP server's, and has a `command`.
---@param event table
---@return boolean
function M.is_unknown_shell(event)
  local name, input = event.tool_name, event.tool_input
  if name == "Bash" or type(name) ~= "string" or type(input) ~= "table" then return false end
  return type(input.command) == "string"
    and not name:find("^mcp__")
    and not M.part(M.dialect, "tools")[name]
end

---Returns the name, or raises unless an event has it.
---@param name any
---@param lead string? begins the message
---@return string
function M.check_event(name, lead)
  if M.dialect.events[name] then return name end
  local nearest = suggest.nearest(tostring(name), M.dialect.events)
  error(("%sunknown event '%s' (did you mean %s?)"):format(lead or "", name, nearest), 0)
end

return M ---@lazy
