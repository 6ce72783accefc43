-- Remembers the alerts of a session, so that one wait gets one.

local hash = require("hash")
local json = require("json")
local path = require("path")
local state = require("state")

local alerts = {}

---@class notify.Alert
---@field event string a digest of what it was about
---@field hooks table<string, true> those that have seen that event
---@field waiting string? the turn whose end it reported

---Whether this event is news on a channel. It is not if it only reminds the user of a wait, or if
---another hook, as in the user's own settings, has just reported it.
---@param channel string
---@return boolean
function alerts.is_first(channel)
  if type(event.session_id) ~= "string" then return true end
  local name, turn, is_first = event.hook_event_name, tostring(event.prompt_id), true
  local about =
    { name, turn, event.message or "", event.last_assistant_message or "", event.tool_input or "" }
  local digest, hook = hash.sha256(json.encode(about):sub(1, 4096)), path.policies()[1] or "-e"
  local is_reminder = event.notification_type == "idle_prompt"
  state.session.update("notify." .. channel, function(last)
    ---@cast last notify.Alert?
    if
      last
      and (last.event == digest and not last.hooks[hook] or is_reminder and last.waiting == turn)
    then
      is_first, last.hooks[hook] = false, last.event == digest or last.hooks[hook]
      return last
    end
    local has_ended = is_reminder or name == "Stop" or name == "StopFailure"
    return { event = digest, hooks = { [hook] = true }, waiting = has_ended and turn or nil }
  end)
  return is_first
end

return alerts
