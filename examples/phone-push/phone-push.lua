-- Pushes to a phone through ntfy when the agent waits. The topic is in $NTFY_TOPIC.

local http = require("http")
local path = require("path")

on("Notification", "permission_prompt|idle_prompt", function()
  local topic = os.getenv("NTFY_TOPIC")
  if not topic then return end
  local push = { topic = topic, title = path.basename(path.project()), message = event.message }
  assert(http.request({ url = "https://ntfy.sh/", json = push }))
end)
