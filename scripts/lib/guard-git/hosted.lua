-- What guard-git says about changing a repository through its host.

local git = require("git")
local is_protected = require("guard-git.is_protected")
local path = require("path")
local shell = require("shell")
local stops = require("stops")

local DEEDS = { write = "write to", merge = "merge into" }

---@param effect tool.HostedEffect
---@param options table
return function(effect, options)
  if effect.action == "unprotect" then
    local subject = "this call: it changes how the repository's branches are protected."
    return stops.report("branch.protection", { why = stops.of_subject("guard-git", subject) })
  end
  local deed, folder =
    DEEDS[effect.action], effect.command and effect.command.place or path.project()
  local branch = effect.branch or (git.default_branches() or {})[1] or "\0"
  if not deed or not is_protected(options, folder, branch) then return end
  if not shell.is_known(branch) or effect.command and effect.command.via then
    local subject = ("this call: it may %s a protected branch on the server."):format(deed)
    return stops.report(
      "branch.protected-push",
      { why = stops.of_subject("guard-git", subject), unsure = true }
    )
  end
  stops.report("branch.protected-push", {
    why = stops.of_deed("guard-git", ("%s %s: that branch is protected."):format(deed, branch)),
    instead = "Use another branch, and open a pull request.",
    hint = "guard-git stopped a call. To change this rule, set its `protected` option.",
  })
end
