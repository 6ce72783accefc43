-- Notes what a run really does outside itself, for `luahook try`.

local child = require("base.child")
local curl = require("base.curl")
local filesystem = require("base.filesystem")
local json = require("base.json")
local notifier = require("base.notifier")
local run = require("runtime.run")
local shell = require("shell")

---@class tools.Action
---@field kind "ran"|"wrote"|"removed"|"request"|"desktop"
---@field what string
---@field result string?
---@field body string? of a request

---@class runtime.Trace
---@field actions tools.Action[]? in a watched run

---@param trace runtime.Trace
---@param scratch string what happens there is luahook's own doing
return function(trace, scratch)
  local is_inside = false -- a request runs a program too
  trace.actions, trace.waits = json.array({}), true

  local function watch(module, name, describe)
    local real = module[name]
    module[name] = function(subject, ...)
      local is_own = type(subject) == "string" and subject:sub(1, #scratch) == scratch
      if is_inside or is_own or not run.script then return real(subject, ...) end
      is_inside = true
      local result, problem = real(subject, ...)
      is_inside = false
      local action = describe(subject, result)
      action.result = problem or action.result
      table.insert(trace.actions, action)
      return result, problem
    end
  end

  local function wrote(path) return { kind = "wrote", what = path } end
  watch(filesystem, "replace", wrote)
  watch(filesystem, "append", wrote)
  watch(filesystem, "remove", function(path) return { kind = "removed", what = path } end)
  watch(child, "run", function(launch, result)
    local ending = result and (result.timed_out and "timed out" or "exit code " .. result.code)
    return { kind = "ran", what = shell.quote(launch.argv), result = ending }
  end)
  watch(curl, "send", function(request, response)
    -- The rest of the address may be a credential.
    local scheme, place, rest = request.url:match("^(%l+://)([^/?#]*)(.*)")
    local what = ("%s %s%s%s"):format(
      request.method,
      scheme,
      place:match("[^@]*$"),
      #rest > 1 and "/…" or ""
    )
    return {
      kind = "request",
      what = what,
      body = request.body,
      result = response and "status " .. response.status,
    }
  end)
  watch(
    notifier,
    "show",
    function(shown) return { kind = "desktop", what = shown.title .. ": " .. shown.body } end
  )
end
