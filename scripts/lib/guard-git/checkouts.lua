-- The working trees as the commands of one call leave them: which branch each is on, and which
-- there are. A name is a shape, so "\0" is one that cannot be determined.

local fs = require("fs")
local git = require("git")
local path = require("path")
local scratch = require("scratch")
local shell = require("shell")

local M = {}

---@class guard.Checkout
---@field root string
---@field branch string? nil if HEAD is detached
---@field previous string? what `-` stands for
---@field attempt { command: shell.Command, from: string?, to: string }? a switch that may have failed
---@field branches table<string, true>
---@field settings table<string, string[]> those that the call itself has made
---@field exempt boolean? it is a fixture, or the call itself has begun the repository

---By their roots.
---@alias guard.Checkouts table<string, guard.Checkout>

---@param word shell.Word
---@return string
local function shape_of(word) return word.shape or word.text end

---@param checkouts guard.Checkouts
---@param place string
---@param checkout table
---@return guard.Checkout
local function add(checkouts, place, checkout)
  checkout.root, checkout.previous = shell.is_known(place) and path.resolve(place) or place, "\0"
  checkout.branches, checkout.settings = checkout.branches or {}, checkout.settings or {}
  checkout.exempt = checkout.exempt or scratch.holds(checkout.root)
  checkouts[checkout.root] = checkout
  return checkout
end

---The working tree that a folder lies in.
---@param checkouts guard.Checkouts
---@param place string a shape
---@return guard.Checkout
function M.find(checkouts, place)
  if not shell.is_known(place) then
    return checkouts[place] or add(checkouts, place, { branch = "\0" })
  end
  local folder = path.resolve(place) or place
  local root = git.root(folder) or "/"
  while not checkouts[folder] and #folder > #root do
    folder = path.dirname(folder)
  end
  if checkouts[folder] then return checkouts[folder] end
  if root == "/" then return add(checkouts, place, {}) end
  local branch, message = git.branch(root)
  local checkout =
    add(checkouts, root, { branch = branch or message ~= "HEAD is detached" and "\0" or nil })
  for _, name in ipairs(git.branches(root) or {}) do
    checkout.branches[name] = true
  end
  return checkout
end

---@param command shell.Command
---@param earlier shell.Command? or a wrapper around it
---@return boolean # whether the command runs only if the earlier one has succeeded
local function waits_for(command, earlier)
  for _, condition in ipairs(command.runs_if) do
    if condition.succeeded and condition.command == earlier then return true end
  end
  return earlier ~= nil and waits_for(command, earlier.wrapper)
end

---Sets the branch that a command meets, after a switch that may have failed.
---@param checkout guard.Checkout
---@param command shell.Command
function M.prepare(checkout, command)
  local attempt = checkout.attempt
  if not attempt or checkout.branch ~= attempt.from and checkout.branch ~= attempt.to then
    return
  end
  checkout.branch = waits_for(command, attempt.command) and attempt.to or attempt.from
end

---@param call guard.GitCall
---@param branch string
local function try_to_go(call, branch)
  local checkout = call.checkout
  local from = checkout.attempt and checkout.attempt.from or checkout.branch
  checkout.attempt, checkout.branch = { command = call.command, from = from, to = branch }, branch
end

---@param checkout guard.Checkout
---@param branch string?
local function go(checkout, branch)
  checkout.previous, checkout.branch, checkout.attempt = checkout.branch, branch, nil
  if branch then checkout.branches[branch] = true end
end

---Notes a branch's upstream, if a start point or an option names one of a remote.
---@param call guard.GitCall
---@param branch string?
---@param start string?
local function track(call, branch, start)
  local upstream = branch
    and not call.own["--no-track"]
    and (start or ""):gsub("^refs/remotes/", ""):match("^[^/]+/(.+)")
  if upstream and not call.checkout.branches[start] then
    call.checkout.settings[("branch.%s.merge"):format(branch):lower()] =
      { "refs/heads/" .. upstream }
  end
end

---Each follows one subcommand, and gives the name of the branch that it makes or takes over.
---@type table<string, fun(call: guard.GitCall, checkouts: guard.Checkouts): string?>
local MOVES = {}

function MOVES.switch(call)
  local checkout, own = call.checkout, call.own
  local new = (own["-c"] or own["-b"] or own["--orphan"] or {})[1]
  local made = new or (own["-C"] or own["-B"] or {})[1]
  if made then
    track(call, made, call.operands[1])
    if new and checkout.branches[new] then
      try_to_go(call, made)
    else
      go(checkout, made)
    end
    return made
  end
  if own["-d"] then return go(checkout, nil) end
  local name = call.words[1] and shape_of(call.words[1])
  local restores = call.effect
    and call.effect.paths
    and (call.words[2] or call.dashes or not checkout.branches[name])
  if not name or name == "HEAD" or restores then return end
  if name == "-" or name == "@{-1}" then return go(checkout, checkout.previous) end
  if own["-t"] then name = name:match("/(.*)") or name end
  -- A name that is no local branch may be a remote's, or a slip that leaves HEAD where it is.
  if checkout.branches[name] or not shell.is_known(name) or call.protects(name) then
    return go(checkout, name)
  end
  try_to_go(call, name)
end
MOVES.checkout = MOVES.switch

---With any other option, `git branch` lists, deletes or configures.
-- stylua: ignore
local MAKING = {
  ["-f"] = true, ["-t"] = true, ["--track"] = true, ["--no-track"] = true, ["-q"] = true, ["--quiet"] = true,
  ["-m"] = true, ["-M"] = true, ["-c"] = true, ["-C"] = true,
}

function MOVES.branch(call)
  local checkout, own, words = call.checkout, call.own, call.words
  if own["-u"] then track(call, call.operands[1] or checkout.branch, own["-u"][1]) end
  for name in pairs(own) do
    if not MAKING[name] then return end
  end
  local renames = own["-m"] or own["-M"]
  local word = words[(renames or own["-c"] or own["-C"]) and #words or 1]
  if not word then return end
  local name = shape_of(word)
  if renames and (#words == 1 or words[1].text == checkout.branch) then checkout.branch = name end
  checkout.branches[name] = true
  return name
end

function MOVES.worktree(call, checkouts)
  local folder, start, own = call.words[1], call.words[2], call.own
  if call.subcommand[2] ~= "add" or not folder then return end
  local detached = own["-d"] or own["--detach"]
  local made = (own["-b"] or own["-B"] or {})[1]
  if not (made or start or detached) then made = path.basename(shape_of(folder)) end
  local branch = made or not detached and shape_of(start) or nil
  local branches, settings = call.checkout.branches, call.checkout.settings
  track(call, made, start and start.text)
  add(checkouts, call.path(folder), { branch = branch, branches = branches, settings = settings })
  return made
end

function MOVES.config(call)
  local first = call.operands[1] == "set" and 2 or 1
  local key, value = call.operands[first], call.words[first + 1]
  if value then call.checkout.settings[key:lower()] = { shape_of(value) } end
end

function MOVES.init(call, checkouts)
  local named = call.own["-b"] or call.own["--initial-branch"]
  local folder = call.words[named and not named[1] and 2 or 1]
  local place = folder and call.path(folder) or call.place
  if not shell.is_known(place) or not fs.stat(place .. "/.git") then
    add(checkouts, place, { exempt = true })
  end
end

function MOVES.clone(call, checkouts)
  if not call.words[1] then return end
  local name = shape_of(call.words[1]):gsub("/*$", ""):gsub("%.git$", ""):match("[^/:]*$")
  add(checkouts, call.path(call.words[2] or name), { branch = (call.own["-b"] or {})[1] or "\0" })
end

function MOVES.stash(call)
  local name = call.subcommand[2] == "branch" and call.words[1] and shape_of(call.words[1])
  if name then go(call.checkout, name) end
  return name or nil
end

---Follows a command to the branch that it leaves checked out.
---@param checkouts guard.Checkouts
---@param call guard.GitCall
---@return string? made the branch that it makes, if there is none of that name yet
function M.follow(checkouts, call)
  local move, before = MOVES[call.subcommand[1]], {}
  if not move then return nil end
  for name in pairs(call.checkout.branches) do
    before[name] = true
  end
  local made = move(call, checkouts)
  return made and not before[made] and made or nil
end

return M
