-- Posts to a chat webhook when the agent needs input. The address is in $HOOK_WEBHOOK_URL.

local json = require("json")
local path = require("path")
local proc = require("proc")

on("Notification", function()
  local url = os.getenv("HOOK_WEBHOOK_URL")
  if not url then return end
  local body = json.encode({ text = path.basename(path.project()) .. ": " .. event.message })
  local curl = { "curl", "--silent", "--show-error", "--fail", "--json", "@-", "--url", url }
  local result = assert(proc.run(curl, { stdin = body }))
  if result.code ~= 0 then error("the webhook failed: " .. result.stderr) end
end)
