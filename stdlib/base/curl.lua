-- One HTTP request, made by the system's curl. No grants are asked here. All but the body goes in a
-- configuration on a pipe, so nothing shows in the process's arguments.

local child = require("base.child")
local process = require("host.process")
local tables = require("base.tables")

local M = {}

---Its texts hold no control characters but tabs, except for the body.
---@class base.Request
---@field url string
---@field method string
---@field headers table<string, string> keyed by lower-case name
---@field body string?

local TIMED_OUT = 28 -- curl's exit status

---@param request base.Request
---@param seconds number
---@return string
local function configuration(request, seconds)
  local lines = { "silent", "show-error", "globoff", "include", "suppress-connect-headers" }
  local function set(option, value)
    lines[#lines + 1] = ('%s = "%s"'):format(option, (value:gsub('[\\"]', "\\%0")))
  end
  set("proto", "=http,https")
  set("max-time", ("%.3f"):format(seconds))
  set("url", request.url)
  set("header", "Expect:")
  for _, name in ipairs(tables.keys(request.headers)) do
    local value = request.headers[name]
    set("header", value:find("%S") and name .. ": " .. value or name .. ";")
  end
  if request.body then set("data-binary", "@-") end
  if request.method == "HEAD" then
    lines[#lines + 1] = "head"
  else
    set("request", request.method)
  end
  return table.concat(lines, "\n") .. "\n"
end

---@param output string the heads of any interim responses, and then the response
---@return http.Response?
local function response_in(output)
  local status, head
  local at = 1
  repeat
    status, head, at = output:match("^HTTP/[%d.]+ (%d%d%d)[^\n]*(.-)\n\r?\n()", at)
  until not status or status >= "200" or status == "101"
  if not status then return nil end
  local headers = {}
  for name, value in head:gmatch("\n([^:\n]+):[ \t]*([^\r\n]*)") do
    name = name:lower()
    headers[name] = headers[name] and headers[name] .. ", " .. value or value
  end
  return { status = tonumber(status), headers = headers, body = output:sub(at) }
end

---The fakes of `luahook test` replace this function.
---@param request base.Request
---@param seconds number
---@param grace number
---@return http.Response?
---@return string? problem
function M.send(request, seconds, grace)
  local program = child.which("curl")
  if not program then return nil, "curl is not installed, or not on PATH" end
  local result, problem = child.run({
    path = program,
    argv = { "curl", "--disable", "--config", "/dev/fd/3" },
    environment = process.environ(),
    cwd = "/",
    stdin = request.body or "",
    side_input = configuration(request, math.max(seconds, 0.001)),
    stops_flood = true,
    seconds = seconds + grace / 2,
    grace = grace / 2,
  })
  if not result then return nil, problem end
  if result.cut then return nil, "the response is over the limit of 4 MiB" end
  if result.timed_out or result.code == TIMED_OUT then
    return nil, ("timed out after %.1f s"):format(seconds)
  end
  local response = result.code == 0 and response_in(result.stdout)
  if response then return response end
  return nil,
    result.stderr:match("curl: %(%d+%) ([^\n]+)") or ("curl failed with status %d"):format(
      result.code
    )
end

return M ---@lazy
