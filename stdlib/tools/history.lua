-- The past events in an audit log or in a Claude Code transcript, for replay.

local audit = require("tools.audit")
local codec = require("runtime.codec")

---@class tools.Past
---@field event table
---@field verdict string what it got
---@field time string?
---@field altered boolean?
---@field rough boolean? the verdict is only "none" or "deny", as far as a transcript shows

---The log leaves tools' output out, so these cannot be run again.
local LACKING = { PostToolUse = true, PostToolBatch = true }
local MAX_WAITING = 256 -- calls whose result has not come

---@param record tools.Record
---@return tools.Past?
local function from_record(record)
  if type(record.event) ~= "string" or LACKING[record.event] then return nil end
  local event = record.fields
  event.hook_event_name, event.tool_name, event.tool_input = record.event, record.tool, record.input
  return { event = event, verdict = record.verdict, time = record.time, altered = record.altered }
end

---@param entry table
---@param event table
---@return tools.Past
local function from_entry(entry, event)
  event.session_id, event.cwd, event.transcript_path = entry.sessionId, entry.cwd, "/dev/null"
  event.agent_id = entry.isSidechain == true and entry.agentId or nil
  return { event = event, verdict = "none", time = entry.timestamp, rough = true }
end

---Calls `each` for every event in a file, in order.
---@param path string
---@param each fun(past: tools.Past)
---@return integer skipped lines that are torn or foreign
---@return integer lacking records that cannot be replayed
return function(path, each)
  local skipped, lacking, waiting = 0, 0, {}

  ---A call is passed on with its result, which tells whether a hook refused it.
  local function settle(id, refused)
    for i, past in ipairs(waiting) do
      if past.event.tool_use_id == id then
        past.verdict = refused and "deny" or "none"
        return each(table.remove(waiting, i))
      end
    end
  end

  local function read_block(entry, block)
    if block.type == "tool_use" then
      local call = {
        hook_event_name = "PreToolUse",
        tool_name = block.name,
        tool_input = block.input,
        tool_use_id = block.id,
      }
      waiting[#waiting + 1] = from_entry(entry, call)
      if #waiting > MAX_WAITING then each(table.remove(waiting, 1)) end
    elseif block.type == "tool_result" then
      settle(
        block.tool_use_id,
        block.is_error == true and tostring(block.content):find("^PreToolUse:%S+ hook")
      )
    elseif
      block.type == "text"
      and entry.type == "user"
      and not entry.isMeta
      and not entry.isSidechain
    then
      each(from_entry(entry, { hook_event_name = "UserPromptSubmit", prompt = block.text }))
    end
  end

  for entry in audit.values(path) do
    if audit.is_record(entry) then
      local past = from_record(entry)
      if past then
        each(past)
      else
        lacking = lacking + 1
      end
    elseif codec.type(entry) == "object" and type(entry.type) == "string" then
      local content = type(entry.message) == "table" and entry.message.content or {}
      if type(content) == "string" then content = { { type = "text", text = content } } end
      for _, block in ipairs(type(content) == "table" and content or {}) do
        if type(block) == "table" then read_block(entry, block) end
      end
    else
      skipped = skipped + 1
    end
  end
  for _, past in ipairs(waiting) do
    each(past)
  end
  return skipped, lacking
end
