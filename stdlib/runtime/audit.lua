-- Writes the records of the audit log. docs/formats.md describes them.

local file = require("host.file")
local filesystem = require("base.filesystem")
local host = require("host.answer")
local json = require("base.json")
local masking = require("runtime.masking")
local project = require("runtime.project")
local reports = require("runtime.report")
local run = require("runtime.run")
local state_home = require("base.state_home")
local tables = require("base.tables")
local unicode = require("base.unicode")

local M = {}

M.FORMAT = 1
M.KEPT = 5 -- older files

local MAX_FILE = 10 * 1024 * 1024 -- bytes at which it is rotated
local MAX_STRING = 256 * 1024

---The fields that a record has under another name, or not at all.
local APART = { "hook_event_name", "tool_name", "tool_input", "tool_response", "tool_calls" }

---@class runtime.Record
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
---@field rule string?
---@field rules string[]?
---@field exceptions string[]?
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

---@param event table as scripts saw it
---@param report runtime.Report
---@param duration_ms number
---@return runtime.Record
local function record_of(event, report, duration_ms)
  event = tables.copy(event)
  local found, folder = pcall(project.folder) -- the working directory may be gone
  local whole = {
    version = M.FORMAT,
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
    rule = report.rule,
    rules = report.rules,
    exceptions = report.exceptions,
    failure = report.failure,
    script = report.script,
    line = report.line,
    via = report.via,
    duration_ms = duration_ms,
    approved = report.approved or nil,
    dry_run = run.options.dry_run,
  }
  for _, name in ipairs(APART) do
    event[name] = nil
  end
  local record, findings = masking.mask(whole)
  record.altered = shorten(record) or findings[1] ~= nil or nil
  return record
end

---Appends under a lock.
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
        file.close(fd)
        return ok or error(("%s: %s"):format(path, problem), 0)
      end
      for age = M.KEPT - 1, 1, -1 do
        file.rename(path .. "." .. age, path .. "." .. age + 1)
      end
      assert(file.rename(path, path .. ".1"))
    end
    file.close(fd)
  end
end

---Raises if it cannot.
---@param logs (string|true)[] the values of --audit
---@param event table
---@param report runtime.Report
---@param duration_ms number
function M.write(logs, event, report, duration_ms)
  local line = json.encode(record_of(event, report, duration_ms)) .. "\n"
  for _, path in ipairs(tables.keys(tables.set(tables.map(logs, M.path)))) do
    append(path, line)
  end
end

---Logs the run of this very process, in the default log.
function M.write_own()
  M.write({ true }, run.event, reports.of(run.verdict, {}), host.elapsed() * 1000 // 0.1 / 10)
end

return M ---@lazy
