-- The entries of a Codex rollout, as the prompts, tool calls and tokens that they record.

local adapter = require("agents.codex.adapter")
local json = require("base.json")
local pathname = require("base.pathname")
local percent = require("base.percent")
local quote = require("shell.parse.quote")
local tables = require("base.tables")

local M = {
  COUNTS = { '"token_usage_record"', '"token_count"' },
  CALLS = { '_call"', '_call_output"', '"item_completed"' },
}

local KINDS = tables.set({ "session_meta", "turn_context", "response_item", "event_msg" })

---@param value any a line, decoded
---@return boolean
function M.is_entry(value)
  local is_object = json.type(value) == "object"
  return is_object and type(value.type) == "string" and json.type(value.payload) == "object"
end

---@param entry table
---@return boolean
function M.is_own(entry) return KINDS[entry.type] == true end

---Whether a subagent has the entry from its parent.
---@param entry table
---@return boolean
function M.is_aside(entry)
  return type(entry.metadata) == "table" and entry.metadata.inherited_user_message == true
end

---@param content any a string, or a list of blocks
---@return string?
local function text_of(content)
  if type(content) ~= "table" then return type(content) == "string" and content or nil end
  local texts = {}
  for _, block in ipairs(content) do
    if type(block) == "table" and type(block.text) == "string" then
      texts[#texts + 1] = block.text
    end
  end
  return texts[1] and table.concat(texts, "\n")
end

---@param argv any
---@return string? # the text that a shell is given, or else the words as a command
local function command_of(argv)
  if json.type(argv) ~= "array" then return type(argv) == "string" and argv or nil end
  return #argv == 3 and tostring(argv[2]):find("^%-l?c$") and argv[3] or quote.words(argv)
end

---@param changes table<string, table> by path
---@return string
local function patch_of(changes)
  local lines = { "*** Begin Patch" }
  for _, name in ipairs(tables.keys(changes)) do
    local change = changes[name]
    lines[#lines + 1] = ("*** %s File: %s"):format(change.type:gsub("^%l", string.upper), name)
    if type(change.move_path) == "string" then
      lines[#lines + 1] = "*** Move to: " .. change.move_path
    end
    local added = change.type == "add"
    for line in
      (added and change.content or change.unified_diff or "")
        :gsub("[^\n]$", "%0\n")
        :gmatch("(.-)\n")
    do
      if added or line:find("^[ +@-]") then
        lines[#lines + 1] = added and "+" .. line or line:match("^@@") or line
      end
    end
  end
  return table.concat(lines, "\n") .. "\n*** End Patch\n"
end

---A call that the model made itself, as a hook is told of it.
---@param call table
---@return string? name
---@return any input
---@return string? folder
local function direct_call(call)
  if call.type == "custom_tool_call" then -- `exec` is a script, whose calls have entries of their own
    return call.name ~= "exec" and call.name or nil, { command = call.input }
  end
  local input = type(call.arguments) == "string" and json.decode(call.arguments)
  if json.type(input) ~= "object" or type(call.name) ~= "string" then return nil end
  if call.name == "exec_command" or call.name == "shell" or call.name == "shell_command" then
    local folder = type(input.workdir) == "string" and input.workdir or nil
    return "Bash", { command = command_of(input.cmd or input.command) }, folder
  end
  local space = type(call.namespace) == "string" and call.namespace or ""
  return space .. (space:find("^mcp__") and "__" or "") .. call.name, input
end

---A call that a script made, from the record of its end.
---@param item table
---@return string? name
---@return any input
---@return string? folder
local function scripted_call(item)
  if not tostring(item.id):find("^exec%-") then return nil end
  if item.type == "FileChange" then return "apply_patch", { command = patch_of(item.changes) } end
  if item.type == "McpToolCall" then
    return ("mcp__%s__%s"):format(item.server, item.tool), item.arguments
  end
  if item.type ~= "CommandExecution" then return nil end
  local folder = percent.decode((tostring(item.cwd):gsub("^file://", "")))
  return "Bash", { command = command_of(item.command) }, folder
end

---@param memory table
---@param payload table
---@param folder string?
---@return agents.Happening
local function happened(memory, payload, folder)
  payload.session_id, payload.transcript_path = memory.session, "/dev/null"
  payload.cwd = pathname.join(memory.cwd or "/", folder or ".")
  return { event = adapter.read(payload) }
end

---@param memory table
---@param id any
---@param name string?
---@param input any
---@param folder string?
---@return agents.Happening?
local function called(memory, id, name, input, folder)
  local payload =
    { hook_event_name = "PreToolUse", tool_name = name, tool_input = input, tool_use_id = id }
  return name and happened(memory, payload, folder)
end

---@param memory table
---@param text string?
---@return agents.Happening?
local function prompted(memory, text)
  return text and happened(memory, { hook_event_name = "UserPromptSubmit", prompt = text })
end

---@param entry table
---@param memory table kept from one entry of a file to the next
---@return agents.Happening[]
function M.happenings(entry, memory)
  local payload = entry.payload
  local kind, item = payload.type, payload.item
  if M.is_aside(entry) then return {} end
  if entry.type == "session_meta" or entry.type == "turn_context" then
    memory.session = memory.session or payload.session_id or payload.id
    memory.cwd = type(payload.cwd) == "string" and payload.cwd or memory.cwd
  elseif kind == "function_call" or kind == "custom_tool_call" then
    return { called(memory, payload.call_id, direct_call(payload)) }
  elseif kind == "function_call_output" or kind == "custom_tool_call_output" then
    local head = (text_of(payload.output) or ""):sub(1, 200)
    local refused = head:find("^[%a ]*blocked by PreToolUse hook") ~= nil
    local failed = refused
      or head:find("^apply_patch verification failed")
      or head:find("^unsupported call")
    local code = head:match("^Exit code: (%d+)") or head:match("\nProcess exited with code (%d+)")
    return {
      {
        result_of = payload.call_id,
        refused = refused,
        failed = failed and true or (code or "0") ~= "0",
      },
    }
  elseif kind == "user_message" then
    return { prompted(memory, text_of(payload.message)) }
  elseif kind == "item_completed" and type(item) == "table" then
    if item.type == "UserMessage" then return { prompted(memory, text_of(item.content)) } end
    local list = { called(memory, item.id, scripted_call(item)) }
    list[#list + 1] =
      { result_of = item.id, failed = item.status == "failed" or item.status == "declined" }
    return list
  end
  return {}
end

---@param entry table
---@return string? # what the model says to the user in it
function M.said(entry)
  local payload = entry.payload
  return payload.type == "message" and payload.role == "assistant" and text_of(payload.content)
    or nil
end

---Its count of the input includes both parts of the cache.
---@param usage any
---@return agents.Tokens?
local function tokens_of(usage)
  if type(usage) ~= "table" then return nil end
  local read, written = usage.cached_input_tokens or 0, usage.cache_write_input_tokens or 0
  local tokens = { usage.input_tokens, read, written, usage.output_tokens }
  for i = 1, 4 do
    if math.type(tokens[i]) ~= "integer" then return nil end
  end
  tokens[1] = tokens[1] - read - written
  return tokens
end

---Codex keeps a running total, which may start again on a resume. It has it in two kinds of
---entry, of which the newer is written sooner.
---@param entry table
---@param memory table kept from one entry of a file to the next
---@return agents.Tokens|false|nil added false if the entry should tell, and does not
---@return agents.Tokens? request all of the request that the entry is from
function M.count(entry, memory)
  local payload = entry.payload
  local total, request
  if entry.type == "token_usage_record" then
    memory.has_records, total, request = true, tokens_of(payload.thread_token_usage), payload.usage
  elseif
    payload.type == "token_count"
    and type(payload.info) == "table"
    and not memory.has_records
  then
    total, request = tokens_of(payload.info.total_token_usage), payload.info.last_token_usage
  else
    return nil
  end
  if not total then return false end
  local added, before, last = {}, memory.total or { 0, 0, 0, 0 }, tokens_of(request)
  memory.total = total
  for i, count in ipairs(total) do
    added[i] = count - before[i]
  end
  local is_first = last and table.concat(last, " ") == table.concat(total, " ")
  local restarted = math.min(table.unpack(added)) < 0
    or is_first and math.max(table.unpack(added)) > 0
  return restarted and total or added, last
end

---A subagent's hooks are given its own file.
---@return string[]
function M.subagents() return {} end

return M ---@lazy
