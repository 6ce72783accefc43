local hash = require("hash")
local t = require("testing")

t.case("the signature is that of the body", function()
  local event = t.event("Stop", { last_assistant_message = "Done." })
  local request = t.hook("signed-webhook.lua")(event, { env = { WEBHOOK_KEY = "k" } }).requests[1]
  t.equal(request.json.message, "Done.")
  t.equal(request.headers["x-signature-256"], "sha256=" .. hash.hmac_sha256("k", request.body))
end)
