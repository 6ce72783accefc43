-- The audit log: writing a record, and reading records back. docs/formats.md describes it.

local collect = require("tools.fork.collect")
local file = require("host.file")
local filesystem = require("base.filesystem")
local host = require("host.answer")
local json = require("base.json")
local lines = require("tools.lines")
local project = require("runtime.project")
local run = require("runtime.run")
local secrets = require("secrets")
local state_home = require("base.state_home")
local tables = require("base.tables")
local unicode = require("base.unicode")

local M = {}

local FORMAT = 1
local MAX_FILE, KEPT = 10 * 1024 * 1024, 5 -- bytes at which it is rotated; older files
local MAX_STRING = 256 * 1024
local PATIENCE = 10 -- seconds that a writer waits for the lock

local SAFE = { "hook_event_name", "tool_name", "tool_input", "session_id", "cwd" }

---The fields that a record has under another name, or not at all.
local APART = { "hook_event_name", "tool_name", "tool_input", "tool_response", "tool_calls" }

---@class tools.Record
---@field version integer
---@field time string
---@field agent string? its name; a record without one is Claude Code's
---@field project string?
---@field session string?
---@field scripts runtime.Decision[]?
---@field event string? as scripts saw it, like the tool, its input and the fields
---@field tool string?
---@field input any
---@field fields table the event's other fields
---@field verdict string
---@field reason string?
---@field failure string?
---@field script string?
---@field line integer?
---@field via string?
---@field duration_ms number
---@field approved boolean? the user had approved what was asked
---@field dry_run boolean?
---@field altered boolean? a secret was masked, or a long string cut

---@param given string|true|nil the value of --audit
---@return string
function M.path(given)
  if type(given) ~= "string" or given == "" then return assert(state_home()) .. "/audit.jsonl" end
  return project.absolute(given)
end

---@param holder table
---@return boolean # whether anything was cut
local function shorten(holder)
  local cut = false
  for key, value in pairs(holder) do
    if type(value) == "string" and #value > MAX_STRING then
      holder[key], cut = unicode.head(unicode.utf8(value), MAX_STRING), true
    elseif type(value) == "table" then
      cut = shorten(value) or cut
    end
  end
  return cut
end

---What scripts saw. Of a payload that its adapter refused, any field could be a tool's output.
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

---It opens the event in this process, so that the project, for its secrets and for the log's
---path, is that agent's.
---@param options runtime.Options
---@param result tools.Result
---@return tools.Record
local function record_of(options, result)
  local event, report = event_of(options, result.event), result.report
  local found, folder = pcall(project.folder) -- the working directory may be gone
  local whole = {
    version = FORMAT,
    time = os.date("!%Y-%m-%dT%H:%M:%SZ"),
    agent = report.agent,
    project = found and folder or nil,
    session = event.session_id,
    scripts = report.scripts,
    event = event.hook_event_name,
    tool = event.tool_name,
    input = event.tool_input,
    fields = event,
    verdict = report.verdict,
    reason = report.reason,
    failure = report.failure,
    script = report.script,
    line = report.line,
    via = report.via,
    duration_ms = result.duration_ms,
    approved = report.approved or nil,
    dry_run = options.dry_run,
  }
  for _, name in ipairs(APART) do
    event[name] = nil
  end
  local record, findings = secrets.mask(whole)
  record.altered = shorten(record) or findings[1] ~= nil or nil
  return record
end

---Appends under a lock, which it leaves to the end of the process to release.
---@param path string
---@param line string
local function append(path, line)
  assert(filesystem.mkdir(path:match("^(.+)/") or "/", filesystem.PRIVATE_FOLDER))
  while true do
    local fd = assert(file.open(path, "append", filesystem.PRIVATE_FILE))
    assert(file.lock(fd, true))
    local ours = assert(file.stat(fd))
    if ours.inode == (file.stat(path) or {}).inode then -- or it was rotated while we waited
      if ours.size < MAX_FILE then
        local ok, problem = filesystem.write(fd, filesystem.missing_newline(path) .. line)
        return ok or error(("%s: %s"):format(path, problem), 0)
      end
      for age = KEPT - 1, 1, -1 do
        file.rename(path .. "." .. age, path .. "." .. age + 1)
      end
      assert(file.rename(path, path .. ".1"))
    end
    file.close(fd)
  end
end

---Logs a run from a process of its own, which holds none of the client's descriptors. So the
---hook need not wait for it, and its exit cannot tear the line.
---@param options runtime.Options
---@param result tools.Result
---@return tools.Job
function M.start(options, result)
  return collect.spawn(PATIENCE, function()
    file.close(0)
    host.prepare(1, nil, "luahook: the audit log was not written\n")
    local ok, problem = pcall(function()
      local line = json.encode(record_of(options, result)) .. "\n"
      for _, path in
        ipairs(tables.keys(tables.set(tables.map(options.logs or { options.audit }, M.path))))
      do
        append(path, line)
      end
    end)
    if not ok then error("the audit log was not written: " .. tostring(problem), 0) end
  end)
end

---@param value any a line of a log, decoded
---@return boolean
function M.is_record(value)
  return json.type(value) == "object"
    and value.version == FORMAT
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
  for age = KEPT, 0, -1 do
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
