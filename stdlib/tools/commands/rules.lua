-- luahook rules

local console = require("tools.console")
local exceptions = require("runtime.rules.exceptions")
local flags = require("runtime.flags")
local json = require("base.json")
local known_rules = require("tools.known_rules")
local levels = require("runtime.rules.levels")
local personal = require("tools.personal_exceptions")
local suggest = require("base.suggest")
local tables = require("base.tables")

---@param rule tools.Rule
---@param given runtime.Options
---@return string
local function origin(rule, given)
  local where, script = rule.where, console.short(rule.script)
  if type(where) == "table" then return "the pack " .. where.name end
  if where == "project" then return console.short(given.config or "") end
  return where and "an option in " .. script or "the default of " .. (rule.via or script)
end

---@param id string
---@param given runtime.Options
---@param own runtime.PersonalException[]
---@return string[]
local function exceptions_to(id, given, own)
  local list = json.array({})
  for _, exception in ipairs(given.exceptions or {}) do
    local paths = exception.paths and " for " .. table.concat(exception.paths, ", ") or ""
    local is_active = exception.rule == id and not exceptions.has_expired(exception)
    list[#list + 1] = is_active and ("turned off until %s%s"):format(exception["until"], paths)
      or nil
  end
  for _, exception in ipairs(own) do
    list[#list + 1] = exception.rule == id
        and "turned off for you until " .. personal.time(exception)
      or nil
  end
  return list
end

---@param rules table<string, tools.Rule>
---@param keys string[]?
---@return string[] ids
local function selected(rules, keys)
  local ids = {}
  for _, key in ipairs(keys or { "*" }) do
    local is_found = not keys
    for id in pairs(rules) do
      if levels.covers(key, id) then
        ids[id], is_found = true, true
      end
    end
    if not is_found then console.die("there is no rule '%s'%s", key, suggest.hint(key, rules)) end
  end
  return tables.keys(ids)
end

---@param given runtime.Options
---@return integer
local function run(given)
  local rules, own, records = known_rules.of(given), personal.list(), json.array({})
  for i, id in ipairs(selected(rules, given.operands)) do
    local rule, lifted = rules[id], exceptions_to(id, given, own)
    records[i] = { id = id, level = rule.level, from = origin(rule, given), exceptions = lifted }
    if not given.json then
      local note = lifted[1] and "; " .. console.harmless(table.concat(lifted, "; ")) or ""
      console.say(
        "%-32s %s %s%s",
        console.harmless(id),
        console.verdict(rule.level),
        records[i].from,
        note
      )
    end
  end
  if given.json then console.say("%s", json.encode(records)) end
  if not (records[1] or given.json) then console.say("No script of this project has a rule.") end
  local faults = known_rules.faults(given, rules)
  for _, fault in ipairs(faults) do
    console.complain(("%s: %s"):format(console.short(given.config or ""), fault))
  end
  return faults[1] and 1 or 0
end

---@type tools.Command
return {
  summary = "list the rules, with their levels",
  usage = [[
Usage: luahook rules [OPTION...] [ID...]

Lists the rules of this project's scripts and packs, with each rule's level, where the level was
set, and any exception. An ID may contain * as a wildcard. To change a level, set it under "rules"
in .claude/luahook.json.

  --json    print the rules as JSON]],
  configured = true,
  flags = { ["--json"] = flags.SWITCH },
  run = run,
}
