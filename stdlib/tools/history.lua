-- The past events in an audit log or in a transcript, for replay.

local adapters = require("agents.adapters")
local audit = require("tools.fork.audit")

---@class tools.Past
---@field event table
---@field verdict string what it got
---@field agent string? its name
---@field project string?
---@field time string?
---@field altered boolean?
---@field via string? the ready-made script that decided
---@field rough boolean? the verdict is only "none" or "deny", as far as a transcript shows

---The log leaves tools' output out, so these cannot be run again.
local LACKING = { PostToolUse = true, PostToolBatch = true }
local AGENTS = adapters.KNOWN
local MAX_WAITING = 256 -- calls whose result has not come

---Those whose transcripts can be read. Claude Code's entries are the least marked, so it is last.
local WRITERS = { adapters.named("codex"), adapters.default }

---@param entry any
---@return agents.Adapter? # whose transcript it is from
local function writer_of(entry)
  for _, agent in ipairs(WRITERS) do
    if adapters.part(agent, "transcript").is_entry(entry) then return agent end
  end
end

---@param record runtime.Record
---@return tools.Past?
local function from_record(record)
  if type(record.event) ~= "string" or LACKING[record.event] then return nil end
  local event = record.fields
  event.hook_event_name, event.tool_name, event.tool_input = record.event, record.tool, record.input
  local agent = AGENTS[record.agent] and record.agent or nil
  return {
    event = event,
    agent = agent,
    verdict = record.verdict,
    project = record.project,
    time = record.time,
    altered = record.altered,
    via = record.via,
  }
end

---Calls `each` for every event in a file, in order.
---@param path string
---@param each fun(past: tools.Past)
---@return integer skipped lines that are incomplete or not recognised
---@return integer lacking records that cannot be replayed
return function(path, each)
  local skipped, lacking, waiting, memory = 0, 0, {}, {}

  ---A call is passed on with its result, which tells whether a hook refused it.
  local function settle(id, refused)
    for i, past in ipairs(waiting) do
      if past.event.tool_use_id == id then
        past.verdict = refused and "deny" or "none"
        return each(table.remove(waiting, i))
      end
    end
  end

  local function take(happening, time, agent)
    if not happening.event then return settle(happening.result_of, happening.refused) end
    local past =
      { event = happening.event, agent = agent, verdict = "none", time = time, rough = true }
    if past.event.hook_event_name ~= "PreToolUse" then return each(past) end
    waiting[#waiting + 1] = past
    if #waiting > MAX_WAITING then each(table.remove(waiting, 1)) end
  end

  audit.read(path, function(entry)
    local writer = writer_of(entry)
    if audit.is_record(entry) then
      local past = from_record(entry)
      if past then
        each(past)
      else
        lacking = lacking + 1
      end
    elseif writer then
      for _, happening in ipairs(adapters.part(writer, "transcript").happenings(entry, memory)) do
        take(happening, entry.timestamp, writer.name)
      end
    else
      skipped = skipped + 1
    end
  end)
  for _, past in ipairs(waiting) do
    each(past)
  end
  return skipped, lacking
end
