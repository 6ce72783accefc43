-- The rules that a project's scripts can report: those that they declare in a trial run, and those
-- that their text names in a call of `report`.

local filesystem = require("base.filesystem")
local levels = require("runtime.rules.levels")
local listed = require("tools.settings.listed")
local packs = require("runtime.config.packs")
local probe = require("tools.settings.probe")
local project = require("runtime.project")
local suggest = require("base.suggest")
local tables = require("base.tables")

local M = {}

local TRIAL =
  { hook_event_name = "PreToolUse", tool_name = "Bash", tool_input = { command = "true" } }

---@class tools.Rule
---@field id string
---@field level rules.Level the one that holds
---@field script string the one that reports it
---@field via string? the ready-made script that it uses for that
---@field where "project"|"option"|runtime.Pack|nil that the level is set; nil for the default
---@field fixed boolean?

---@param text string
---@param script string
---@return table[] # as `rules.declare` gives them
local function named_in(text, script)
  local found = {}
  for call in text:gsub("%f[^\n\0]%s*%-%-[^\n]*", ""):gmatch("[%s.]report%s*(%b())") do
    local _, id, rest = call:match("^%(%s*([\"'])(.-)%1%s*,(.*)")
    local level = rest and rest:match("level%s*=%s*[\"'](%l+)")
    local fixed = rest and rest:find("fixed%s*=%s*true") ~= nil
    found[#found + 1] = id
      and { id = id, level = levels.RANKS[level] and level, script = script, fixed = fixed }
  end
  return found
end

---@param given runtime.Options
---@param by_text boolean? run none of the team's code, only the ready-made scripts that it uses
---@return table[]
local function reported(given, by_text)
  local found, alone = {}, tables.map(listed.of(given), function(script) return script.options end)
  for _, options in ipairs(alone[1] and alone or { given }) do
    local trial = tables.copy(options)
    trial.project, trial.listed = project.of(given), nil
    local text = probe.text(trial)
    for _, file in ipairs(tables.keys(text.files)) do
      local code = filesystem.read(file) or ""
      tables.extend(found, named_in(code, file))
      for id in (by_text and code or ""):gmatch("id%s*=%s*[\"']([^\"']+)") do -- as in guard-shell's `add`
        found[#found + 1] = { id = id, script = file }
      end
    end
    if by_text then
      trial.scripts = tables.map(
        tables.keys(text.used),
        function(name) return { code = ("use(%q)"):format(name) } end
      )
    end
    local report = trial.scripts[1] and probe.run(trial, TRIAL, { rules = true })
    tables.extend(found, report and report.trace.rules or {})
  end
  return found
end

---Where several scripts report one rule, the strictest level is the one that holds.
---@param given runtime.Options
---@param by_text boolean? run none of the team's code
---@return table<string, tools.Rule>
function M.of(given, by_text)
  local rules = {}
  for _, rule in ipairs(reported(given, by_text)) do
    local pack = packs.holding(given.packs, rule.script)
    rule.level, rule.where = levels.of(given, rule.id, rule.level or "deny", pack)
    rule.where = rule.where or rule.is_option and "option" or nil
    local other = rules[rule.id]
    if not other or levels.RANKS[rule.level] > levels.RANKS[other.level] then
      rules[rule.id] = rule
    end
  end
  return rules
end

---@param key string an id, or a key of `rules`
---@param rules table<string, tools.Rule>
---@return string? # a clause that suggests another, if it looks like a slip
function M.slip(key, rules)
  for id in pairs(rules) do
    if id == key or levels.covers(key, id) then return nil end
  end
  local nearest, edits = suggest.nearest(key, rules)
  return edits <= math.max(#key // 4, 2) and ("did you mean %s?"):format(nearest) or nil
end

---The ids in a configuration that look mistyped. One that is like no other may be for a script that
---is off, or that works out its ids.
---@param given runtime.Options
---@param rules table<string, tools.Rule>?
---@return string[] faults
function M.faults(given, rules)
  local keys, faults = tables.keys(given.rules or {}), {}
  tables.extend(
    keys,
    tables.map(given.exceptions or {}, function(exception) return exception.rule end)
  )
  rules = rules or keys[1] and M.of(given) or {}
  for _, key in ipairs(keys) do
    local hint = M.slip(key, rules)
    faults[#faults + 1] = hint and ("there is no rule '%s' (%s)"):format(key, hint)
  end
  return faults
end

return M ---@lazy
