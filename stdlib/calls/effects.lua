-- All that a call would do, for tool.effects(). Beside the call's own commands, it covers those of
-- the shell scripts that they run.

local arguments = require("shell.programs.arguments")
local Call = require("calls.call")
local call_files = require("calls.files")
local git = require("calls.git")
local hosted = require("calls.hosted")
local lookup = require("shell.programs.lookup")
local run = require("runtime.run")
local script_files = require("calls.script_files")
local sent = require("calls.sent")
local tables = require("base.tables")
local traits = require("shell.programs.traits")

local M = {}

local MAX_DEPTH = 3 -- of scripts that run scripts

---@class tool.Unknown
---@field about "commands"|"reads"|"writes"|"network"
---@field why string
---@field command shell.Command?
---@field address string? one whose host cannot be determined, as written
---@field unread boolean? why luahook could not examine the whole call, so a guard should ask

---@class tool.Request: tool.URL
---@field command shell.Command? nil for the tool's own

---@class tool.Effects
---@field commands shell.Command[]
---@field files shell.Use[]
---@field git tool.GitEffect[]
---@field network tool.Request[]
---@field sent tool.Sent[]
---@field hosted tool.HostedEffect[]
---@field unknown tool.Unknown[] empty if the other lists are complete

---The parts of one call's effects, as far as they are worked out.
---@class calls.Parts
---@field call calls.Call
---@field job runtime.Job? the one whose grants decided which scripts were read, if any was
---@field in_scripts shell.Command[]
---@field script_files calls.Files?
---@field urls calls.URLs?

---@param parts calls.Parts
---@param commands shell.Command[]
---@param all shell.Command[] takes them, each followed by those of the script that it runs
---@param depth integer
local function follow(parts, commands, all, depth)
  for _, command in ipairs(commands) do
    all[#all + 1] = command
    parts.in_scripts[#parts.in_scripts + 1] = depth > 0 and command or nil
    local runs_file = command.name
      and not command.remote
      and depth < MAX_DEPTH
      and (
        (command.argv[1] or ""):find("/", 1, true)
        or (lookup.record(command.program) or {}).runs_script
      )
    if runs_file and not Call.late() then
      parts.job = run.job
      follow(parts, script_files.commands_of(parts.call, command) or {}, all, depth + 1)
    end
  end
end

---@param parts calls.Parts
---@return calls.Files?
local function files_of_scripts(parts)
  parts.script_files = parts.script_files
    or parts.in_scripts[1]
      and call_files.of({ commands = parts.in_scripts, complete = true }, {}, error, Call.late)
  return parts.script_files
end

---@type table<string, fun(parts: calls.Parts, effects: tool.Effects): table>
local LISTS = {}

function LISTS.files(parts)
  local more = files_of_scripts(parts)
  local uses = call_files.uses(parts.call:files())
  return more and tables.extend(tables.copy(uses), call_files.uses(more)) or uses
end

function LISTS.git(parts, effects)
  local list = {}
  for _, command in ipairs(effects.commands) do
    local may_change = command.program == "patch"
      or command.program == "git" and not arguments.read(command).record.read_only
    list[#list + 1] = may_change and git.effect_of(command, parts.call, effects.commands) or nil
  end
  return list
end

function LISTS.network(parts, effects)
  parts.urls = parts.call:urls(effects.commands)
  for _, url in ipairs(parts.urls.list) do
    (url --[[@as tool.Request]]).command = parts.urls.commands[url]
  end
  return parts.urls.list
end

---@param command shell.Command
---@return boolean
local function may_send(command)
  for _, redirect in ipairs(command.redirects) do
    if redirect.file and redirect.file.text:find("^/dev/[tu][cd]p/") then return true end
  end
  if command.program == "git" then return traits.has(command, "posts") end
  local has_code = command.inline ~= nil and command.program ~= "awk"
  return has_code or (lookup.record(command.program) or {}).sends == true
end

---@param parts calls.Parts
---@param effects tool.Effects
---@return shell.Command[]? # those that may send to another machine; nil if the tool cannot either
local function senders_of(parts, effects)
  local tool, senders = parts.call.tool, {}
  for _, command in ipairs(effects.commands) do
    senders[#senders + 1] = may_send(command) and command or nil
  end
  return (senders[1] or tool.is_unknown or tool.url or tool.query) and senders or nil
end

function LISTS.sent(parts, effects)
  local senders = senders_of(parts, effects)
  return senders and sent.of(parts.call, senders, effects) or {}
end

function LISTS.hosted(parts, effects)
  local senders = senders_of(parts, effects)
  return senders and hosted.of(parts.call, senders, effects) or {}
end

function LISTS.unknown(parts, effects)
  local list = tables.extend(tables.copy(parts.call.unknown), parts.call:files().unknown)
  for _, item in ipairs((files_of_scripts(parts) or {}).unknown or {}) do
    list[#list + 1] = { about = item.about, why = item.why, command = item.command }
  end
  return tables.extend(list, effects.network and parts.urls.unknown)
end

M.LISTS = { "commands", "files", "git", "network", "sent", "hosted", "unknown" }

---The lists are filled in when they are first read.
---@param call calls.Call
---@return tool.Effects
function M.of(call)
  local known = call.effects and getmetatable(call.effects).parts
  if known and (known.job or run.job) == run.job then return call.effects end
  local parts, commands = { call = call, in_scripts = {} }, {}
  follow(parts, call.commands, commands, 0)
  local function fill(effects, name)
    effects[name] = LISTS[name] and LISTS[name](parts, effects)
    return rawget(effects, name)
  end
  call.effects = setmetatable({ commands = commands }, { __index = fill, parts = parts })
  return call.effects
end

return M ---@lazy
