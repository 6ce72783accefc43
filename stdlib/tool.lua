-- The tool call, whichever tool makes it: the commands that it runs, the files that it reads and
-- changes, and the URLs that it fetches. Each function also says whether its list is complete, since
-- "writes nothing" is not "cannot tell". A call whose fields are missing or mistyped raises.

local adapters = require("agents.adapters")
local answer = require("host.answer")
local asked = require("runtime.asked")
local call_files = require("calls.files")
local check = require("base.check")
local edits = require("calls.edits")
local read_only = require("calls.read_only")
local run = require("runtime.run")
local shell = require("shell")
local URLs = require("calls.urls")

local TOOLS = adapters.part(adapters.dialect, "tools") ---@type table<string, agents.Tool>

local tool = {}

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
  return TOOLS[name] or { opaque = true }
end

---@param used agents.Tool
---@return string? # the shell text that the call runs
local function text_of(used)
  if not used.command then return nil end
  local text = used.instead and field(used.command, "string?")
  if not text and used.instead and field(used.instead, "table?") then return nil end
  return text or field(used.command, "string")
end

---A copy for one script, of commands that refer to one another.
---@param value any
---@param copies table
---@return any
local function copy(value, copies)
  local own = {}
  copies[value] = own
  for key, item in next, value do
    own[key] = type(item) == "table" and (copies[item] or copy(item, copies)) or item
  end
  return setmetatable(own, getmetatable(value))
end

---@alias tool.Parsed { commands: shell.Command[], complete: boolean, message: string?, invalid: boolean?, files: calls.Files? }

---By its text, so that a command is parsed once for all scripts, and again after a rewrite.
---@type fun(): table<string, tool.Parsed>
local parsed_so_far = run.once(function() return {} end)

---@return tool.Parsed
local function parsed()
  local used = called()
  local text = text_of(used)
  if not text then return { commands = {}, complete = not used.opaque } end
  local calls = parsed_so_far()
  if calls[text] then return calls[text] end
  local commands, message, invalid = shell.commands(text, { late = tool.late })
  local call = { commands = commands or {}, complete = commands ~= nil }
  call.message, call.invalid = message, invalid
  for _, command in ipairs(call.commands) do
    call.complete = call.complete and command.name ~= nil
  end
  calls[text] = call
  return call
end

---The commands of Bash, Monitor or a skill's inline command.
---@return shell.Command[] commands
---@return boolean complete false if the text does not parse, a program cannot be determined, or the tool is unknown
---@return string? message why the text does not parse
---@return boolean? invalid whether the shell itself would reject it
function tool.commands()
  local call = parsed()
  local is_careful = run.script and run.script.builtin -- the ready-made scripts change nothing in them
  return is_careful and call.commands or copy(call.commands, {}),
    call.complete,
    call.message,
    call.invalid
end

---@return calls.Files
local function files_of_call()
  local call = parsed()
  call.files = call.files or call_files.of(call, called(), field, tool.late)
  return call.files
end

---@param access shell.Access
---@return string[], boolean, string[]
local function accessed(access)
  local set = copy(files_of_call()[access], {})
  return set.paths, set.complete, set.shapes
end

---The files and folders that the call reads.
---@return string[] paths absolute; a symlink at the end is not followed
---@return boolean complete
---@return string[] shapes those that are only partly known, with a "\0" for each unknown stretch
function tool.reads() return accessed("reads") end

---The files and folders that the call creates, changes, moves or removes.
---@return string[] paths absolute; a symlink at the end is not followed
---@return boolean complete
---@return string[] shapes those that are only partly known, with a "\0" for each unknown stretch
function tool.writes() return accessed("writes") end

---Each use of a file, in order, those on other machines too.
---@return tool.Use[] uses
---@return boolean complete
---@return string? unseen why luahook could not look at all that the call shows
function tool.files()
  local files, copies = files_of_call(), {}
  local uses = call_files.uses(files)
  for _, use in ipairs(uses) do
    use.command = use.command and (copies[use.command] or copy(use.command, copies))
    use.word = use.word and (copies[use.word] or copy(use.word, copies))
  end
  return uses, files.reads.complete and files.writes.complete, files.unseen
end

---The files that the call changes, with their lines and texts.
---@return tool.Edit[] edits
---@return boolean complete false also if what one of them will hold cannot be determined
function tool.edits() return edits.of(files_of_call(), called()) end

---The addresses that the call reaches.
---@return tool.URL[] urls
---@return boolean complete
---@return string[] unclear the addresses whose host cannot be determined, as written
function tool.urls()
  local call, used, urls = parsed(), called(), URLs.new()
  urls.complete = call.complete
  if call.message then urls:doubt("a command that does not parse") end
  for _, command in ipairs(call.commands) do
    urls:command(command)
  end
  if used.url then
    for _, url in ipairs(field("urls", "table?") or { field(used.url, "string") }) do
      urls:add(check.expect(url, "string", "each of the tool's urls"), "https")
    end
  elseif used.instead or used.opaque then -- Monitor's socket, or a server's tool
    local input = used.instead and field(used.instead, "table?") or run.event.tool_input
    local url = type(input) == "table" and input.url
    if type(url) == "string" then urls:add(url, "https") end
  end
  return urls.list, urls.complete, urls.unclear
end

---Whether all of the call provably just looks, inside the project and at no secret.
---@param options { commands: string[]?, folders: string[]? }? more that the team counts as safe
---@return boolean
---@return string? why not
function tool.read_only(options)
  local used = called()
  return read_only.prove(used, text_of(used) or tool.reads(), options)
end

---Whether a script asked about this same call on PreToolUse. An approver should leave that dialog.
---@return boolean
function tool.asked() return asked.recall() end

---Whether half of the script's time is gone: a guard with much left to judge should ask instead.
---@return boolean
function tool.late() return answer.elapsed() > (run.started + run.deadline) / 2 end

return tool ---@lazy
