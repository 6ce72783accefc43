-- Turns what a script reports about its rules into the verdict.

local Call = require("calls.call")
local check = require("base.check")
local effects = require("calls.effects")
local exceptions = require("runtime.rules.exceptions")
local is_known = require("base.is_known")
local levels = require("runtime.rules.levels")
local managed = require("runtime.rules.managed")
local pathname = require("base.pathname")
local project = require("runtime.project")
local quote = require("shell.parse.quote")
local run = require("runtime.run")
local steps = require("runtime.steps")
local suggest = require("base.suggest")
local tables = require("base.tables")
local verdicts = require("runtime.verdict")

local M = {}

local MAX_REASONS = 3 -- of one level
local ALLOW = "To allow this for an hour, run in your own terminal: %s"

-- stylua: ignore
local FIELDS = {
  id = "string", why = "any", instead = "string", level = "string", paths = "table", unsure = "boolean",
  fixed = "boolean", hint = "string",
}

---@param id string
---@param default rules.Level?
---@return rules.Level
function M.level(id, default)
  check.expect(id, "string", "rules.level: the id")
  return (levels.of(run.options, id, default or "deny", run.job.pack))
end

---@param id string
---@param report rules.Report
---@return rules.Report # a copy, with the id
function M.named(id, report)
  local own = tables.copy(check.expect(report, "table", "rules.report: the second argument"))
  own.id = id
  return own
end

---@param list fun(): rules.Rule[]
function M.declare(list)
  for _, rule in ipairs(check.expect(list, "function", "rules.declare: the argument")()) do
    local found =
      { id = rule.id, level = rule.level, fixed = rule.fixed, is_option = rule.is_option }
    found.script, found.via = run.job.name, run.script and run.script.builtin
    table.insert(run.trace.rules, found)
  end
end

---@alias calls.GlobTest fun(path: string, globs: string[]): boolean

---Whether a report is about some files, and all match, as they are named and where their links lead.
---@param report rules.Report
---@param globs string[]
---@param matches calls.GlobTest
---@return boolean
local function is_within(report, globs, matches)
  local paths = report.paths or {}
  local is_call = not report.paths and run.kind.match == "tool_name"
  for i, use in ipairs(is_call and effects.of(Call.current()).files or {}) do
    paths[i] = use.remote and "\0" or use.path
  end
  for _, p in ipairs(paths) do
    local resolved = is_known(p)
      and not p:find("…", 1, true)
      and pathname.resolve(project.absolute(p))
    if not (resolved and matches(p, globs) and matches(resolved, globs)) then return false end
  end
  return paths[1] ~= nil
end

---@param report rules.Report
local function validate(report)
  check.options(check.expect(report, "table", "rules.report: a report"), FIELDS, "rules.report")
  if not check.expect(report.id, "string", "rules.report: the id"):find("^%C+$") then
    check.misuse("rules.report: '%s' is not a valid id. Use one like team.publish", report.id)
  end
  if type(report.why) ~= "function" then check.expect(report.why, "string", "rules.report: why") end
  if not levels.RANKS[report.level or "deny"] then
    check.misuse("rules.report: unknown level %s", suggest.among(report.level, levels.RANKS))
  end
  if not verdicts.carries(run.kind, "deny") then
    check.misuse(
      "rules.report works only where deny does, so not on %s",
      run.outcome and "a background run" or run.event.hook_event_name
    )
  end
end

---@param report rules.Report
---@return boolean
local function can_be_lifted(report) return not report.fixed and not managed.is_managed() end

---A prepared answer shares the verdict's tables, so a list is replaced and not changed.
---@param list string[]?
---@param id string
---@return string[]
local function with(list, id)
  return list and tables.set(list)[id] and list or tables.extend(tables.copy(list or {}), { id })
end

---@param report rules.Report
---@param matches calls.GlobTest
---@return rules.Level
local function level_of(report, matches)
  local level = M.level(report.id, report.level)
  if level == "off" or level == "warn" then return level end
  local function is_about(globs) return is_within(report, globs, matches) end
  if exceptions.cover(report.id, is_about) and can_be_lifted(report) then
    run.verdict.exceptions = with(run.verdict.exceptions, report.id)
    return "off"
  end
  if not verdicts.carries(run.kind, "ask") then return "deny" end
  return report.unsure and "ask" or level
end

---@param report rules.Report
---@param level rules.Level
---@return string
local function reason_of(report, level)
  local why = report.why
  if type(why) == "function" then why = check.expect(why(level), "string", "rules.report: why") end
  if report.instead then
    why = ("%s%s %s"):format(why, why:find("[.!?:]$") and "" or ".", report.instead)
  end
  return ("%s [%s]"):format(why, report.id)
end

---@param reports rules.Report[]
---@param level rules.Level
---@return string
local function reasons_of(reports, level)
  local reasons = {}
  for _, report in ipairs(reports) do
    if #reasons < MAX_REASONS then reasons = with(reasons, reason_of(report, level)) end
  end
  return table.concat(reasons, "\n")
end

---Tells the user, and never the model, what would let a denied call through.
---@param reports rules.Report[]
local function advise(reports)
  local lines, commands, is_liftable = {}, {}, true
  for _, report in ipairs(reports) do
    lines[1] = lines[1] or report.hint
    commands = with(commands, ("luahook allow %s --for=1h"):format(quote.words(report.id)))
    is_liftable = is_liftable and can_be_lifted(report)
  end
  lines[#lines + 1] = is_liftable and ALLOW:format(table.concat(commands, " && ")) or nil
  if lines[1] and verdicts.carries(run.kind, "tell_user") then
    run.verdict.message = verdicts.join(run.verdict.message, table.concat(lines, "\n"))
  end
end

---Does not return after a denial.
---@param reports rules.Report[]
---@param matches calls.GlobTest
---@return rules.Level # the strictest
function M.apply(reports, matches)
  local found, verdict = { off = {}, warn = {}, ask = {}, deny = {} }, run.verdict
  for _, report in ipairs(check.expect(reports, "table", "rules.report_all: the reports")) do
    validate(report)
    table.insert(found[level_of(report, matches)], report)
  end
  if found.warn[1] then verdicts.warn(verdict, reasons_of(found.warn, "warn")) end
  local level = found.deny[1] and "deny" or found.ask[1] and "ask"
  if level then
    for _, report in ipairs(found[level]) do
      verdict.rules = with(verdict.rules, report.id)
    end
    verdicts.decide(verdict, level, reasons_of(found[level], level), found[level][1].id)
    if level == "deny" or run.job.asks == "deny" then advise(found[level]) end
  end
  steps.update()
  if level == "deny" then error(run.END) end
  return level or found.warn[1] and "warn" or "off"
end

return M ---@lazy
