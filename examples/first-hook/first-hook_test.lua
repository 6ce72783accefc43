local t = require("testing")

local hook = t.hook("first-hook.lua")

t.case("only https is fetched", function()
  t.denies(hook(t.tool("WebFetch", { url = "http://example.com" })), "https")
  t.silent(hook(t.tool("WebFetch", { url = "https://example.com" })))
end)
