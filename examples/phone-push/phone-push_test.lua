local t = require("testing")

local hook, env = t.hook("phone-push.lua"), { NTFY_TOPIC = "shop" }
local event = t.event("Notification", { notification_type = "idle_prompt", message = "Waiting" })

t.case("a wait is pushed", function()
  local push = hook(event, { env = env }).requests[1].json
  t.equal({ push.topic, push.message }, { "shop", "Waiting" })
end)

t.case(
  "a push that fails is reported",
  function()
    t.fails(hook(event, { env = env, http = { error = "timed out" } }), "ntfy.sh failed: timed out")
  end
)
