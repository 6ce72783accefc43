-- What a Git command would discard or overwrite, as far as its words and the repository tell.

local fs = require("fs")
local git = require("git")
local path = require("path")

local discards = {}

---A trunk is never taken for new, whatever the repository has yet.
local TRUNKS = { main = true, master = true }

---@param call guard.Call
---@param name string
---@return boolean? # nil if that cannot be determined
local function has_branch(call, name)
  local here = not (
    call.place:find("\0", 1, true)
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

---The paths whose changes a checkout or a restore discards.
---@param call guard.Call
---@return string[]
function discards.paths(call)
  local flags, operands = call.flags, call.operands
  local first = (call.dashes or 1) + 1
  if call.subcommand[1] == "restore" then
    first = (flags["-W"] or not flags["-S"]) and 1 or math.maxinteger
  elseif flags["-b"] or flags["-B"] or flags["--orphan"] then
    first = call.dashes and first or math.maxinteger
  elseif not call.dashes and #operands == 1 then -- a branch, unless it looks like a file or is one
    local name = operands[1]
    local looks = name:find("^[.:/]")
      or name:find("[*]")
      or name:find("/$")
      or name:find("%a%.[a-w]%l?%l?%l?$")
    local known = call.words[1].known and not call.place:find("\0", 1, true)
    local is_file = looks or known and fs.stat(path.join(call.place, name))
    if is_file and not (known and has_branch(call, name)) then first = 1 end
  end
  if flags["--pathspec-from-file"] and call.subcommand[1] == "checkout" then return { "…" } end
  local paths = table.move(operands, first, #operands, 1, {})
  if first <= #operands + 1 and (flags["--pathspec-from-file"] or flags["-p"]) then
    paths[#paths + 1] = "…"
  end
  return paths
end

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
