-- Shows a notification through the system's own program. Its texts are arguments, and never code.

local child = require("base.child")
local pathname = require("base.pathname")
local process = require("host.process")

local M = {}

local MARKUP = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ["\\"] = "\\\\" } -- notify-send reads both

---@param title string
---@param body string
---@return string[]
local function command(title, body)
  if pathname.platform() ~= "macos" then
    return { "notify-send", "--", title, (body:gsub("[&<>\\]", MARKUP)) }
  end
  local show = "display notification (item 2 of argv) with title (item 1 of argv)"
  return { "osascript", "-e", "on run argv", "-e", show, "-e", "end run", "--", title, body }
end

---The fakes of `luahook test` replace this function.
---@param notification { title: string, body: string }
---@param seconds number
---@param grace number
---@return true? ok
---@return string? problem
function M.show(notification, seconds, grace)
  local argv = command(notification.title, notification.body)
  local program = child.which(argv[1])
  if not program then return nil, argv[1] .. " is not installed, or not on PATH" end
  local result, problem = child.run({
    path = program,
    argv = argv,
    environment = process.environ(),
    cwd = "/",
    stdin = "",
    seconds = seconds,
    grace = grace,
  })
  if not result then return nil, problem end
  if result.code == 0 then return true end
  local cause = result.timed_out and "timed out"
    or result.stderr:match("%S[^\n]*")
    or ("status %d"):format(result.code)
  return nil, ("%s failed: %s"):format(argv[1], cause)
end

return M ---@lazy
