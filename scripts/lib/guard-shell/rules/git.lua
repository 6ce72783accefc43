-- Rules: Git.

local shell = require("shell")

---The values that `-c` or the environment gives to the settings whose names match.
---@param call guard.Call
---@param pattern string
---@return string[]
local function settings(call, pattern)
  local command, values = call.command, {}
  for _, given in ipairs(call.given) do
    local key, value = (given.name == "-c" and given.value or ""):match("^([^=]*)=?(.*)")
    if key:lower():find(pattern) then values[#values + 1] = value end
  end
  for name, key in pairs(command.env) do
    local value = name:find("^GIT_CONFIG_KEY_") and command.env[name:gsub("KEY", "VALUE")]
    if key and value and key:lower():find(pattern) then values[#values + 1] = value end
  end
  return values
end

---@param call guard.Call
---@param mark string
---@return string? refspec
local function refspec(call, mark)
  for _, operand in ipairs(call.operands) do
    if operand:find(mark) then return operand end
  end
end

local function discards() return require("guard-shell.git_discards") end
local function repositories() return require("guard-shell.repositories") end

---@param call guard.Call
---@return boolean
local function throwaway(call) return repositories().is_throwaway(call) end

local HOOKED = "git commit|push|merge|rebase|am|pull|cherry-pick"
local STASH = "`git stash -u` sets the changes aside and keeps them."

---@type guard.Family
return {
  rules = {
    {
      id = "git.reset-hard",
      match = "git reset --hard",
      unless = throwaway,
      why = "it permanently discards all uncommitted changes",
      instead = STASH .. " `git reset --keep` moves the branch without losing any.",
    },
    {
      id = "git.clean",
      match = "git clean !-n|-i",
      when = function(call)
        return call.flags["-f"] ~= nil or settings(call, "requireforce")[1] ~= nil
      end,
      unless = throwaway,
      why = "it deletes untracked files, which Git cannot restore",
      instead = "`git clean -n` lists them. Remove the unwanted ones by name.",
    },
    {
      id = "git.discard-all",
      match = "git checkout|restore|switch",
      when = function(call)
        return call.flags["-f"] ~= nil
          or call.subcommand[1] ~= "switch" and discards().is_all(discards().paths(call))
      end,
      unless = throwaway,
      why = "it permanently discards all uncommitted changes",
      instead = STASH,
    },
    {
      id = "git.discard-files",
      level = "ask",
      undoable = true,
      match = "git checkout|restore !--ours|-f",
      when = function(call)
        local paths = discards().paths(call)
        return paths[1] ~= nil and not discards().is_all(paths)
      end,
      unless = throwaway,
      why = "it discards the uncommitted changes to these files",
      instead = STASH,
    },
    {
      id = "git.reverse-diff",
      level = "ask",
      match = { "git apply", "patch" },
      when = function(call) return discards().any(call) end,
      unless = throwaway,
      why = "it applies the uncommitted changes in reverse, which discards them",
      instead = STASH,
    },
    {
      id = "git.worktree-secrets",
      level = "ask",
      match = "git worktree remove",
      when = function(call)
        return call.words[1] and repositories().only_secret(shell.path(call, call.words[1]))
      end,
      tool = "ExitWorktree",
      sees = function(_, input)
        return input.action == "remove" and repositories().only_secret(event.cwd)
      end,
      why = "it deletes a worktree that has the only copy of a file with secrets",
      instead = "Ask the user whether to keep that file.",
    },
    {
      id = "git.force-tree",
      level = "ask",
      match = {
        "git reset --merge",
        "git worktree remove -f",
        "git submodule deinit|update -f",
        "git read-tree --reset -u",
        "git checkout-index -f",
        "git rm -f !--cached",
      },
      unless = throwaway,
      why = "it can overwrite or delete uncommitted changes",
      instead = STASH,
    },
    {
      id = "git.discard-worktree",
      level = "ask",
      tool = "ExitWorktree",
      sees = function(_, input) return input.action == "remove" and input.discard_changes == true end,
      why = "it deletes a worktree with its uncommitted changes and unmerged commits",
    },
    {
      id = "git.force-push",
      match = "git push",
      when = function(call)
        return (call.flags["-f"] or call.flags["--mirror"] or refspec(call, "^%+.")) ~= nil
      end,
      why = "it overwrites commits on the remote, including other people's",
      instead = "`--force-with-lease` refuses if the remote has moved.",
    },
    {
      id = "git.delete-remote",
      level = "ask",
      match = "git push",
      when = function(call)
        return (call.flags["-d"] or call.flags["--prune"] or refspec(call, "^:.")) ~= nil
      end,
      why = "it deletes branches or tags on the remote",
    },
    {
      id = "git.stash-clear",
      match = "git stash clear",
      unless = throwaway,
      why = "it destroys every stash",
      instead = "`git stash list` shows them. Drop the unwanted ones by name.",
    },
    {
      id = "git.stash-drop",
      level = "ask",
      match = "git stash drop",
      unless = throwaway,
      why = "it destroys a stash",
    },
    {
      id = "git.delete-branch",
      level = "ask",
      match = {
        "git branch -D !-r",
        "git branch -f !-r",
        "git checkout * -B",
        "git switch * -C",
        "git update-ref -d",
        "git update-ref refs/heads/*",
      },
      unless = function(call) return discards().makes_branch(call) or throwaway(call) end,
      why = "it drops a branch's commits, merged or not",
      instead = "`git branch -d` deletes only what is merged.",
    },
    {
      id = "git.expire-reflog",
      match = "git reflog expire|delete|drop",
      unless = throwaway,
      why = "it destroys the reflog, which is needed to recover lost commits",
      instead = "Git expires old entries automatically.",
    },
    {
      id = "git.prune",
      level = "ask",
      match = "git prune|gc",
      when = function(call)
        return call.subcommand[1] == "prune"
          or call.flags["--prune"] == "now"
          or call.flags["--prune"] == "all"
      end,
      unless = throwaway,
      why = "it destroys unreachable commits immediately",
      instead = "A plain `git gc` keeps the recent ones.",
    },
    {
      id = "git.rewrite-history",
      match = { "git filter-branch|filter-repo !--analyze", "git-filter-repo !--analyze", "bfg *" },
      unless = throwaway,
      why = "it rewrites the whole history",
      instead = "Leave this to the user, in a fresh clone.",
    },
    {
      id = "git.skip-hooks",
      level = "ask",
      match = { HOOKED, "git config ... core.hooks*ath *" },
      when = function(call)
        local env, last = call.command.env, call.operands[#call.operands]
        return call.subcommand[1] == "config" and (last == "" or last == "/dev/null")
          or (call.flags["--no-verify"] or env.SKIP or settings(call, "^core%.hookspath$")[1]) ~= nil
          or (env.HUSKY or env.LEFTHOOK) == "0"
      end,
      unless = throwaway,
      why = "it skips the repository's hooks",
      instead = "Fix the problems that the hooks report.",
    },
    {
      id = "git.unknown",
      level = "ask",
      when = function(call)
        for _, word in ipairs(call.command.program == "git" and call.command.words or {}) do
          if word.text == call.subcommand[1] then return not word.known end
        end
      end,
      why = "its subcommand cannot be determined from the command",
    },
  },
}
