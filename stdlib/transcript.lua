-- The session so far, from Claude Code's or Codex's transcript. A bookmark for each file lets a
-- later run read only what has been added. Where there is no sure answer it is `nil, message`.

local adapters = require("agents.adapters")
local check = require("base.check")
local digest = require("base.digest")
local filesystem = require("base.filesystem")
local grants = require("runtime.sandbox.grants")
local json = require("base.json")
local lines = require("base.lines")
local path = require("path")
local run = require("runtime.run")
local store = require("runtime.store")
local version = require("base.version")

local transcript = {}

local READABLE = { claude = true, codex = true }
local WORTH_SAVING = 64 * 1024 -- less is quicker to read again than a bookmark is to write
local CHECKPOINT = 32 * 1024 * 1024 -- so that a file too long for one deadline is read over several
local MAX_PREAMBLE = 50 -- lines before the first that shows whose the file is

---@class transcript.Usage
---@field input_tokens integer not counting cache reads and writes
---@field cache_read_input_tokens integer
---@field cache_creation_input_tokens integer
---@field output_tokens integer
---@field total_tokens integer the sum of those four
---@field context_tokens integer the same sum for the last request alone

---@class transcript.Call
---@field tool_name string
---@field tool_input table
---@field tool_use_id string?
---@field failed boolean whether it is known to have been refused, or to have ended in an error

---@param format agents.Transcript
---@param line string
---@return table?
local function entry_of(format, line)
  local value = json.decode(line:byte() == 0xEF and line:sub(4) or line) -- a byte order mark
  return format.is_entry(value) and value or nil
end

---Whether the file is in this format, or has no whole line yet.
---@param format agents.Transcript
---@param file string
---@return boolean
local function is_in(format, file)
  local count = 0
  for line in lines.from(file, 0) do
    local entry = entry_of(format, line)
    if entry and format.is_own(entry) then return true end
    local is_torn = line:byte(-1) ~= 10 and line:find("^{") and not json.decode(line)
    count = count + (is_torn and 0 or 1)
    if count == MAX_PREAMBLE then break end
  end
  return count == 0
end

---@param given string? default: the event's
---@return agents.Transcript? format
---@return string file or the message
local function locate(given)
  local named = check.expect(given, "string?", "transcript: the file") or run.event.transcript_path
  if not READABLE[run.agent.name] then
    return nil, ("luahook cannot read the transcripts of %s"):format(run.agent.title)
  end
  if type(named) ~= "string" then return nil, "the event has no transcript path" end
  local file = path.resolve(named) or named
  grants.check_path("read", file)
  local status, problem = filesystem.stat(file)
  if not status or status.type ~= "file" then
    return nil, problem or file .. ": not a regular file"
  end
  problem = select(2, filesystem.slice(file, 0, 1))
  if problem then return nil, problem end
  return adapters.part(run.agent, "transcript"), file
end

---@param file string
---@return nil
---@return string message
local function unknown(file)
  return nil, ("%s is not a transcript of %s that luahook can read"):format(file, run.agent.title)
end

---What changes if a file is replaced or rewritten before this offset, and not if it grows.
---@param file string
---@param offset integer
---@return string
local function stamp(file, offset)
  local size = math.min(offset, 256)
  local head, tail = filesystem.slice(file, 0, size), filesystem.slice(file, offset - size, size)
  return digest(("%s %s %s%s"):format(version, (filesystem.stat(file) or {}).inode, head, tail))
end

---@param line string
---@param marks string[]
---@return boolean
local function holds_any(line, marks)
  for i = 1, #marks do
    if line:find(marks[i], 1, true) then return true end
  end
  return false
end

---Brings the notes on a file up to date, from the new entries that hold one of the marks.
---@param format agents.Transcript
---@param file string
---@param marks "COUNTS"|"CALLS"
---@param take fun(notes: table, entry: table, offset: integer): boolean false, or it raises, if the entry makes no sense
---@return table? notes
---@return string? message
local function read_on(format, file, marks, take)
  local key = ("%s %s %s"):format(run.agent.name, marks, file)
  local _, bookmark = pcall(store.transcript.get, key) -- it only saves time, so it may fail
  if type(bookmark) ~= "table" or bookmark.stamp ~= stamp(file, bookmark.offset) then
    if not is_in(format, file) then return unknown(file) end
    bookmark = { offset = 0, notes = {} }
  end
  local saved = bookmark.offset
  local function save()
    saved, bookmark.stamp = bookmark.offset, stamp(file, bookmark.offset)
    pcall(store.transcript.set, key, bookmark)
  end

  for line, after in lines.from(file, bookmark.offset) do
    local whole, marked = line:byte(-1) == 10, holds_any(line, format[marks])
    local entry = marked and entry_of(format, line)
    if not whole and not entry then break end -- it is still being written
    local taken = entry and select(2, pcall(take, bookmark.notes, entry, bookmark.offset)) == true
    if marked and not taken then
      return nil, ("%s: the entry at byte %d cannot be read"):format(file, bookmark.offset)
    end
    bookmark.offset = after
    if after - saved > CHECKPOINT then save() end
  end
  if bookmark.offset - saved > math.min(saved, WORTH_SAVING) then save() end
  return bookmark.notes
end

---@param tokens agents.Tokens
---@return integer
local function sum(tokens) return tokens[1] + tokens[2] + tokens[3] + tokens[4] end

---@param into agents.Tokens
---@param more agents.Tokens?
local function add(into, more)
  for i, count in ipairs(more or {}) do
    into[i] = into[i] + count
  end
end

---@param format agents.Transcript
---@param file string
---@return { tokens: agents.Tokens?, context: integer? }? notes
---@return string? message
local function tokens_in(format, file)
  return read_on(format, file, "COUNTS", function(notes, entry)
    notes.tokens, notes.memory = notes.tokens or { 0, 0, 0, 0 }, notes.memory or {}
    local added, request = format.count(entry, notes.memory)
    add(notes.tokens, added or nil)
    if request and sum(request) > 0 and not format.is_aside(entry, file) then
      notes.context = sum(request)
    end
    return added ~= false
  end)
end

---The tokens that the session has used.
---@param file string? default: the event's `transcript_path`
---@return transcript.Usage? usage
---@return string? message
function transcript.usage(file)
  local format, found = locate(file)
  if not format then return nil, found end
  local tokens, context = { 0, 0, 0, 0 }, nil
  for _, each in ipairs({ found, table.unpack(format.subagents(found)) }) do
    local notes, problem = tokens_in(format, each)
    if not notes then return nil, problem end
    add(tokens, notes.tokens)
    context = context or notes.context or 0
  end
  return {
    input_tokens = tokens[1],
    cache_read_input_tokens = tokens[2],
    cache_creation_input_tokens = tokens[3],
    output_tokens = tokens[4],
    total_tokens = sum(tokens),
    context_tokens = context,
  }
end

---The tool calls so far, oldest first, in the same form as in a hook's event.
---@param file string? default: the event's `transcript_path`
---@return transcript.Call[]? calls
---@return string? message
function transcript.calls(file)
  local format, found = locate(file)
  if not format then return nil, found end
  local offsets, problem = read_on(format, found, "CALLS", function(notes, entry, offset)
    for _, happening in ipairs(format.happenings(entry, {})) do
      local is_call = happening.event and happening.event.tool_name
      if (is_call or happening.failed) and notes[#notes] ~= offset then
        notes[#notes + 1] = offset
      end
    end
    return true
  end)
  if not offsets then return nil, problem end

  local calls, by_id = json.array({}), {}
  for _, offset in ipairs(offsets) do
    local entry = entry_of(format, lines.from(found, offset)() or "")
    if not entry then return nil, found .. " changed while it was read" end
    for _, happening in ipairs(format.happenings(entry, {})) do
      local event, ended = happening.event, by_id[happening.result_of]
      if event and event.tool_name and not by_id[event.tool_use_id] then
        local id = event.tool_use_id
        calls[#calls + 1] = {
          tool_name = event.tool_name,
          tool_input = event.tool_input,
          tool_use_id = id,
          failed = false,
        }
        by_id[id or #calls] = calls[#calls]
      elseif ended and happening.failed then
        ended.failed = true
      end
    end
  end
  return calls
end

---The last thing that the model said to the user.
---@param file string? default: the event's `transcript_path`
---@return string? text
---@return string? message
function transcript.last_message(file)
  local format, found = locate(file)
  if not format then return nil, found end
  if not is_in(format, found) then return unknown(found) end
  for line in lines.before(found, assert(filesystem.stat(found)).size) do
    local entry = line:find('"assistant"', 1, true) and entry_of(format, line)
    local text = entry and not format.is_aside(entry, found) and format.said(entry)
    if text then return text end
  end
  return nil, "the model has said nothing yet"
end

return transcript ---@lazy
