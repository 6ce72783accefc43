-- The approval code, which stands in for a dialog. A call that is asked about is refused with a
-- code. If the user's next prompt is `approve CODE`, the same call passes the ask once.

local json = require("base.json")
local memories = require("runtime.fallbacks.memory")
local run = require("runtime.run")
local sha256 = require("base.sha256")
local system = require("host.os")
local tables = require("base.tables")

local M = {}

local LIFETIME = 30 * 60 -- seconds
local LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ" -- none that looks like another

---@class runtime.Approval
---@field call string a digest, since the call may be long, or hold a credential
---@field expires integer
---@field file string? the one that it names
---@field given boolean? the user has given the code
---@field spent table<string, string>? by hook entry, since each asks for itself: the id of the call that passed

---@return string
local function new_code()
  return (
    ("......"):gsub(".", function()
      local at = system.random() % #LETTERS + 1
      return LETTERS:sub(at, at)
    end)
  )
end

---What makes two calls the same: all that the model sent, but for its words about a command, and
---what the scripts have made of it.
---@return string # their digest
local function this_call()
  local event = run.event
  local sent, made = json.copy(run.input), json.copy(event.tool_input)
  if event.tool_name == "Bash" then
    sent.description, made.description = nil, nil
  end
  local rewritten = event.tool_input ~= run.input and made or nil
  return sha256(
    json.encode({ tool = event.tool_name, cwd = event.cwd, sent = sent, made = rewritten })
  )
end

---Codex shows a patch that comes through the shell twice: as a command, then as that one's child.
---Cursor shows a read twice: as a call, then with the file's content.
---@param approval runtime.Approval
---@return boolean
local function passed_as_parent(approval)
  if run.kind.second and next(approval.spent or {}) then
    return approval.file == run.event.tool_input.file_path
  end
  local parent = run.event.parent_tool_use_id
  for _, id in pairs(parent and approval.spent or {}) do
    if id == parent then return true end
  end
  return false
end

---@param approvals table<string, runtime.Approval>
---@return string? code nil if an approval was there, and is now spent
local function spend_or_issue(approvals)
  local call, waiting = this_call(), nil
  for _, code in ipairs(tables.keys(approvals)) do
    local approval = approvals[code]
    local inner = passed_as_parent(approval)
    local line = memories.line() .. (inner and " inner" or "")
    if approval.expires < os.time() then
      approvals[code] = nil
    elseif inner or call == approval.call then
      approval.spent = approval.spent or {}
      if approval.given and not approval.spent[line] then
        approval.spent[line] = tostring(run.event.tool_use_id or "")
        return nil
      end
      waiting = waiting or not approval.given and code or nil
    end
  end
  if waiting then return waiting end
  local code = new_code()
  local file = run.event.tool_name == "Read" and run.event.tool_input.file_path or nil
  approvals[code] = { call = call, file = file, expires = os.time() + LIFETIME }
  return code
end

---Spends the approval of this call, if there is one.
---@return string? # else what to tell the model and the user
function M.claim()
  local code
  local problem = memories.update(function(memory)
    memory.approvals = memory.approvals or {}
    code = spend_or_issue(memory.approvals)
  end)
  if problem then return ("It cannot be approved here (%s)."):format(problem) end
  return code
    and ("This call needs the user's approval. Stop and tell them so. If their next message is \z
      exactly `approve %s`, you can make the same call once."):format(code)
end

---Users copy the backticks from our message, add quotes, or end the sentence.
---@param prompt string
---@return string? # the code, if the whole prompt is an approval
function M.code_in(prompt)
  if #prompt >= 100 then return nil end
  local plain = prompt:upper():gsub("[`'\"*]", ""):gsub("\xE2\x80[\x98\x99\x9C\x9D]", "")
  return plain:match("^%s*APPROVE%s+(%w+)%s*[.!]?%s*$")
end

---Takes the user's prompt. Every code that it does not give is void.
---@param memory runtime.Memory
---@param prompt string
---@return string? code the one that it gives, valid or not
---@return boolean? valid
function M.hear(memory, prompt)
  local code = M.code_in(prompt)
  local approval = code and (memory.approvals or {})[code]
  memory.approvals = nil
  if not code or not approval then return nil end
  if approval.expires < os.time() or next(approval.spent or {}) then return code, false end
  approval.given, memory.approvals = true, { [code] = approval }
  return code, true
end

return M ---@lazy
