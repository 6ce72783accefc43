-- The tool call of this run. It is read once for all scripts, and again after a rewrite. Each part
-- is worked out when something first asks for it.

local adapters = require("agents.adapters")
local answer = require("host.answer")
local call_files = require("calls.files")
local check = require("base.check")
local edits = require("calls.edits")
local git_settings = require("base.git_settings")
local is_known = require("base.is_known")
local project = require("runtime.project")
local repositories = require("base.repository")
local run = require("runtime.run")
local URLs = require("calls.urls")

local TOOLS = adapters.part(adapters.dialect, "tools") ---@type table<string, agents.Tool>

---@class calls.Call
---@field tool agents.Tool
---@field input any
---@field text string? the shell text that it runs
---@field commands shell.Command[] with those of Git aliases, and without those of script files
---@field complete boolean
---@field unknown tool.Unknown[] why the commands are not complete
---@field message string? why the text does not parse
---@field invalid boolean? whether the shell itself would reject it
---@field known_files calls.Files?
---@field effects tool.Effects?
local Call = {}
Call.__index = Call

---@param name string
---@param wanted string
---@return any
local function field(name, wanted)
  local input = check.expect(run.event.tool_input, "table", "the event's tool_input")
  return check.expect(input[name], wanted, ("%s's tool_input.%s"):format(run.event.tool_name, name))
end

---@return agents.Tool
local function called()
  if run.kind.match ~= "tool_name" then return {} end
  local name = check.expect(run.event.tool_name, "string", "the event's tool_name")
  local command = adapters.is_unknown_shell(run.event) and "command" or nil
  return TOOLS[name] or { is_unknown = true, command = command }
end

---@param used agents.Tool
---@return string?
local function text_of(used)
  if not used.command then return nil end
  local text = used.instead and field(used.command, "string?")
  if not text and used.instead and field(used.instead, "table?") then return nil end
  return text or field(used.command, "string")
end

---Whether half of the script's time is gone.
---@return boolean
function Call.late() return answer.elapsed() > (run.started + run.deadline) / 2 end

---@type fun(): table<string, table<string, string[]>> Git's settings, by folder
local settings_by_folder = run.once(function() return {} end)

---@type shell.AliasLookup
function Call.alias(key, folder)
  local known = settings_by_folder()
  if not known[folder] then
    local repository = is_known(folder) and repositories.find(folder)
    known[folder] = git_settings.read(repository or repositories.find(project.folder()))
  end
  local values = known[folder][key]
  return values and values[#values]
end

---@param call calls.Call
local function read_text(call)
  local cwd = run.event.cwd_unknown ~= true and project.cwd() or nil
  local start = { cwd = cwd, late = Call.late, alias = Call.alias }
  local script, message, invalid = require("shell.read")(call.text, start, project.shell())
  local may_be_other_text = call.tool.is_unknown or run.kind.terminal == "any" -- as for a REPL
  call.message, call.invalid = message, invalid and not may_be_other_text
  if not script then
    return table.insert(call.unknown, { about = "commands", why = message, unread = true })
  end
  call.commands = script.commands
  if script.hidden then table.insert(call.unknown, { about = "commands", why = script.hidden }) end
  for _, command in ipairs(call.commands) do
    if not command.name then
      table.insert(
        call.unknown,
        { about = "commands", why = "a program cannot be determined", command = command }
      )
    end
  end
end

---@type fun(): { call: calls.Call? }
local latest = run.once(function() return {} end)

---Raises if a field of the call is missing or mistyped.
---@return calls.Call
function Call.current()
  local memory, input = latest(), run.event.tool_input
  if memory.call and memory.call.input == input then return memory.call end
  local call = setmetatable({ tool = called(), input = input, commands = {}, unknown = {} }, Call)
  call.text = text_of(call.tool)
  if call.text then read_text(call) end
  if call.tool.is_unknown then
    table.insert(call.unknown, { about = "commands", why = "the tool is unknown" })
  end
  call.complete, memory.call = not call.unknown[1], call
  return call
end

---@return calls.Files
function Call:files()
  self.known_files = self.known_files or call_files.of(self, self.tool, field, Call.late)
  return self.known_files
end

---They are read with the running script's grants, so they are not kept.
---@return tool.Edit[]
---@return boolean complete
function Call:edits() return edits.of(self:files(), self.tool) end

---@param commands shell.Command[]
---@return calls.URLs
function Call:urls(commands)
  local used, urls = self.tool, URLs.new()
  for _, command in ipairs(commands) do
    urls.current = command
    urls:command(command)
  end
  urls.current = nil
  if used.url then
    for _, url in ipairs(field("urls", "table?") or { field(used.url, "string") }) do
      urls:add(check.expect(url, "string", "each of the tool's urls"), "https")
    end
  elseif used.instead or used.is_unknown then -- Monitor's socket, or a server's tool
    local input = used.instead and field(used.instead, "table?") or self.input
    local url = type(input) == "table" and input.url
    if type(url) == "string" then urls:add(url, "https") end
  end
  return urls
end

return Call ---@lazy
