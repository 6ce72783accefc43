-- Git's root, branches and HEAD, read from its files: no process and no grant.
-- Each function takes a folder, by default the event's `cwd`, and gives `nil, message`
-- outside a repository.

local check = require("base.check")
local filesystem = require("base.filesystem")
local project = require("runtime.project")
local repositories = require("base.repository")
local tables = require("base.tables")

local git = {}

---@param folder string?
---@return base.Repository?
---@return string? message
local function find(folder)
  folder = check.expect(folder, "string?", "git: the folder") or project.cwd()
  local repository = repositories.find(project.absolute(folder))
  return repository, not repository and folder .. ": not in a Git repository" or nil
end

---@param folder string?
---@return string? head what the file HEAD says
---@return base.Repository|string repository or the message
local function read_head(folder)
  local repository, message = find(folder)
  if not repository then
    return nil, message --[[@as string]]
  end
  local head = repositories.line(repository.git_dir .. "/HEAD")
  if head == "ref: refs/heads/.invalid" then
    return nil, "the repository keeps its refs in a reftable"
  end
  return head, head and repository or repository.git_dir .. "/HEAD cannot be read"
end

---The top of the working tree.
---@param folder string?
---@return string? root
---@return string? message
function git.root(folder)
  local repository, message = find(folder)
  return repository and repository.root, message
end

---@param folder string?
---@return string? branch nil also if HEAD is detached
---@return string? message
function git.branch(folder)
  local head, message = read_head(folder)
  if not head then
    return nil, message --[[@as string]]
  end
  local branch = head:match("^ref: refs/heads/(.+)")
  return branch, not branch and "HEAD is detached" or nil
end

---The names of the local branches, sorted.
---@param folder string?
---@return string[]? names
---@return string? message
function git.branches(folder)
  local repository, message = find(folder)
  return repository and tables.keys(repositories.refs(repository, "refs/heads/")), message
end

---Other settings may hold credentials.
local OPEN_SETTINGS = { "^alias%.", "^push%.", "^branch%..*%.merge$", "^remote%..*%.push$" }

---The values of a setting that says what a command means, the one in force last.
---@param key string `alias.*`, `push.*`, `branch.NAME.merge` or `remote.NAME.push`, in Git's lower case
---@param folder string?
---@return string[]? values
---@return string? message
function git.config(key, folder)
  check.expect(key, "string", "git.config: the key")
  for _, pattern in ipairs(OPEN_SETTINGS) do
    if key:find(pattern) then
      local repository, message = find(folder)
      return repository and (repositories.settings(repository)[key] or {}), message
    end
  end
  check.misuse("git.config: %s is not among alias.*, push.*, branch.*.merge and remote.*.push", key)
end

---The hash of the commit that is checked out.
---@param folder string?
---@return string? hash nil also before the first commit
---@return string? message
function git.head(folder)
  local value, repository = read_head(folder)
  if not value then
    return nil, repository --[[@as string]]
  end
  local common = repository --[[@as base.Repository]].common_dir
  for _ = 1, 5 do -- as many symbolic refs as Git follows
    local ref = value and value:match("^ref: (refs/.+)")
    if not ref or ref:find("..", 1, true) then break end
    value = repositories.line(common .. "/" .. ref)
    if not value then
      local packed = filesystem.read(common .. "/packed-refs") or ""
      local at = packed:find(" " .. ref .. "\n", 1, true)
      value = at and packed:sub(math.max(at - 64, 1), at - 1):match("[^\n]*$")
    end
  end
  local hash = value and value:match("^%x+$")
  return hash, not hash and "there is no commit yet" or nil
end

---The roots of all the repository's working trees, the main one first.
---@param folder string?
---@return string[]? roots
---@return string? message
function git.worktrees(folder)
  local repository, message = find(folder)
  return repository and repositories.worktrees(repository), message
end

return git ---@lazy
