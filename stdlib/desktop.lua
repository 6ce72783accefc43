-- Notifications on the desktop, through osascript on a Mac and notify-send elsewhere. They need no grant.

local check = require("base.check")
local notifier = require("base.notifier")
local run = require("runtime.run")
local unicode = require("base.unicode")

local desktop = {}

local MAX_BYTES = 1000

---@param text string
---@return string
local function plain(text)
  return unicode.head(
    unicode.visible((unicode.utf8(text:sub(1, MAX_BYTES + 4)):gsub("[\0\r]", ""))),
    MAX_BYTES
  )
end

---@param what { title: string?, body: string? } the title defaults to the agent's name
---@return true? ok nil if there is no desktop
---@return string? message
function desktop.notify(what)
  check.expect(what, "table", "desktop.notify: the notification")
  check.options(what, { title = "string", body = "string" }, "desktop.notify")
  local title = what.title and what.title:find("%S") and what.title or run.agent.title
  return notifier.show(
    { title = plain(title), body = plain(what.body or "") },
    run.time_for_child()
  )
end

return desktop ---@lazy
