-- Copilot CLI, Cursor and VS Code run Claude Code's entries as well as their own, and
-- Copilot CLI runs an entry that is in both of Claude Code's files twice. This has it run once.
-- In doubt an entry is no duplicate, and runs.

local adapters = require("agents.adapters")
local common = require("agents.settings")
local document = require("base.document")
local json = require("base.json")
local project = require("runtime.project")
local run = require("runtime.run")
local sha256 = require("base.sha256")
local stores = require("runtime.store")
local tables = require("base.tables")

local M = {}

local KEY = "luahook.answered" -- in the session's store

---Any other field could keep the agent's own entry from running as Claude Code's would.
local PLAIN =
  tables.set({ "type", "command", "bash", "powershell", "timeout", "timeoutSec", "failClosed" })

---@param name string a settings file
---@param key string
---@return table[] # what it lists for the event
---@return table settings
local function listed(name, key)
  local settings = document.read(name) or {}
  local ok, list = pcall(document.get, settings, { "hooks", key }, "array")
  return ok and list or {}, settings
end

---@param command any
---@return string # without quotes, and with paths from the project
local function normalised(command)
  if type(command) ~= "string" then return "" end
  return (command:gsub("[\"']", ""):gsub("%${?%u+_PROJECT_DIR}?/", ""):gsub("^%./", ""))
end

---The entries for this event in one of Claude Code's files that have this run's arguments.
---@param scope agents.Scope
---@return table<string, number> # the timeout of each, by its command
local function claude_entries(scope)
  local name = adapters.part(adapters.default, "settings").file(scope, project.folder())
  local arguments = table.concat(run.options.line.arguments, " ")
  local ending, entries =
    " " .. normalised(arguments):gsub(project.folder():gsub("%p", "%%%0") .. "/", ""), {}
  for _, group in ipairs((listed(name, run.kind.own and run.event.hook_event_name or ""))) do
    local handlers = type(group) == "table" and group.hooks
    for _, handler in ipairs(json.type(handlers) == "array" and handlers or {}) do
      local command = normalised(type(handler) == "table" and handler.command)
      if command:sub(-#ending) == ending then entries[command] = tonumber(handler.timeout) or 0 end
    end
  end
  return entries
end

---The command in one of the agent's own entries, without what `init` puts around it.
---@param entry table
---@return string?
local function own_command(entry)
  local text, settings = entry.bash or entry.command, adapters.part(run.agent, "settings")
  if type(text) ~= "string" then return nil end
  local command, around = common.unwrap(settings, text)
  local hides_refusal = around.closing ~= settings.closed and run.kind.refusal == "permission"
  return hides_refusal and text or command
end

---@return boolean # whether the project's or the user's editor settings may keep VS Code from that file
local function may_be_unread()
  local user = tostring(run.payload.transcript_path):match("^(.*/User/)workspaceStorage/")
  for _, name in ipairs({
    project.absolute(".vscode/settings.json"),
    user and user .. "settings.json",
  }) do
    if (document.text(name) or ""):find("hookFilesLocations", 1, true) then return true end
  end
  return false
end

---Whether the agent's own settings have an entry that is identical to this one, but for --agent.
---@return boolean
local function is_in_own_settings()
  local own, settings = listed(project.absolute(run.agent.own_lines), run.kind.own)
  if settings.version ~= 1 or settings.disableAllHooks then return false end
  if run.agent.name == "vscode" and may_be_unread() then return false end
  local shared, personal = claude_entries("project"), claude_entries("local")
  for _, entry in ipairs(own) do
    local is_plain = type(entry) == "table" and (entry.type or "command") == "command"
    for field in pairs(is_plain and entry or {}) do
      is_plain = is_plain and PLAIN[field]
    end
    local flag = " %-%-agent=" .. (adapters.HOSTS[run.agent.name] or run.agent.name)
    local command, named = normalised(is_plain and own_command(entry)):gsub(flag, "")
    local needed = named == 1 and (shared[command] or personal[command])
    local timeout = needed and (entry.timeoutSec or entry.timeout or needed)
    if type(timeout) == "number" and timeout >= needed then return true end
  end
  return false
end

---@return boolean # whether this is an entry of Claude Code's, under another agent
local function is_borrowed()
  local options = run.options
  return run.agent.own_lines ~= nil and not options.agent and not options.problem
end

---Copilot CLI gives both runs one timestamp, and the second the first one's rewrites.
---@return string? # the event as the second run sees it, if there is a second
local function repeated_event()
  local is_known = run.payload.timestamp and type(run.event.session_id) == "string"
  local shared = is_known and claude_entries("project") or {}
  for command in pairs(next(shared) and claude_entries("local") or {}) do
    if shared[command] then return sha256(command .. json.encode(run.event)) end
  end
end

---Whether another entry answers this event, or has answered it.
---@return boolean
function M.exists()
  if not is_borrowed() then return false end
  if is_in_own_settings() then return true end
  local event = repeated_event()
  return event ~= nil and stores.session.get(KEY) == event and stores.session.set(KEY, nil) == true
end

---To be called when a run lets the event pass. Only such a run spares its duplicate the work.
function M.note_run()
  local event = is_borrowed() and repeated_event()
  if event then stores.session.set(KEY, event) end
end

return M ---@lazy
