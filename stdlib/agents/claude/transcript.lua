-- The entries of a Claude Code transcript, as the prompts, tool calls and tokens that they record.

local digest = require("base.digest")
local filesystem = require("base.filesystem")
local json = require("base.json")
local tables = require("base.tables")

---An agent's way of writing a transcript.
---@class agents.Transcript
---@field COUNTS string[] a line that `count` needs holds one of these
---@field CALLS string[] and one that has a call or its failure, one of these
local M = { COUNTS = { '"assistant"' }, CALLS = { '"tool_use"', '"is_error"' } }

---@class agents.Happening
---@field event table? a prompt or a tool call, as a hook would have seen it
---@field result_of string? the tool_use_id of the call that this ends
---@field refused boolean? whether a hook refused that call
---@field failed boolean? whether it was refused, or ended in an error

---@alias agents.Tokens integer[] fresh input, input from the cache, input written to it, and output

-- stylua: ignore
local FIELDS = { "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens" }
local PREAMBLE =
  tables.set({ "api-request-route", "queue-operation", "mode", "attachment", "system" })
local MAX_OPEN = 32 -- replies that may still grow

---The agent writes its own notices as the user's, in these.
-- stylua: ignore
local TAGS = tables.set({
  "command-name", "command-message", "local-command-stdout", "local-command-stderr", "local-command-caveat",
  "bash-input", "bash-stdout", "bash-stderr", "system-reminder", "task-notification",
})

---@param value any a line, decoded
---@return boolean
function M.is_entry(value) return json.type(value) == "object" and type(value.type) == "string" end

---Whether an entry can only be this agent's.
---@param entry table
---@return boolean
function M.is_own(entry)
  local is_turn = entry.type == "user" or entry.type == "assistant"
  if is_turn then return json.type(entry.message) == "object" end
  return entry.sessionId ~= nil and PREAMBLE[entry.type] == true
end

---@param entry table
---@param text any
---@return boolean
local function is_prompt(entry, text)
  if entry.type ~= "user" or type(text) ~= "string" then return false end
  local aside = entry.isMeta
    or entry.isSidechain
    or entry.isCompactSummary
    or entry.isVisibleInTranscriptOnly
  return not (
    aside
    or text:find("^%[Request interrupted by user")
    or TAGS[text:match("^<([%l-]+)>")]
  )
end

---@param entry table
---@param event table
---@return agents.Happening
local function happened(entry, event)
  event.session_id, event.cwd, event.transcript_path = entry.sessionId, entry.cwd, "/dev/null"
  event.agent_id = entry.isSidechain == true and entry.agentId or nil
  return { event = event }
end

---@param entry table
---@param block table
---@return agents.Happening?
local function read_block(entry, block)
  if block.type == "tool_use" then
    return happened(entry, {
      hook_event_name = "PreToolUse",
      tool_name = block.name,
      tool_input = block.input,
      tool_use_id = block.id,
    })
  elseif block.type == "tool_result" then
    local by_hook = tostring(block.content):find("^PreToolUse:%S+ hook") ~= nil
    local failed = block.is_error == true
    return { result_of = block.tool_use_id, failed = failed, refused = failed and by_hook }
  elseif block.type == "text" and is_prompt(entry, block.text) then
    return happened(entry, { hook_event_name = "UserPromptSubmit", prompt = block.text })
  end
end

---@param entry table
---@return table[]
local function blocks_of(entry)
  local is_turn = entry.type == "user" or entry.type == "assistant"
  local content = is_turn and type(entry.message) == "table" and entry.message.content
  if type(content) == "string" then return { { type = "text", text = content } } end
  local blocks = {}
  for _, block in ipairs(type(content) == "table" and content or {}) do
    if type(block) == "table" then blocks[#blocks + 1] = block end
  end
  return blocks
end

---@param entry table
---@param _ table what the format remembers from one entry of a file to the next
---@return agents.Happening[]
function M.happenings(entry, _)
  local list = {}
  for _, block in ipairs(blocks_of(entry)) do
    list[#list + 1] = read_block(entry, block)
  end
  return list
end

---Whether the entry is a subagent's, in the session's file.
---@param entry table
---@param file string
---@return boolean
function M.is_aside(entry, file)
  return entry.isSidechain == true and not file:find("/agent%-[^/]*$")
end

---@param entry table
---@return string? # what the model says to the user in it
function M.said(entry)
  if entry.type ~= "assistant" then return nil end
  local texts = {}
  for _, block in ipairs(blocks_of(entry)) do
    if block.type == "text" and type(block.text) == "string" then texts[#texts + 1] = block.text end
  end
  return texts[1] and entry.message.model ~= "<synthetic>" and table.concat(texts, "\n") or nil
end

---@param usage any
---@return agents.Tokens?
local function tokens_of(usage)
  if type(usage) ~= "table" or not (usage.input_tokens and usage.output_tokens) then return nil end
  local tokens = {}
  for i, field in ipairs(FIELDS) do
    tokens[i] = usage[field] ~= json.null and usage[field] or 0
    if math.type(tokens[i]) ~= "integer" then return nil end
  end
  return tokens
end

---Adds a digest to a set that is quick to store: a string for each two digits that they end in.
---@param seen table<string, string>
---@param id string
---@return boolean # whether it was not there
local function is_new(seen, id)
  local head, rest = id:sub(15), id:sub(5, 14)
  if (seen[head] or ""):find(rest, 1, true) then return false end
  seen[head] = (seen[head] or "") .. rest
  return true
end

---Each block of a reply is an entry with the reply's usage so far, and a resumed session may
---repeat old entries. So a reply counts once, at its largest.
---@param entry table
---@param memory table kept from one entry of a file to the next
---@return agents.Tokens|false|nil added false if the entry should tell, and does not
---@return agents.Tokens? request all of the request that the entry is from
function M.count(entry, memory)
  if entry.type ~= "assistant" then return nil end
  local tokens = type(entry.message) == "table" and tokens_of(entry.message.usage)
  if not tokens then return false end
  if type(entry.message.id) ~= "string" then return tokens, tokens end
  local id = digest(tostring(entry.requestRef or entry.requestId) .. entry.message.id)
  memory.open, memory.seen = memory.open or {}, memory.seen or {}
  for _, reply in ipairs(memory.open) do
    if reply.id == id then
      local added = {}
      for i, count in ipairs(tokens) do
        added[i] = math.max(count - reply.tokens[i], 0)
        reply.tokens[i] = reply.tokens[i] + added[i]
      end
      return added, reply.tokens
    end
  end
  if not is_new(memory.seen, id) then return nil end
  table.insert(memory.open, 1, { id = id, tokens = tokens })
  memory.open[MAX_OPEN + 1] = nil
  return tokens, tokens
end

---@param folder string
---@param files string[] gets the agents' transcripts in it
local function add_agents(folder, files)
  for _, name in ipairs(filesystem.list(folder) or {}) do
    if name:find("^agent%-.*%.jsonl$") then files[#files + 1] = folder .. "/" .. name end
  end
end

---The transcripts of a session's subagents, and of its workflows' agents.
---@param file string
---@return string[]
function M.subagents(file)
  local folder, files = file:gsub("%.jsonl$", "") .. "/subagents", {}
  add_agents(folder, files)
  for _, workflow in ipairs(filesystem.list(folder .. "/workflows") or {}) do
    add_agents(folder .. "/workflows/" .. workflow, files)
  end
  return files
end

return M ---@lazy
