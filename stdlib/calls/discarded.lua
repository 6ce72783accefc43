-- The files that a Git discard would take, as Git itself lists them.

local arguments = require("shell.programs.arguments")
local filesystem = require("base.filesystem")
local git_query = require("base.git_query")
local is_known = require("base.is_known")
local pathname = require("base.pathname")
local run = require("runtime.run")
local tables = require("base.tables")

local M = {}

local EVERYTHING = { ":/" }

---@class tool.Loss
---@field paths string[] absolute; a folder stands for all that is in it
---@field complete boolean false if more could go: a staged version, a stash, or a submodule's changes

---@param command shell.Command
---@return boolean # whether it may work on another tree or index than its folder's
local function is_redirected(command)
  for name in pairs(command.env) do
    if git_query.is_misleading(name .. "=") then return true end
  end
  local flags = { "--git-dir", "--work-tree", "--icase-pathspecs", "--literal-pathspecs" }
  return arguments.has(arguments.read(command), flags) and true or false
end

---@param effect tool.GitEffect
---@return string[]? # nil if that is all of them, or if they are not known
local function pathspecs(effect)
  for _, word in ipairs(effect.command.words) do
    if not word.known then return nil end
  end
  return effect.paths and not tables.set(effect.paths)["…"] and effect.paths or nil
end

---The Git commands before this one that may change the index, which Git cannot be asked about yet.
---@param effect tool.GitEffect
---@param commands shell.Command[]
---@return table<string, true> # their subcommands, and "forced" if one has --force
local function earlier_changes(effect, commands)
  local names = {}
  for _, command in ipairs(commands) do
    if command == effect.command then break end
    local reading = command.program == "git" and arguments.read(command)
    local name = reading and reading.subcommand[1]
    if
      reading
      and name
      and (name == "stash" and reading.operands[1] or not reading.record.read_only)
    then
      names[name], names.forced = true, names.forced or reading.flags["-f"] and true
    end
  end
  return names
end

---@param effect tool.GitEffect
---@param query base.GitQuery
---@return string[] names from the root
local function untracked(effect, query)
  local paths = pathspecs(effect)
  local options = { "ls-files", "-z", "--full-name", "--others" }
  options[#options + 1] = not effect.ignored and "--exclude-standard" or nil
  options[#options + 1] = not paths and "--directory" or nil
  return query(options, paths or effect.paths and EVERYTHING)
end

---@param effect tool.GitEffect
---@param query base.GitQuery
---@param earlier table<string, true>
---@return string[] names from the root
---@return boolean complete
local function changed(effect, query, earlier)
  local paths, names, complete =
    pathspecs(effect) or EVERYTHING, {}, not (earlier.stash or earlier.add and earlier.forced)
  local replaces_index = effect.index or earlier.reset or earlier.restore or earlier.rm
  local status = { "status", "-z", "--porcelain", "--no-renames", "--ignore-submodules" }
  status[#status + 1] = earlier.add and "-uall" or "-uno" -- those may be tracked by then
  for _, item in ipairs(query(status, paths)) do
    names[#names + 1] = item:sub(4)
    complete = complete and not (replaces_index and item:find("^[^ D?]"))
  end
  for _, item in ipairs(query({ "ls-files", "-z", "--full-name", "--stage", "-v" }, paths)) do
    names[#names + 1] = item:match("^[%lS] 1[02].-\t(.*)") -- Git is told not to look at this one
    complete = complete and not item:find("^. 160000")
  end
  if effect.source and effect.source ~= "HEAD" then -- it may have files that are untracked here
    local diff = { "diff-index", "-z", "--cached", "--name-only", "--end-of-options" }
    local source = effect.source:gsub("^%-$", "@{-1}")
    tables.extend(names, query(tables.extend(diff, { source }), paths))
  end
  return names, complete
end

---@param effect tool.GitEffect
---@param commands shell.Command[]
---@return tool.Loss
local function find(effect, commands)
  if not is_known(effect.folder) or effect.command.remote or is_redirected(effect.command) then
    error("its repository cannot be determined", 0)
  end
  if effect.what == "stash" or not (effect.repository and filesystem.stat(effect.folder)) then
    return { paths = {}, complete = false }
  end
  local query, earlier =
    git_query.open(effect.folder, run.time_for_child), earlier_changes(effect, commands)
  local names, complete
  if effect.what == "changes" then
    names, complete = changed(effect, query, earlier)
  else
    names, complete = untracked(effect, query), not next(earlier)
    if not complete then -- a file may be untracked by then
      tables.extend(names, (changed(effect, query, earlier)))
    end
  end
  local function absolute(name) return pathname.join(effect.repository, name) end
  return { paths = tables.map(tables.keys(tables.set(names)), absolute), complete = complete }
end

---@param effect tool.GitEffect a discard
---@param commands shell.Command[] all of the call's
---@return fun(): tool.Loss?, string? # asks Git at its first call
function M.lazily(effect, commands)
  local ok, result
  return function()
    if ok == nil then
      ok, result = pcall(find, effect, commands)
    end
    if ok then return result end
    return nil, result --[[@as string]]
  end
end

return M ---@lazy
