-- The audit log: logging a forked run, and reading records back.

local collect = require("tools.fork.collect")
local file = require("host.file")
local filesystem = require("base.filesystem")
local host = require("host.answer")
local json = require("base.json")
local lines = require("tools.lines")
local records = require("runtime.audit")
local run = require("runtime.run")
local tables = require("base.tables")

local M = {}

local PATIENCE = 10 -- seconds that a writer waits for the lock

local SAFE = { "hook_event_name", "tool_name", "tool_input", "session_id", "cwd" }

M.path = records.path

---What scripts saw. Of a payload that its adapter refused, any field could be a tool's output.
---It opens the event in this process, so that the project is that agent's.
---@param options runtime.Options
---@param text string?
---@return table
local function event_of(options, text)
  local payload = text and json.decode(text)
  run.begin(options)
  if not run.open(payload) then return tables.copy(run.event) end
  local event = {}
  for _, name in ipairs(json.type(payload) == "object" and SAFE or {}) do
    event[name] = run.event[name] or payload[name]
  end
  return event
end

---Logs a run from a process of its own, which holds none of the agent's descriptors. So the
---hook need not wait for it, and its exit cannot tear the line.
---@param options runtime.Options
---@param result tools.Result
---@return tools.Job
function M.start(options, result)
  return collect.spawn(PATIENCE, function()
    file.close(0)
    host.prepare(1, nil, "luahook: the audit log was not written\n")
    local ok, problem = pcall(function()
      local event = event_of(options, result.event)
      records.write(options.logs or { options.audit }, event, result.report, result.duration_ms)
    end)
    if not ok then error("the audit log was not written: " .. tostring(problem), 0) end
  end)
end

---@param value any a line of a log, decoded
---@return boolean
function M.is_record(value)
  return json.type(value) == "object"
    and value.version == records.FORMAT
    and type(value.time) == "string"
    and type(value.verdict) == "string"
    and json.type(value.fields) == "object"
end

---Calls `each` for the lines of a file that are not blank, giving each decoded, or false.
---@param path string "-" is stdin
---@param each fun(value: any, line: string)
function M.read(path, each)
  lines.read(path, function(line)
    if not line or line:find("%S") then each(line and json.decode(line) or false, line or "") end
  end)
end

---A log, after the files that were rotated out of it: those of them that exist.
---@param path string
---@return string[]
function M.files(path)
  local files = {}
  for age = records.KEPT, 0, -1 do
    local name = age > 0 and path .. "." .. age or path
    files[#files + 1] = filesystem.stat(name) and name or nil
  end
  return files
end

---What a list calls an event. A tool's name alone is the call before it runs.
---@param event any
---@param tool any
---@return string
function M.title(event, tool)
  if tool == nil then return tostring(event or "(no event)") end
  return event == "PreToolUse" and tostring(tool) or ("%s %s"):format(event, tool)
end

---The one thing that says what a call or a prompt was.
---@param input any
---@param fields table
---@return string
function M.gist(input, fields)
  if type(input) ~= "table" then return tostring(fields.prompt or fields.message or "") end
  local named = input.command
    or input.file_path
    or input.notebook_path
    or input.pattern
    or input.url
  return type(named) == "string" and named or json.encode(input)
end

return M ---@lazy
