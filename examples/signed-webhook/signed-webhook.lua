-- Sends each finished turn to a server, signed with the key in $WEBHOOK_KEY.

local hash = require("hash")
local http = require("http")
local json = require("json")

on("Stop", function()
  local key = os.getenv("WEBHOOK_KEY")
  if not key then return end
  local body = json.encode({ session = event.session_id, message = event.last_assistant_message })
  local headers = { ["Content-Type"] = "application/json" }
  headers["X-Signature-256"] = "sha256=" .. hash.hmac_sha256(key, body)
  assert(http.request({ url = "https://hooks.example.com/turns", headers = headers, body = body }))
end)
