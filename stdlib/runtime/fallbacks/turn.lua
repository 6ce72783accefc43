-- The turn, from one user prompt to the next, for agents that cannot halt, or that lose
-- count of their stops.

local approval = require("runtime.fallbacks.approval")
local host = require("host.answer")
local memories = require("runtime.fallbacks.memory")
local run = require("runtime.run")
local unicode = require("base.unicode")
local verdicts = require("runtime.verdict")

local M = {}

local ECHO = 200 -- bytes of a stop block's reason by which it is known again
local FAILURE = "^luahook: .*" .. host.ADVICE:gsub("%p", "%%%0") .. "%s*$"

---A subagent's task and the agent's own notices come as prompts too. So does a stop block's
---reason: once for each hook entry.
---@param memory runtime.Memory
---@param prompt string
---@return boolean
local function is_from_user(memory, prompt)
  if run.event.agent_id ~= nil or run.event.source == "system" then return false end
  if prompt:find(FAILURE) then return false end -- a run that is cut short records no reason
  local line, echoed = memories.line(), false
  for reason, met in pairs(memory.echoes or {}) do
    if not met[line] and prompt:find(reason, 1, true) then
      met[line], echoed = true, true
    end
  end
  return not echoed
end

---The user's prompt begins a turn.
---@param verdict runtime.Verdict
function M.on_prompt(verdict)
  local prompt = run.event.prompt
  if type(prompt) ~= "string" or not next(memories.recall()) then return end
  local code, valid
  local problem = memories.update(function(memory)
    if not is_from_user(memory, prompt) then return end
    memory.halt, memory.stopped, memory.echoes = nil, nil, nil
    code, valid = approval.hear(memory, prompt)
  end)
  if problem then
    verdicts.warn(verdict, "luahook: " .. problem)
  elseif valid then
    verdict.context =
      "The user has approved the call that was refused. Make exactly that call again."
  elseif code then
    verdicts.warn(
      verdict,
      ("luahook: the code %s has already been used, or has expired."):format(code)
    )
  end
end

---@param memory runtime.Memory
---@return boolean # whether the reason of any hook entry's block has come back as a prompt in this turn
local function was_resumed(memory)
  for _, met in pairs(memory.echoes or {}) do
    if next(met) then return true end
  end
  return false
end

---Sets stop_hook_active where the agent forgets to. The mark is made first, since a run that is
---cut short sends the agent back too. With no memory to count on, none may.
function M.on_stop()
  local marked
  local problem = memories.update(function(memory)
    memory.stopped = memory.stopped or {}
    marked = memory.stopped[memories.line()] or was_resumed(memory)
    memory.stopped[memories.line()] = true
  end)
  if marked or problem then run.event.stop_hook_active = true end
end

---@param verdict runtime.Verdict what a stop has come to
function M.after_stop(verdict)
  if verdict.decision == "deny" then
    local reason = unicode.head(unicode.visible(verdict.reason), ECHO):match("^%s*(.*%S)")
    memories.update(function(memory)
      memory.echoes = memory.echoes or {}
      memory.echoes[reason or "\n"] = {}
    end)
  elseif run.kind.forgetful and not verdict.failure then
    memories.update(function(memory) (memory.stopped or {})[memories.line()] = nil end)
  end
end

---@param reason string
---@return string? problem
function M.halt(reason)
  local kept = unicode.head(unicode.utf8(reason), 2000)
  return memories.update(function(memory) memory.halt = memory.halt or kept end)
end

---@return string? # why the turn is halted, if it is
function M.halted() return memories.recall().halt end

return M ---@lazy
