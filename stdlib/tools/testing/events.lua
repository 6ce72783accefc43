-- The event that the flags of `luahook try` describe, and any event as an agent would send it.

local adapters = require("agents.adapters")
local filesystem = require("base.filesystem")
local flags = require("runtime.flags")
local json = require("base.json")
local pathname = require("base.pathname")
local project = require("runtime.project")
local tables = require("base.tables")

local M = {}

local MODES = { "default", "plan", "acceptEdits", "auto", "dontAsk", "bypassPermissions" }

---@type runtime.Flag
local SET = {
  value = true,
  read = function(given, text)
    local field, value = text:match("^([^=]+)=(.*)$")
    if not field then return "FIELD=VALUE" end
    local decoded, problem = json.decode(value)
    if problem then decoded = value end
    given.set = tables.extend(given.set or {}, { { field = field, text = value, value = decoded } })
  end,
}

---@type table<string, runtime.Flag>
-- stylua: ignore
M.FLAGS = {
  ["--bash"] = flags.TEXT, ["--read"] = flags.TEXT, ["--prompt"] = flags.TEXT,
  ["--write"] = flags.TEXT, ["--content"] = flags.TEXT,
  ["--edit"] = flags.TEXT, ["--old"] = flags.TEXT, ["--new"] = flags.TEXT,
  ["--tool"] = flags.TEXT, ["--input"] = flags.TEXT,
  ["--event"] = flags.TEXT, ["--cwd"] = flags.TEXT, ["--permission-mode"] = flags.choice(MODES),
  ["--set"] = SET,
}

---Each of these flags says more about another.
local DETAILS = { content = "write", old = "edit", new = "edit", input = "tool" }

---@param text string
---@param what string names it in a message
---@return table
local function object_in(text, what)
  local value, problem = json.decode(text)
  if json.type(value) == "object" then return value end
  error(
    ("%s: %s"):format(what, problem and "not usable JSON: " .. problem or "not a JSON object"),
    0
  )
end

---By flag, the tool and its input. `file` makes a path absolute.
---@type table<string, fun(given: runtime.Options, file: fun(path: string): string): string, table>
local CALLS = {
  bash = function(given) return "Bash", { command = given.bash } end,
  read = function(given, file) return "Read", { file_path = file(given.read) } end,
  write = function(given, file)
    return "Write", { file_path = file(given.write), content = given.content or "" }
  end,
  edit = function(given, file)
    local old, new = given.old or "", given.new or ""
    return "Edit", { file_path = file(given.edit), old_string = old, new_string = new }
  end,
  tool = function(given, file)
    local input = object_in(given.input or "{}", "--input")
    if type(input.file_path) == "string" then input.file_path = file(input.file_path) end
    return given.tool, input
  end,
}

---@param given runtime.Options
---@return string? # the one flag that says what the event is about
local function subject_of(given)
  local subjects = {}
  for _, flag in ipairs(tables.extend(tables.keys(CALLS), { "prompt" })) do
    subjects[#subjects + 1] = given[flag] and flag or nil
  end
  for detail, flag in pairs(DETAILS) do
    if given[detail] and not given[flag] then
      error(("--%s requires --%s"):format(detail, flag), 0)
    end
  end
  if subjects[2] or not subjects[1] and not given.event then
    error("pass one of --bash, --read, --write, --edit, --tool and --prompt, or --event", 0)
  end
  return subjects[1]
end

---@param name string? the value of --event
---@return table? # the event that it is, or that is in the file which it names
local function saved(name)
  if name == "-" then return object_in(filesystem.read("/dev/stdin") or "", "stdin") end
  if name and name:find("^%s*{") then return object_in(name, "--event") end
  local is_file = name
    and (name:find("[./]") or not adapters.dialect.events[name] and filesystem.stat(name))
  if not name or not is_file then return nil end
  local text, problem = filesystem.read(name)
  if not text then error("cannot read " .. problem, 0) end
  return object_in(text, name)
end

---A field that holds text keeps a value such as 42 as text.
---@param event table
---@param settings { field: string, text: string, value: any }[]
local function set_fields(event, settings)
  for _, setting in ipairs(settings) do
    local holder, last = event, setting.field:match("[^.]*$")
    for name in setting.field:gmatch("([^.]*)%.") do
      holder[name] = type(holder[name]) == "table" and holder[name] or {}
      holder = holder[name]
    end
    local stays_text = type(holder[last]) == "string" and type(setting.value) ~= "string"
    holder[last] = stays_text and setting.text or setting.value
  end
end

---What an agent would send. It has the options name that agent and, since not every agent has a
---variable for it, the project.
---@param event table in the dialect, whole or not
---@param given runtime.Options is changed
---@return table? payload
---@return string? problem what the agent lacks
function M.payload(event, given)
  local agent = given.agent and adapters.named(given.agent) or adapters.default
  local folder = given.project and project.of(given) or project.folder()
  if given.agent then given.project = folder end
  return adapters.part(agent, "samples").complete(event, folder)
end

---Raises if the flags describe none.
---@param given runtime.Options is changed as by `payload`
---@return table payload
function M.from_flags(given)
  local subject, event = subject_of(given), saved(given.event)
  if event then
    local read, agent, problem = adapters.read(event, nil)
    if problem then
      error(
        ("%s %s"):format(given.event:find("^%s*[{-]") and "the event" or given.event, problem),
        0
      )
    end
    given.agent = given.agent or agent ~= adapters.default and agent.name or nil
    local as_it_came = agent ~= adapters.default and agent.name == given.agent
    if as_it_came and not (subject or given.cwd or given.permission_mode or given.set) then
      given.project = project.folder()
      return event
    end
    event = read --[[@as table]]
  else
    local usual = subject == "prompt" and "UserPromptSubmit" or "PreToolUse"
    event = { hook_event_name = adapters.check_event(given.event or usual), cwd = pathname.cwd() }
  end
  local cwd = pathname.absolute(pathname.from_home(given.cwd or "."), pathname.cwd())
  if given.cwd then event.cwd = pathname.join(cwd, ".") end
  event.prompt = given.prompt or event.prompt
  event.permission_mode = given.permission_mode or event.permission_mode
  if CALLS[subject] then
    local function file(path) return pathname.absolute(pathname.from_home(path), cwd) end
    event.tool_name, event.tool_input = CALLS[subject](given, file)
  end
  if given.set then
    event = adapters.part(adapters.default, "samples").complete(event, project.folder()) or event
    set_fields(event, given.set)
  end
  local payload, problem = M.payload(event, given)
  return payload or error(problem, 0)
end

return M ---@lazy
