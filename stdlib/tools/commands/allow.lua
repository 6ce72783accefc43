-- luahook allow

local console = require("tools.console")
local exceptions = require("runtime.rules.exceptions")
local flags = require("runtime.flags")
local known_rules = require("tools.known_rules")
local personal = require("tools.personal_exceptions")
local tables = require("base.tables")

local UNITS = { s = 1, m = 60, h = 3600, d = 86400 }

---@type runtime.Flag
local DURATION = {
  value = true,
  read = function(given, value)
    local count, unit = value:match("^(%d%d?%d?%d?%d?)([smhd])$")
    given.seconds = count and tonumber(count) * UNITS[unit]
    if not count or given.seconds == 0 or given.seconds > exceptions.LONGEST then
      return "a duration such as 30m or 2h, up to 24h"
    end
  end,
}

---@param given runtime.Options
---@return integer
local function list(given)
  local _, problem = exceptions.read()
  if problem then console.die("%s", problem) end
  local lines = {}
  for _, exception in ipairs(personal.list()) do
    lines[#lines + 1] = ("%s  for you, until %s"):format(exception.rule, personal.time(exception))
  end
  for _, exception in ipairs(given.exceptions or {}) do
    local form = exceptions.has_expired(exception) and "%s  expired after %s: %s"
      or "%s  for everyone, until %s: %s"
    lines[#lines + 1] = form:format(
      exception.rule .. (exception.paths and " in " .. table.concat(exception.paths, ", ") or ""),
      exception["until"],
      exception.reason
    )
  end
  for _, line in ipairs(lines[1] and lines or { "This project has no exceptions." }) do
    console.say("%s", console.harmless(line))
  end
  return 0
end

---@param ids string[]
---@return integer
local function revoke(ids)
  local known = tables.extend(personal.list(), personal.list(true))
  local held = tables.set(tables.map(known, function(exception) return exception.rule end))
  for _, id in ipairs(ids) do
    if not held[id] then
      console.die("you have no exception to %s here. See luahook allow --list.", id)
    end
  end
  personal.set(tables.set(ids), nil)
  console.say("%s applies again.", console.harmless(table.concat(ids, ", ")))
  return 0
end

---An id that is not known may still be right: a script can work it out, or come from another entry.
---@param id string
---@param rules table<string, tools.Rule>
local function check_id(id, rules)
  local hint = not id:find("[*|]") and known_rules.slip(id, rules)
  if id:find("[*|]") then console.die("specify the id of one rule, not a pattern") end
  if hint then console.die("there is no rule '%s' (%s)", id, hint) end
  if not rules[id] then
    console.complain(
      ("%s is not among the rules that luahook rules lists, so this may have no effect."):format(id)
    )
  elseif rules[id].fixed then
    console.die("%s protects the hooks themselves, so it cannot have an exception", id)
  end
end

---@param given runtime.Options
---@return integer
local function run(given)
  local ids = given.operands
  if given.list and (ids or given.revoke or given.seconds) then
    console.die("--list takes no id or other option")
  end
  if given.list then return list(given) end
  if not ids then console.die("specify the id of a rule. Run `luahook rules` to list them.") end
  if given.revoke then return revoke(ids) end
  local rules, expires = known_rules.of(given), os.time() + (given.seconds or UNITS.h)
  for _, id in ipairs(ids) do
    check_id(id, rules)
  end
  personal.set(tables.set(ids), expires)
  local names = console.harmless(table.concat(ids, ", "))
  console.say(
    "Turned off for you in this project until %s: %s",
    personal.time({ expires = expires }),
    names
  )
  return 0
end

---@type tools.Command
return {
  summary = "turn off a rule temporarily",
  usage = [[
Usage: luahook allow [OPTION...] [ID...]

Turns off a rule temporarily, only for you and only in this project. Until the exception expires,
each call that the rule would have stopped is logged. The agent's own permission rules still apply.

  --for=TIME    how long, such as 30m or 2h (default: 1h, maximum: 24h)
  --revoke      end the exception now
  --list        show this project's exceptions]],
  configured = true,
  flags = { ["--for"] = DURATION, ["--revoke"] = flags.SWITCH, ["--list"] = flags.SWITCH },
  run = run,
}
