-- HTTP requests to the hosts that are granted with --allow-net. The system's curl makes them.

local check = require("base.check")
local curl = require("base.curl")
local grants = require("runtime.sandbox.grants")
local json = require("base.json")
local run = require("runtime.run")
local tables = require("base.tables")
local VERSION = require("base.version")

local http = {}

---@class http.Options
---@field url string http or https
---@field method string? default: POST with a body, and GET without
---@field headers table<string, string>?
---@field body string?
---@field json any a body to send as JSON
---@field timeout number? seconds; default and limit: until shortly before the script's deadline

---@class http.Response
---@field status integer
---@field headers table<string, string> keyed by lower-case name
---@field body string

local OPTIONS = {
  url = "string",
  method = "string",
  headers = "table",
  body = "string",
  json = "any",
  timeout = "number",
}
local PORTS = { http = 80, https = 443 }
---These would send the request, or a second one inside its body, somewhere else.
local RESERVED = tables.set({ "host", "content-length", "transfer-encoding" })

---Raises unless the address has one clear host, which is granted. No message repeats it, since it
---may be a credential.
---@param text string
---@return string url with its path escaped
---@return string host
local function granted_url(text)
  local scheme, authority, rest = text:match("^%s*(%a+)://([^/?#%s]*)(.*)$")
  scheme = scheme and scheme:lower()
  if not PORTS[scheme] then
    check.misuse("http.request: the url must begin with http:// or https://")
  end
  local place = authority:match("^[%w%%._~:!$&'()*+,;=-]*@(.*)") or authority
  local host, port = place:match("^(%[[%x:.]+%])(:?%d*)$")
  if not host then
    host, port = place:match("^([%w_][%w_.-]*)(:?%d*)$")
  end
  local number = host
    and (port == "" and PORTS[scheme] or math.tointeger(tonumber(port:match("^:(%d+)$"))))
  rest = rest:match("^.*%S") or ""
  if not number or number > 65535 or not (rest .. "/"):find("^[/?#]") then
    check.misuse("http.request: the url has no valid host and port")
  end
  host = host:lower():gsub("%.$", "")
  grants.check_host(host, number --[[@as integer]], port ~= "")
  rest = rest:gsub("[^!-~]", function(byte) return ("%%%02X"):format(byte:byte()) end)
  return scheme .. "://" .. authority .. rest, host
end

---@param given table<any, any>
---@return table<string, string>
local function headers_of(given)
  local headers = { ["user-agent"] = "luahook/" .. VERSION }
  for name, value in pairs(given) do
    if type(name) ~= "string" or not name:find("^[%w_.-]+$") or RESERVED[name:lower()] then
      check.misuse("http.request: %q is not a valid header name", tostring(name):sub(1, 40))
    end
    check.expect(value, "string", "http.request: the header " .. name)
    if value:find("[\0-\8\10-\31\127]") then
      check.misuse("http.request: the header %s has a line break or a control character", name)
    end
    headers[name:lower()] = value
  end
  return headers
end

---Makes one request, without following redirects. An error status is returned like any other.
---@param options http.Options
---@return http.Response? response nil if there is none, or it is over 4 MiB
---@return string? message
function http.request(options)
  options = check.options(
    check.expect(options, "table", "http.request: the options"),
    OPTIONS,
    "http.request"
  )
  local url, host = granted_url(check.expect(options.url, "string", "http.request: the url"))
  local headers, body = headers_of(options.headers or {}), options.body
  if options.json ~= nil then
    if body then check.misuse("http.request: pass body or json, not both") end
    body = json.encode(options.json)
  end
  local usual_type = options.json ~= nil and "application/json"
    or body and "text/plain; charset=utf-8"
  headers["content-type"] = headers["content-type"] or usual_type
  local method = (options.method or body and "POST" or "GET"):upper()
  if not method:find("^%u+$") or method == "CONNECT" then
    check.misuse("http.request: %q is not a valid method", method:sub(1, 40))
  end
  local left, grace = run.time_for_child()
  local seconds = options.timeout or left
  if options.timeout and (seconds <= 0 or seconds ~= seconds) then
    check.misuse("http.request: timeout must be greater than 0")
  end
  local request = { url = url, method = method, headers = headers, body = body }
  local response, problem = curl.send(request, math.min(seconds, left), grace)
  return response, problem and ("the request to %s failed: %s"):format(host, problem)
end

return http ---@lazy
