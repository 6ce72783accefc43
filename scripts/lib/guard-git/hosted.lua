-- What guard-git says about changing a repository through its host.

local git = require("git")
local is_protected = require("guard-git.is_protected")
local path = require("path")
local shell = require("shell")

local DEEDS = { write = "write to", merge = "merge into" }

---@param effect tool.HostedEffect
---@param options table
return function(effect, options)
  if effect.action == "unprotect" then
    return ask(
      "guard-git asks about this call: it changes how the repository's branches are protected."
    )
  end
  local deed, folder =
    DEEDS[effect.action], effect.command and effect.command.place or path.project()
  local branch = effect.branch or (git.default_branches() or {})[1] or "\0"
  if not deed or not is_protected(options, folder, branch) then return end
  if not shell.is_known(branch) or effect.command and effect.command.via then
    return ask(
      ("guard-git asks about this call: it may %s a protected branch on the server."):format(deed)
    )
  end
  tell_user("guard-git stopped a call. Its option protected sets that rule.")
  deny(
    ("guard-git refused to %s %s: that branch is protected. Use another branch, and open a pull \z
    request."):format(deed, branch)
  )
end
