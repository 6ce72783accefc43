-- Tries rules on commands, and gives the strictest verdict that any of them calls for.

local final = require("final")
local git_effect = require("git_effects")
local index = require("guard-shell.index")
local matches_any = require("guard-shell.matches_any")
local pattern = require("guard-shell.pattern")
local rules = require("rules")
local shell = require("shell")
local shorten = require("shorten")
local snapshot = require("snapshot")

---@class guard.Rule
---@field id string stable; begins with the family's name
---@field level rules.Level? default: deny
---@field match string|string[]|nil patterns, of which one must match
---@field options string? for a team's rule: the program's options, as for shell.options
---@field when (fun(call: guard.Call): any)? a further test; a string that it returns is shown
---@field unless (fun(call: guard.Call): boolean)? whether nothing would be lost all the same
---@field undoable boolean? as a question, it is dropped once a snapshot holds all that Git discards
---@field in_scripts boolean? it holds inside a script that the command runs too
---@field tool string? for a rule on other tools than the shell: their names, as in a pattern
---@field sees (fun(name: string, input: table): any)? and its test
---@field why string
---@field instead string?

---@class guard.Family
---@field rules guard.Rule[]

---@class guard.Call: shell.Arguments
---@field command shell.Command
---@field disposable string[]
---@field effects tool.Effects of the whole call
---@field [string] any what a family works out once

---@class guard.Judge
---@field settings guard.Settings
---@field effects tool.Effects
---@field reports rules.Report[]
---@field undoable { report: rules.Report, effect: tool.GitEffect }[] questions that wait for the snapshot
local Judge = {}
Judge.__index = Judge

local MAX_SHOWN = 120
local VERBS = { deny = "refused", ask = "asks about", warn = "noticed" }
local HINT =
  'guard-shell refused a command. To be asked instead, give it this option in your policy: \z
    use("guard-shell", { rules = { [%q] = "ask" } })'

---@param family string
---@return guard.Rule[]
local function rules_of(family) return require("guard-shell.rules." .. family).rules end

---@param rule guard.Rule
---@param line guard.Line
---@return boolean
local function matches(rule, line)
  local match = rule.match
  if type(match) ~= "table" then
    return match and pattern.matches(match, line) or not match and rule.when ~= nil
  end
  for _, text in ipairs(match) do
    if pattern.matches(text, line) then return true end
  end
  return false
end

---@param command shell.Command
---@return string
local function describe(command)
  local text = table.concat((not command.name and command.wrapper or command).argv, " ")
  return text == "" and "a redirection" or "`" .. shorten(text, MAX_SHOWN) .. "`"
end

---@param settings guard.Settings?
---@param effects tool.Effects
---@return guard.Judge
function Judge.new(settings, effects)
  return setmetatable({
    effects = effects,
    undoable = {},
    settings = settings or { rules = {}, add = {}, disposable = {} },
    reports = {},
  }, Judge)
end

---@param rule guard.Rule
---@return rules.Level
function Judge:level(rule) return self.settings.rules[rule.id] or rule.level or "deny" end

---@param rule guard.Rule
---@param subject string
---@param detail any
---@return rules.Report
function Judge:report(rule, subject, detail)
  local function why(level)
    local cause = rule.why:gsub("%.$", "")
    if type(detail) == "string" then
      cause = ("%s (%s)"):format(cause, shorten(detail, 2 * MAX_SHOWN))
    end
    return (("guard-shell %s %s: %s."):format(VERBS[level], subject, cause):gsub("%c", " "))
  end
  return {
    id = rule.id,
    level = self:level(rule),
    why = why,
    instead = rule.instead,
    hint = rules.level(rule.id, "off") == "off" and HINT:format(rule.id) or nil,
  }
end

---Records that the call as a whole cannot be judged.
---@param id string
---@param detail string?
---@param invalid boolean? the shell would reject it, so the model can fix it and the user need not be asked
function Judge:unreadable(id, detail, invalid)
  for _, rule in ipairs(rules_of("code")) do
    if rule.id == id then
      local report = self:report(rule, "this command", detail)
      report.level = invalid and not self.settings.rules[id] and "deny" or report.level
      table.insert(self.reports, report)
    end
  end
end

---What a rule's stop is about, for an exception's `paths`: the files that the command changes, or
---else its folder.
---@param rule guard.Rule
---@param call guard.Call
---@param effects tool.Effects
---@return string[]
local function paths_of(rule, call, effects)
  local command, paths = call.command, {}
  for _, use in ipairs(rule.id:find("^files%.") and shell.files(command) or {}) do
    paths[#paths + 1] = use.remote and "\0" or use.path
  end
  local effect = command.program == "git" and git_effect(effects, command) or {}
  for _, name in ipairs(effect.paths or {}) do
    paths[#paths + 1] = not name:find("^:") and not name:find("[$`]") and shell.path(call, name)
      or "\0"
  end
  if paths[1] then return paths end
  local is_whole = effect.action and effect.what ~= "untracked"
  return {
    command.remote and "\0"
      or is_whole and (effect.repository or "\0")
      or call.place
      or command.place,
  }
end

---Tries a rule whose pattern matches.
---@param rule guard.Rule
---@param call guard.Call
---@param script string? the one that the command is in
function Judge:try(rule, call, script)
  local level = rules.level(rule.id, self:level(rule))
  local detail = level ~= "off" and (not rule.when or rule.when(call))
  if not detail or rule.unless and rule.unless(call) then return end
  local report =
    self:report(rule, describe(call.command) .. (script and " in " .. script or ""), detail)
  report.unsure = script ~= nil -- it may be on a branch that is not taken
  report.paths = paths_of(rule, call, self.effects)
  if level == "ask" and rule.undoable then
    table.insert(
      self.undoable,
      { report = report, effect = git_effect(self.effects, call.command) }
    )
  else
    table.insert(self.reports, report)
  end
end

---@param command shell.Command
---@param families table<string, true>
function Judge:consider(command, families)
  local script = command.via and command.via.script
  local call = shell.arguments(command) --[[@as guard.Call]]
  local line = pattern.line(command, call)
  call.command, call.disposable, call.effects = command, self.settings.disposable, self.effects
  for _, family in ipairs(index.families) do
    for _, rule in ipairs(families[family] and rules_of(family) or {}) do
      if (rule.in_scripts or not script) and matches(rule, line) then
        self:try(rule, call, script)
      end
    end
  end
  -- A team's rule sees the options that it gives. If it gives none, the program's own count too.
  for _, rule in ipairs(script and {} or self.settings.add) do
    local own = shell.options(command.argv, rule.options) --[[@as guard.Call]]
    own.command = command
    if matches(rule, pattern.line(command, own)) or not rule.options and matches(rule, line) then
      self:try(rule, own)
    end
  end
end

---Tries a family's rules on a call of another tool than the shell.
---@param family string
---@param name string
---@param input table
function Judge:consider_tool(family, name, input)
  for _, rule in ipairs(rules_of(family)) do
    local detail = rule.tool
      and rule.sees
      and matches_any(rule.tool, name)
      and rule.sees(name, input)
    if detail then table.insert(self.reports, self:report(rule, name, detail)) end
  end
end

function Judge:ask_unless_copied()
  local reports = {}
  for _, question in ipairs(self.undoable) do
    local loss = snapshot.holds({}) and question.effect.lost()
    reports[#reports + 1] = not (loss and loss.complete and snapshot.holds(loss.paths))
        and question.report
      or nil
  end
  rules.report_all(reports)
end

function Judge:pronounce()
  if self.reports[1] then rules.report_all(self.reports) end
  if self.undoable[1] then
    final.last(event.hook_event_name, function() self:ask_unless_copied() end)
  end
end

---All the rules, for `luahook rules`.
---@return rules.Rule[]
function Judge:list()
  local list = {}
  for i = 0, #index.families do
    for _, rule in ipairs(i == 0 and self.settings.add or rules_of(index.families[i])) do
      list[#list + 1] =
        { id = rule.id, level = self:level(rule), is_option = self.settings.rules[rule.id] ~= nil }
    end
  end
  return list
end

return Judge
