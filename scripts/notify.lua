-- Tells the user when the agent waits for them, finishes or fails: once for each wait, through the
-- terminal where the agent can, and otherwise on the desktop. It can also post to a webhook.
--
--   use("notify", { protocol = "osc9", bell = true, webhook = "SLACK_URL" })

local agent = require("agent")
local alerts = require("notify.alerts")
local catalog = require("catalog")
local desktop = require("desktop")
local final = require("final")
local path = require("path")
local proc = require("proc")
local state = require("state")
local tasks = require("tasks")
local verdict = require("verdict")

local options = catalog.declare({
  about = "Notifies you when the agent needs input, finishes or fails.",
  options = {
    protocol = "string or number",
    bell = "boolean",
    desktop = "boolean",
    webhook = "string",
    service = "string",
  },
  on_failure = "warn",
}, ...)
local webhook = options.webhook and require("notify.webhook").new(options.webhook, options.service)

proc.needs(function() return {}, webhook and webhook:notes() or {} end)

---@param title string
---@param body string
local function show_on_desktop(title, body)
  local shown, problem = desktop.notify({ title = title, body = body })
  if shown or webhook or state.project.get("notify.problem") == problem then return end
  state.project.set("notify.problem", problem)
  tell_user("notify could not reach the desktop: " .. problem)
end

---@param describe fun(event: luahook.Event): string
local function notify(describe)
  local title, by_terminal =
    agent.title .. ": " .. path.basename(path.project()), agent.can("terminal_notify")
  if by_terminal and alerts.is_first("terminal") then
    terminal_notify({
      title = title,
      body = describe(event),
      protocol = options.protocol,
      bell = options.bell,
    })
  end
  local by_desktop = options.desktop or options.desktop == nil and not by_terminal
  if not (by_desktop or webhook) then return end
  final.later(function(masked)
    if verdict.decision and verdict.decision ~= "ask" and verdict.decision ~= "halt" then return end -- it goes on
    if by_desktop and alerts.is_first("desktop") then show_on_desktop(title, describe(masked)) end
    if webhook and alerts.is_first(options.webhook) then webhook:post(title, describe(masked)) end
  end)
end

on("Notification", function()
  if event.notification_type == "auth_success" then return end
  notify(function(given) return given.message or "Needs your input" end)
end)

-- The other agents send a Notification for their dialog.
on("PermissionRequest", function()
  if agent.name ~= "codex" then return end
  notify(function(given) return "Needs your permission to use " .. given.tool_name end)
end)

on("Stop", function()
  if event.agent_id or tasks.running() then return end
  notify(function() return "Finished" end)
end)

on("StopFailure", function()
  notify(function(given) return "Failed: " .. tostring(given.error or "unknown error") end)
end)
