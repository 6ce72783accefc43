-- Checks guard-shell's options.

local catalog = require("catalog")
local index = require("guard-shell.index")
local path = require("path")
local matches_any = require("guard-shell.matches_any")

---@class guard.Settings
---@field rules table<string, rules.Level> by id
---@field add guard.Rule[] the team's own
---@field disposable string[] resolved

local LEVELS = { deny = true, ask = true, warn = true, off = true }
local RULE = {
  id = "string",
  level = "string",
  match = "string or list",
  options = "string",
  when = "function",
  why = "string",
  instead = "string",
}

---@param rules guard.Rule[]
local function check_own(rules)
  for key, rule in pairs(rules) do
    if type(key) ~= "number" or type(rule) ~= "table" then
      error("the option add must be a list of rules", 0)
    end
    catalog.check(rule, RULE)
    if not (rule.id and rule.why and (rule.match or rule.when)) then
      error(("add[%d] needs the fields `id`, `why`, and either `match` or `when`"):format(key), 0)
    end
    if rule.level and not LEVELS[rule.level] then catalog.unknown("level", rule.level, LEVELS) end
  end
end

---The ids that a key may match. An id begins with its family's name, so most keys load one family.
---@param key string
---@param own guard.Rule[]
---@return table<string, true>
local function ids_for(key, own)
  local ids, lists = {}, { own }
  for _, family in ipairs(index.families) do
    if key:find("^[^.]*[*|]") or key:match("^[^.]*") == family then
      lists[#lists + 1] = require("guard-shell.rules." .. family).rules
    end
  end
  for _, rules in ipairs(lists) do
    for _, rule in ipairs(rules) do
      ids[rule.id] = true
    end
  end
  return ids
end

---The level of each rule that a key matches. Of several keys, the one that says most decides.
---@param given table<any, any>
---@param own guard.Rule[]
---@return table<string, rules.Level>
local function levels_of(given, own)
  local levels, weights = {}, {}
  for key, level in pairs(given) do
    if not LEVELS[level] then catalog.unknown("level", level, LEVELS) end
    local ids = ids_for(tostring(key), own)
    local weight, matched = ids[key] and math.huge or #tostring(key), false
    for id in pairs(ids) do
      if id == key or matches_any(tostring(key), id) then
        matched = true
        if weight > (weights[id] or 0) or weight == weights[id] and level < levels[id] then
          levels[id], weights[id] = level, weight
        end
      end
    end
    local in_family = not matched and next(ids_for(tostring(key), {}))
    if not matched then catalog.unknown("rule", key, in_family and ids or ids_for("*", own)) end
  end
  return levels
end

---@param given table
---@return guard.Settings
return function(given)
  local settings = { add = given.add or {}, disposable = {} }
  check_own(settings.add)
  settings.rules = levels_of(given.rules or {}, settings.add)
  for i, folder in ipairs(given.disposable or {}) do
    if folder:find("*", 1, true) then error("the option disposable takes folders, not globs", 0) end
    settings.disposable[i] = assert(path.resolve(folder))
  end
  return settings
end
