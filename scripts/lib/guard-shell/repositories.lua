-- What the disk tells of repositories: which a folder holds, and which are throwaways.

local fs = require("fs")
local git = require("git")
local path = require("path")
local scratch = require("scratch")
local secrets = require("secrets")
local shell = require("shell")

local repositories = {}

---Tools fill these, and can fetch again the clones that they keep there.
-- stylua: ignore
local FETCHED = {
  node_modules = true, bower_components = true, [".venv"] = true, venv = true, [".tox"] = true, vendor = true,
  deps = true, _deps = true, _build = true, [".build"] = true, target = true, [".terraform"] = true, Pods = true,
  [".next"] = true, [".cache"] = true, [".terragrunt-cache"] = true, [".dart_tool"] = true,
}
local MAX_DEPTH, MAX_ENTRIES = 4, 2000

---The nearest repository or worktree in a folder of the project.
---@param top string
---@return string?
local function within(top)
  local own = git.root(path.project())
  for _, root in ipairs(git.worktrees(path.project()) or {}) do
    if root ~= own and path.inside(root, top) and fs.stat(root) then return root end
  end
  local queue, depths, entries = { top }, { [top] = 1 }, 0
  for _, folder in ipairs(queue) do
    if folder ~= own and fs.stat(folder .. "/.git") then return folder end
    local descends = depths[folder] < MAX_DEPTH and not FETCHED[path.basename(folder)]
    for _, name in ipairs(descends and entries < MAX_ENTRIES and fs.list(folder) or {}) do
      local child = folder .. "/" .. name
      entries = entries + 1
      local is_folder = entries < MAX_ENTRIES and (fs.stat(child) or {}).type == "directory"
      if is_folder and path.resolve(child) == child then
        queue[#queue + 1], depths[child] = child, depths[folder] + 1
      end
    end
  end
end

---@param place string? a shape
---@param disposable string[]
---@return boolean
function repositories.is_disposable(place, disposable)
  if not place or not place:find("^/") then return false end
  place = path.resolve((place:gsub("\0", "x"))) or place
  for _, folder in ipairs(disposable) do
    if path.inside(place, folder) and not path.inside(path.project(), folder) then return true end
  end
  return scratch.holds(place)
end

---The repository or worktree that goes when a folder is deleted. Of a symlink, only the link goes.
---@param folder string
---@param disposable string[]
---@return string?
function repositories.taken_with(folder, disposable)
  local top = path.join(path.resolve(path.dirname(folder)) or "/", path.basename(folder))
  local found = path.resolve(top) == top and within(top) or nil
  return not repositories.is_disposable(found, disposable) and found or nil
end

---@param p string
---@param other string
---@return boolean # whether they hold the same; outside the project, only their sizes can be compared
local function is_copy(p, other)
  if (fs.stat(p) or {}).size ~= (fs.stat(other) or {}).size then return false end
  return not (path.inside(p) and path.inside(other)) or fs.read(p) == fs.read(other)
end

---@param top string a worktree
---@param roots string[] all of them
---@return string?
local function only_secret_in(top, roots)
  for _, p in ipairs(secrets.below(top)) do
    local is_kept = path.resolve(p) ~= p or not git.ignores(p) or not secrets.in_file(p)[1]
    for _, root in ipairs(roots) do
      is_kept = is_kept or root ~= top and is_copy(p, path.join(root, path.relative(p, top)))
    end
    if not is_kept then return p end
  end
end

---A file with secrets that Git ignores in a worktree, and of which no other worktree has a copy.
---@param named string the worktree's path, or the end of it; a shape
---@return string?
function repositories.only_secret(named)
  local roots, start = git.worktrees(path.project()) or {}, named:match("^([^\0]*)\0")
  for i = 2, #roots do
    local root = roots[i]
    local is_meant = start and root:sub(1, #start) == start
      or not start
        and (path.inside(named, root) or not fs.stat(named) and path.basename(root) == path.basename(
          named
        ))
    local found = is_meant and only_secret_in(root, roots)
    if found then return found end
  end
end

---Whether a Git command works on a throwaway. A worktree shares all but its files with the
---repository that it belongs to, and so does a plain folder in one.
---@param call guard.Call
---@return boolean
function repositories.is_throwaway(call)
  local command, flags = call.command, call.flags
  if call.subcommand[1] == "worktree" and call.words[1] then
    return repositories.is_disposable(shell.path(call, call.words[1]), call.disposable)
  end
  local elsewhere = flags["--git-dir"] or flags["--work-tree"] or command.remote
  if elsewhere or command.env.GIT_DIR ~= nil or command.env.GIT_WORK_TREE ~= nil then
    return false
  end
  if not repositories.is_disposable(call.place, call.disposable) then return false end
  local main = (git.worktrees((call.place:gsub("\0", "x"))) or {})[1]
  return not main or repositories.is_disposable(main, call.disposable)
end

return repositories
