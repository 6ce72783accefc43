-- How the ready-made scripts stop a call: their rules, with the default levels, and the wording of
-- their reasons. guard-shell's rules are in its own folder.

local rules = require("rules")

local M = {}

-- stylua: ignore
local BY_SCRIPT = {
  ["protect-files"] = {
    ["protect.secret-read"] = "deny", ["protect.secret-write"] = "deny", ["protect.secret-stage"] = "deny",
    ["protect.secret-attach"] = "deny", ["protect.secret-copy"] = "ask", ["protect.secret-load"] = "ask",
    ["protect.secret-replace"] = "ask",
    ["protect.credentials"] = "ask", ["protect.keychain"] = "deny", ["protect.generated"] = "deny",
    ["protect.lock-file"] = "ask", ["protect.read-only"] = "deny", ["protect.marked"] = "ask",
    ["protect.confine"] = "deny", ["protect.hooks"] = "ask", ["protect.editor"] = "ask", ["protect.unknown"] = "ask",
  },
  ["guard-secrets"] = {
    ["secrets.in-prompt"] = "deny", ["secrets.in-file"] = "deny", ["secrets.mask-in-file"] = "deny",
    ["secrets.in-read"] = "deny", ["secrets.in-output"] = "deny", ["secrets.sent"] = "ask", ["secrets.staged"] = "ask",
  },
  ["guard-git"] = {
    ["branch.protected-commit"] = "deny", ["branch.protected-push"] = "deny", ["branch.protection"] = "ask",
    ["branch.name"] = "deny", ["branch.message"] = "deny", ["branch.unknown"] = "ask",
  },
  ["guard-edits"] = { ["edits.unknown"] = "ask" },
  undo = { ["undo.no-copy"] = "ask" },
}

---These protect the hooks themselves, so no exception lifts them.
local FIXED = { ["protect.hooks"] = true, ["protect.editor"] = true, ["protect.unknown"] = true }

---@param script string
---@return rules.Rule[]
function M.rules_of(script)
  local list = {}
  for id, level in pairs(BY_SCRIPT[script]) do
    list[#list + 1] = { id = id, level = level, fixed = FIXED[id] }
  end
  return list
end

---As `rules.report`, with the level from the table.
---@param id string
---@param report rules.Report
---@return rules.Level
function M.report(id, report)
  for _, levels in pairs(BY_SCRIPT) do
    report.level = report.level or levels[id]
  end
  report.fixed = FIXED[id]
  return rules.report(assert(report.level and id, id), report)
end

---A reason that begins "SCRIPT refused to", or as the level has it.
---@param script string
---@param deed string what follows "to"
---@return fun(level: rules.Level): string
function M.of_deed(script, deed)
  local verbs = {
    deny = "refused to",
    ask = "needs approval for this call to",
    warn = "noticed that this call may",
  }
  return function(level) return ("%s %s %s"):format(script, verbs[level], deed) end
end

---A reason that begins "SCRIPT asks about", or as the level has it.
---@param script string
---@param subject string what follows "about"
---@return fun(level: rules.Level): string
function M.of_subject(script, subject)
  local verbs = { deny = "refused", ask = "asks about", warn = "noticed" }
  return function(level) return ("%s %s %s"):format(script, verbs[level], subject) end
end

return M
