-- What Git commands do to a repository: discard work, stage, commit, or push.

local arguments = require("shell.programs.arguments")
local discarded = require("calls.discarded")
local filesystem = require("base.filesystem")
local is_known = require("base.is_known")
local pathname = require("base.pathname")
local place = require("shell.eval.place")
local repositories = require("base.repository")
local staged = require("calls.staged")
local tables = require("base.tables")

local M = {}

---@class tool.GitEffect
---@field action "discard"|"stage"|"commit"|"push"
---@field what "changes"|"untracked"|"stash"|nil that a discard loses
---@field paths string[]? as Git is given them, from `folder`; nil is the whole tree, and "…" is unknown
---@field source string? the commit that a discard takes the files from, if not the index
---@field index boolean? whether a discard replaces the staged versions too
---@field ignored boolean? whether it takes ignored files too
---@field lost (fun(): tool.Loss?, string?)? for a discard: asks Git what would go
---@field staged (fun(): tool.StagedFile[])? for `git add` and `git commit -a`
---@field folder string where Git works; a shape
---@field repository string? its root, if that is known
---@field command shell.Command

---Whether the first operand of a checkout names a file, and not a branch.
---@param reading shell.Reading
---@param folder string
---@param repository base.Repository?
---@return boolean
local function names_file(reading, folder, repository)
  local name, is_literal = reading.operands[1], arguments.words(reading)[1].known
  local is_file = name:find("^[.:/]")
    or name:find("[*]")
    or name:find("/$")
    or name:find("%a%.[a-w]%l?%l?%l?$")
    or is_literal and is_known(folder) and filesystem.stat(pathname.join(folder, name))
  if not (is_file and is_literal and repository) then return is_file and true or false end
  for branch in pairs(repositories.refs(repository, "refs/heads/")) do
    if pathname.fold(branch) == pathname.fold(name) then return false end
  end
  return repositories.line(repository.git_dir .. "/HEAD") ~= "ref: refs/heads/" .. name
end

---@param reading shell.Reading
---@param first integer the first operand that is a path
---@return table? # a discard of those, if there are any
local function discard_paths(reading, first)
  local paths = tables.slice(reading.operands, first)
  if reading.flags["--pathspec-from-file"] or reading.flags["-p"] then paths[#paths + 1] = "…" end
  return paths[1] and { action = "discard", what = "changes", paths = paths }
end

---@param holds any
---@param what string
---@return table?
local function discard_all(holds, what) return holds and { action = "discard", what = what } or nil end

---By subcommand.
---@type table<string, fun(reading: shell.Reading, folder: string, repository: base.Repository?): table?>
local EFFECTS = {}

---@param effect table?
---@param source any the commit that replaces the files and their staged versions
---@return table? effect
local function from_commit(effect, source)
  if effect and source then
    effect.source, effect.index = source, true
  end
  return effect
end

function EFFECTS.checkout(reading, folder, repository)
  local flags, first = reading.flags, (reading.dashes or 1) + 1
  local creates = not reading.dashes and (flags["-b"] or flags["-B"] or flags["--orphan"])
  local may_be_file = not (creates or reading.dashes) and reading.operands[1]
  if may_be_file and names_file(reading, folder, repository) then first = 1 end
  local source = first > 1 and reading.operands[1]
  return not creates and from_commit(discard_paths(reading, first), source)
    or from_commit(discard_all(flags["-f"], "changes"), source or "HEAD")
end

function EFFECTS.restore(reading)
  local flags = reading.flags
  local effect = (flags["-W"] or not flags["-S"]) and discard_paths(reading, 1) or nil
  if effect then
    effect.source, effect.index = flags["-s"] or flags["-S"] and "HEAD", flags["-S"] and true
  end
  return effect
end

function EFFECTS.switch(reading)
  return from_commit(discard_all(reading.flags["-f"], "changes"), reading.operands[1] or "HEAD")
end

function EFFECTS.reset(reading)
  local discards = reading.flags["--hard"] or reading.flags["--merge"]
  return from_commit(discard_all(discards, "changes"), reading.operands[1] or "HEAD")
end

function EFFECTS.clean(reading)
  local effect = discard_all(not reading.flags["-n"], "untracked")
  if effect then
    effect.paths = reading.operands[1] and reading.operands
    effect.ignored = arguments.has(reading, { "-x", "-X", "-e" }) and true or nil
  end
  return effect
end

function EFFECTS.stash(reading)
  return discard_all(reading.subcommand[2] == "drop" or reading.subcommand[2] == "clear", "stash")
end

function EFFECTS.add(reading) return not reading.flags["-n"] and { action = "stage" } or nil end

---The `git diff` of the uncommitted changes that a command is fed.
---@param command shell.Command
---@return shell.Reading?
local function own_diff(command)
  local feeders = tables.copy(command.stdin and command.stdin.commands or {})
  for _, word in ipairs(command.words) do
    tables.extend(feeders, word.commands or {})
  end
  for _, feeder in ipairs(feeders) do
    local diff = feeder.program == "git" and arguments.read(feeder)
    if diff and diff.subcommand[1] == "diff" then
      local revisions, folder = 0, place.within(diff)
      for i = 1, diff.dashes or #diff.operands do
        local name = diff.operands[i]
        if not place.type_of(place.of(name, folder)) then
          revisions = revisions + (name:find("%.%.") and 2 or 1)
        end
      end
      return revisions < 2 and diff or nil -- one between two commits can be made again
    end
    if feeder.program ~= "tee" and own_diff(feeder) then return own_diff(feeder) end
  end
end

---Applying the uncommitted changes in reverse takes them out of the files.
function EFFECTS.apply(reading)
  local diff = own_diff(reading.command)
  local is_idle =
    arguments.has(reading, { "--check", "--cached", "--stat", "--numstat", "--dry-run" })
  if not diff or is_idle or not reading.flags["-R"] == not diff.flags["-R"] then return nil end
  return diff.dashes and discard_paths(diff, diff.dashes + 1) or discard_all(true, "changes")
end

function EFFECTS.commit(reading)
  local is_idle =
    arguments.has(reading, { "--dry-run", "--abort", "--quit", "--no-commit", "--squash" })
  return (not is_idle or reading.subcommand[1] == "commit" and not reading.flags["--dry-run"])
      and { action = "commit" }
    or nil
end
EFFECTS.am, EFFECTS.merge, EFFECTS.pull = EFFECTS.commit, EFFECTS.commit, EFFECTS.commit

function EFFECTS.revert(reading, ...)
  return not reading.flags["-n"] and EFFECTS.commit(reading, ...) or nil
end
EFFECTS["cherry-pick"] = EFFECTS.revert

function EFFECTS.push(reading) return not reading.flags["-n"] and { action = "push" } or nil end

---@param command shell.Command one of Git's, or `patch`
---@param call calls.Call
---@param commands shell.Command[] all of the call's
---@return tool.GitEffect?
function M.effect_of(command, call, commands)
  local reading = arguments.read(command)
  local find = EFFECTS[command.program == "patch" and "apply" or reading.subcommand[1]]
  if not find or reading.flags["--help"] then return nil end
  local folder = place.within(reading)
  local is_here = is_known(folder) and not (reading.flags["--git-dir"] or command.remote)
  local repository = is_here and repositories.find(folder) or nil
  local effect = find(reading, folder, repository)
  if not effect then return nil end
  effect.folder, effect.repository, effect.command = folder, repository and repository.root, command
  if effect.action == "discard" then effect.lost = discarded.lazily(effect, commands) end
  if effect.action == "stage" or reading.subcommand[1] == "commit" and reading.flags["-a"] then
    function effect.staged() return staged.files(call, reading) end
  end
  return effect
end

return M ---@lazy
