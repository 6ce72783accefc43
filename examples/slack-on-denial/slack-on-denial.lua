-- Posts to Slack when a call is denied. The webhook's address is in $SLACK_URL.

local http = require("http")
local verdict = require("verdict")

on("PreToolUse", function()
  local url = os.getenv("SLACK_URL")
  if not url or verdict.decision ~= "deny" then return end
  local text = verdict.reason:gsub("[&<>]", { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" })
  local response = assert(http.request({ url = url, json = { text = text } }))
  assert(response.status == 200, "Slack answered " .. response.body)
end)
