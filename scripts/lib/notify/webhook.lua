-- Posts an alert to the address in an environment variable, in the form that its service takes.

local agent = require("agent")
local base64 = require("base64")
local catalog = require("catalog")
local http = require("http")
local json = require("json")
local path = require("path")

---@class notify.Webhook
---@field variable string
---@field service string?
local Webhook = {}
Webhook.__index = Webhook

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }

---Each gives the request's options. Text must stay text, and mention nobody.
---@type table<string, fun(title: string, body: string): table>
local SERVICES = {}

function SERVICES.slack(title, body)
  return { json = { text = ((title .. ": " .. body):gsub("[&<>]", ENTITIES)) } }
end

function SERVICES.discord(title, body)
  local text = (title .. ": " .. body):sub(1, 1900)
  return { json = { content = text, allowed_mentions = { parse = json.array() } } }
end

function SERVICES.ntfy(title, body)
  local header = title:find("[^ -~]") and ("=?UTF-8?B?%s?="):format(base64.encode(title)) or title
  return { body = body, headers = { Title = header } }
end

function SERVICES.json(title, body)
  local about = { title = title, body = body, text = title .. ": " .. body }
  about.event, about.agent, about.project =
    event.hook_event_name, agent.name, path.basename(path.project())
  return { json = about }
end

---@param url string
---@return string
local function service_of(url)
  local host = "." .. (url:lower():match("//([^/:?#]*)") or "")
  if host:find("%.slack%.com$") or host:find("%.slack%-gov%.com$") then return "slack" end
  if host:find("%.discord%.com$") or host:find("%.discordapp%.com$") then return "discord" end
  return host:find("%.ntfy%.") and "ntfy" or "json"
end

---@param variable string
---@param service string?
---@return notify.Webhook
function Webhook.new(variable, service)
  if not variable:find("^[%a_][%w_]*$") then
    error("the option webhook takes the name of an environment variable, not the address itself", 0)
  end
  if service and not SERVICES[service] then catalog.unknown("service", service, SERVICES) end
  return setmetatable({ variable = variable, service = service }, Webhook)
end

---@return string[] # for `init` and `doctor`
function Webhook:notes()
  local note =
    "notify cannot post to the webhook, because %s is not set. Set it, and run luahook init to \z
      grant its host."
  return { (os.getenv(self.variable) or "") == "" and note:format(self.variable) or nil }
end

---@param title string
---@param body string
function Webhook:post(title, body)
  local url = os.getenv(self.variable) or ""
  if url == "" then return end
  local request = SERVICES[self.service or service_of(url)](title, body)
  request.url = url
  local response, problem = http.request(request)
  if not response then error(problem, 0) end
  if response.status >= 300 then
    error(("the webhook in %s answered with status %d"):format(self.variable, response.status), 0)
  end
end

return Webhook
