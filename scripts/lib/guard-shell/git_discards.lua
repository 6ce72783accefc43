-- What a Git command would discard or overwrite, as far as its words and the repository tell.

local git = require("git")
local git_effect = require("git_effects")
local path = require("path")
local shell = require("shell")

local discards = {}

---A trunk is never taken for new, whatever the repository has yet.
local TRUNKS = { main = true, master = true }

---@param call guard.Call
---@param name string
---@return boolean? # nil if that cannot be determined
local function has_branch(call, name)
  local here = not (
    not shell.is_known(call.place)
    or call.flags["--git-dir"]
    or call.command.remote
  )
  local branches = here and git.branches(call.place)
  if not branches then return nil end
  for _, branch in ipairs(branches) do
    if path.fold(branch) == path.fold(name) then return true end
  end
  return name == git.branch(call.place)
end

---@param call guard.Call
---@return boolean # whether the command discards anything
function discards.any(call)
  return (git_effect(call.effects, call.command) or {}).action == "discard"
end

---The paths whose changes a checkout or a restore discards.
---@param call guard.Call
---@return string[]
function discards.paths(call) return (git_effect(call.effects, call.command) or {}).paths or {} end

---Whether paths stand for the whole working tree.
---@param paths string[]
---@return boolean
function discards.is_all(paths)
  for _, name in ipairs(paths) do
    if name:find("^[.:/*]+$") or name == path.project() then return true end
  end
  return false
end

---Whether the branch that a command would force is one that does not exist yet.
---@param call guard.Call
---@return boolean
function discards.makes_branch(call)
  local flags, subcommand = call.flags, call.subcommand[1]
  local moves = subcommand == "branch" and (flags["-m"] or flags["-c"])
  local name = subcommand == "checkout" and flags["-B"]
    or subcommand == "switch" and flags["-C"]
    or call.operands[moves and #call.operands or 1]
  if flags["-d"] or flags["-D"] or type(name) ~= "string" then return false end
  for _, word in ipairs(call.command.words) do
    if not word.known and word.text:find(name, 1, true) then return false end
  end
  name = name:gsub("^refs/heads/", "")
  return not TRUNKS[name] and has_branch(call, name) == false
end

return discards
