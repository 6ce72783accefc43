-- The tool call, whichever tool makes it: the commands that it runs, and the files that it
-- reads and writes. Each function also says whether its list is complete, since "writes
-- nothing" is not "cannot tell". A call whose fields are missing or mistyped raises.

local run = require("runtime.run")

local tool = {}

---Tools that by themselves run no command and touch no file of the user's.
local INERT = " Agent AskUserQuestion EnterPlanMode ExitPlanMode Skill Task TaskCreate TaskGet \z
  TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch "

---For each file tool, the field that names its file, and whether it reads or writes that.
local FILE_TOOLS = {
  Read = "file_path reads",
  Write = "file_path writes",
  Edit = "file_path reads writes",
  MultiEdit = "file_path reads writes",
  NotebookEdit = "notebook_path reads writes",
  Grep = "path reads",
  Glob = "path reads",
}

---@param name string
---@param wanted string
---@return any
local function field(name, wanted)
  local input = run.expect(run.event.tool_input, "table", "the event's tool_input")
  return run.expect(input[name], wanted, ("%s's tool_input.%s"):format(run.event.tool_name, name))
end

---@return string? # nil if the event is no tool call
local function tool_name()
  if run.kind.match ~= "tool_name" then return nil end
  return run.expect(run.event.tool_name, "string", "the event's tool_name")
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
  return own
end

---Parses the call's command once for all scripts, and again after a rewrite.
---@return { commands: shell.Command[], complete: boolean, message: string?, files: shell.Files? }
local function parsed()
  local name = tool_name()
  local monitors = name == "Monitor" and (field("command", "string?") or not field("ws", "table?"))
  if name ~= "Bash" and not monitors then
    local inert = not name
      or name == "Monitor"
      or FILE_TOOLS[name]
      or INERT:find(" " .. name .. " ", 1, true)
    return { commands = {}, complete = inert and true or false }
  end
  local text, call = field("command", "string"), run.memo.call
  if call and call.text == text then return call end
  local commands, message = require("shell").commands(text)
  call = { text = text, commands = commands or {}, complete = commands ~= nil, message = message }
  for _, command in ipairs(call.commands) do
    call.complete = call.complete and command.name ~= nil
  end
  run.memo.call = call
  return call
end

---The commands of Bash, Monitor or a skill's inline command.
---@return shell.Command[] commands
---@return boolean complete false if the text does not parse, a program cannot be determined, or the tool is unknown
---@return string? message why the text does not parse
function tool.commands()
  local call = parsed()
  return copy(call.commands, {}), call.complete, call.message
end

---@param access "reads"|"writes"
---@return string[], boolean, string[]
local function files(access)
  local call = parsed()
  if not call.files then
    local name = tool_name()
    local found, role = require("shell.files").new(call.complete), FILE_TOOLS[name]
    if role then
      local named = field(role:match("%S+"), role:find("^path") and "string?" or "string") or "."
      require("shell.naming").argument(
        found,
        role,
        named,
        name == "Grep" and field("glob", "string?") or nil
      )
    end
    for _, command in ipairs(call.commands) do
      found:add_command(command)
    end
    call.files = found
  end
  local set = copy(call.files[access], {})
  return set.paths, set.complete, set.shapes
end

---The files and folders that the call reads.
---@return string[] paths absolute; a symlink at the end is not followed
---@return boolean complete
---@return string[] shapes those that are only partly known, with a "\0" for each unknown stretch
function tool.reads() return files("reads") end

---The files and folders that the call creates, changes, moves or removes.
---@return string[] paths absolute; a symlink at the end is not followed
---@return boolean complete
---@return string[] shapes those that are only partly known, with a "\0" for each unknown stretch
function tool.writes() return files("writes") end

return tool
