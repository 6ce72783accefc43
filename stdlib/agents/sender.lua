-- Tells from a payload which agent sent it. Several agents run entries that were written for
-- another.

local json = require("base.json")

-- stylua: ignore
local DEVIN_TOOLS = {
  exec = true, write_to_process = true, read = true, write = true, edit = true,
  notebook_read = true, notebook_edit = true, grep = true, glob = true, webfetch = true,
}

---Devin sends `prompt_id`, as Claude Code does. An agent that is started in Devin's shell inherits
---its variable, but names a transcript or the time.
---@param payload table
---@return boolean
local function is_devins(payload)
  if payload.turn_id or payload.timestamp then return false end
  if DEVIN_TOOLS[payload.tool_name] then return true end
  if payload.transcript_path then return false end
  return os.getenv("DEVIN_PROJECT_DIR") ~= nil
    or payload.prompt_id ~= nil and payload.tool_name == "apply_patch" -- Codex has one too
end

---Without a transcript, only what Copilot CLI always or never sends tells the two apart.
---@param payload table one with a timestamp
---@param name string its event
---@param file string its transcript
---@return boolean
local function is_vscodes(payload, name, file)
  if file:find("[/\\]GitHub%.copilot%-chat[/\\]") then return true end
  if tostring(payload.tool_use_id):find("__vscode%-%d+$") then return true end
  if file ~= "" or payload.stop_reason or payload.agent_name then return false end
  return not payload.cwd or name == "Stop" or name:find("^Subagent") ~= nil
end

---@param payload table
---@return string? # the agent that it is unmistakably from, if there is one
return function(payload)
  if payload.hookEventName and (payload.workspaceRoot or os.getenv("GROK_HOOK_EVENT")) then
    return "grok"
  end
  if payload.cursor_version or payload.conversation_id and payload.generation_id then
    return "cursor"
  end
  if is_devins(payload) then return "devin" end
  if payload.prompt_id then return "claude" end
  if payload.sessionId and payload.timestamp then return "copilot" end
  local name, transcript = tostring(payload.hook_event_name), payload.transcript_path
  local file = type(transcript) == "string" and transcript or ""
  if name:find("^Before%u") or name:find("^After%u") or name == "PreCompress" then
    return "gemini"
  end
  if payload.timestamp then
    if is_vscodes(payload, name, file) then return "vscode" end
    if not transcript or payload.stop_reason or file:find("/events%.jsonl$") then
      return "copilot"
    end
    if name:find("^Session") or name == "Notification" then return "gemini" end
  end
  if payload.turn_id then return name ~= "MessageDisplay" and "codex" or nil end
  if file:find("/rollout%-[^/]*$") or transcript == json.null and name:find("^Session") then
    return "codex"
  end
end
