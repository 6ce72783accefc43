-- Finds a Git repository by reading its files, as gitrepository-layout(5) has them.

local filesystem = require("base.filesystem")
local pathname = require("base.pathname")

local M = {}

---@class base.Repository
---@field root string the working tree
---@field git_dir string its own HEAD and index
---@field common_dir string what its worktrees share

---The first line of a small file.
---@param name string
---@return string?
function M.line(name)
  local status = filesystem.stat(name)
  local text = status and status.type == "file" and filesystem.slice(name, 0, 4096)
  return text and text:match("^[^\r\n]*") or nil
end

---@param p string
---@param base string
---@return string?
local function resolve(p, base) return pathname.resolve(pathname.absolute(p, base)) end

---@param start string absolute
---@return base.Repository?
function M.find(start)
  local root = pathname.resolve(start)
  while root do
    local git_dir = pathname.join(root, ".git") ---@type string?
    local pointer = (M.line(git_dir --[[@as string]]) or ""):match("^gitdir: (.+)")
    git_dir = resolve(pointer or git_dir --[[@as string]], root)
    if git_dir and filesystem.stat(git_dir .. "/HEAD") then
      local common_dir = resolve(M.line(git_dir .. "/commondir") or ".", git_dir)
      return { root = root, git_dir = git_dir, common_dir = common_dir or git_dir }
    end
    root = root ~= "/" and pathname.dirname(root) or nil
  end
end

---The working trees that a repository lists as its own, the main one first.
---@param repository base.Repository
---@return string[]
function M.worktrees(repository)
  local common = repository.common_dir
  local roots = { repository.git_dir == common and repository.root or common:match("^(.*)/%.git$") }
  for _, name in ipairs(filesystem.list(common .. "/worktrees") or {}) do
    local entry = common .. "/worktrees/" .. name
    local pointer = M.line(entry .. "/gitdir")
    roots[#roots + 1] = pointer and resolve(pointer .. "/..", entry)
  end
  return roots
end

---The names of the refs below a prefix such as "refs/heads/", loose or packed.
---@param repository base.Repository
---@param prefix string
---@return table<string, true> # without the prefix
function M.refs(repository, prefix)
  local names, top = {}, repository.common_dir .. "/" .. prefix
  local function add_below(folder)
    for _, name in ipairs(filesystem.list(top .. folder) or {}) do
      local inner = (filesystem.stat(top .. folder .. name) or {}).type == "directory"
      if inner then
        add_below(folder .. name .. "/")
      else
        names[folder .. name] = true
      end
    end
  end
  add_below("")
  local packed = filesystem.read(repository.common_dir .. "/packed-refs") or ""
  for name in packed:gmatch(" " .. prefix .. "([^\r\n]+)") do
    names[name] = true
  end
  return names
end

---The project's place in another worktree of its repository, if `cwd` is in one.
---A .git file proves nothing, since anyone can write one: the repository must list it.
---@param project string resolved
---@param cwd string
---@return string?
function M.counterpart(project, cwd)
  local there = M.find(cwd)
  local here = there and there.root ~= project and M.find(project)
  if not there or not here or here.root == there.root then return nil end
  for _, root in ipairs(M.worktrees(here)) do
    if root == there.root then return pathname.join(root, pathname.relative(project, here.root)) end
  end
end

return M ---@lazy
