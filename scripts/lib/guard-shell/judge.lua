-- Tries rules on commands, and gives the strictest verdict that any of them calls for.

local final = require("final")
local git_effect = require("git_effects")
local index = require("guard-shell.index")
local matches_any = require("guard-shell.matches_any")
local pattern = require("guard-shell.pattern")
local shell = require("shell")
local shorten = require("shorten")
local snapshot = require("snapshot")

---@alias guard.Level "deny"|"ask"|"warn"|"off"

---@class guard.Rule
---@field id string stable; begins with the family's name
---@field level guard.Level? default: deny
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
---@field reasons table<guard.Level, string[]>
---@field undoable { rule: guard.Rule, subject: string, effect: tool.GitEffect }[] questions that wait for the snapshot
---@field refused string? the id of the first rule that denies
local Judge = {}
Judge.__index = Judge

local MAX_REASONS, MAX_SHOWN = 3, 120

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
    reasons = { deny = {}, ask = {}, warn = {}, off = {} },
  }, Judge)
end

---@param rule guard.Rule
---@return guard.Level
function Judge:level(rule) return self.settings.rules[rule.id] or rule.level or "deny" end

---@param rule guard.Rule
---@param level guard.Level
---@param subject string
---@param detail any
function Judge:record(rule, level, subject, detail)
  local reasons = self.reasons[level]
  local why = rule.why:gsub("%.$", "")
  if type(detail) == "string" then why = ("%s (%s)"):format(why, shorten(detail, 2 * MAX_SHOWN)) end
  local verb = level == "deny" and "refused" or level == "ask" and "asks about" or "noticed"
  local reason = ("guard-shell %s %s: %s."):format(verb, subject, why):gsub("%c", " ")
  reason = ("%s%s [%s]"):format(reason, rule.instead and " " .. rule.instead or "", rule.id)
  if #reasons < MAX_REASONS and reasons[#reasons] ~= reason then reasons[#reasons + 1] = reason end
end

---Records that the call as a whole cannot be judged.
---@param id string
---@param detail string?
---@param invalid boolean? the shell would reject it, so the model can fix it and no person need be asked
function Judge:unreadable(id, detail, invalid)
  for _, rule in ipairs(rules_of("code")) do
    local level = invalid and not self.settings.rules[id] and "deny" or self:level(rule)
    if rule.id == id then self:record(rule, level, "this command", detail) end
  end
end

---Tries a rule whose pattern fits.
---@param rule guard.Rule
---@param call guard.Call
---@param script string? the one that the command stands in
function Judge:try(rule, call, script)
  local level = self:level(rule)
  local detail = level ~= "off" and (not rule.when or rule.when(call))
  if not detail or rule.unless and rule.unless(call) then return end
  local subject = describe(call.command)
  if script then -- it may stand in a branch that is not taken
    level, subject = level == "deny" and "ask" or level, subject .. " in " .. script
  end
  if level == "deny" then self.refused = self.refused or rule.id end
  if level == "ask" and rule.undoable then
    local effect = git_effect(self.effects, call.command)
    return table.insert(self.undoable, { rule = rule, subject = subject, effect = effect })
  end
  self:record(rule, level, subject, detail)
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
    if detail then self:record(rule, self:level(rule), name, detail) end
  end
end

function Judge:ask_unless_copied()
  self.reasons.ask = {}
  for _, question in ipairs(self.undoable) do
    local loss = snapshot.holds({}) and question.effect.lost()
    if not (loss and loss.complete and snapshot.holds(loss.paths)) then
      self:record(question.rule, "ask", question.subject)
    end
  end
  if self.reasons.ask[1] then ask(table.concat(self.reasons.ask, "\n")) end
end

function Judge:pronounce()
  local reasons = self.reasons
  if reasons.warn[1] then tell_user(table.concat(reasons.warn, "\n")) end
  if self.refused then
    local remedy =
      'guard-shell refused a command. To have it ask, add rules = { [%q] = "ask" } where it is used.'
    tell_user(remedy:format(self.refused))
  end
  if reasons.deny[1] then deny(table.concat(reasons.deny, "\n")) end
  if reasons.ask[1] then ask(table.concat(reasons.ask, "\n")) end
  if self.undoable[1] then
    final.last(event.hook_event_name, function() self:ask_unless_copied() end)
  end
end

return Judge
