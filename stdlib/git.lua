-- Git's root, branches and HEAD, read from its files: no process and no grant.
-- Each function takes a folder, by default the event's `cwd`, and gives `nil, message`
-- outside a repository.

local check = require("base.check")
local file = require("host.file")
local filesystem = require("base.filesystem")
local git_index = require("base.git_index")
local git_settings = require("base.git_settings")
local Ignores = require("base.git_ignore")
local pathname = require("base.pathname")
local project = require("runtime.project")
local repositories = require("base.repository")
local run = require("runtime.run")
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

---The default branches of the remotes, as they were when the repository was cloned. Sorted.
---@param folder string?
---@return string[]? names
---@return string? message
function git.default_branches(folder)
  local repository, message = find(folder)
  if not repository then return nil, message end
  local top, names = repository.common_dir .. "/refs/remotes/", {}
  for _, remote in ipairs(filesystem.list(top) or {}) do
    local name = (repositories.line(top .. remote .. "/HEAD") or ""):match(
      "^ref: refs/remotes/[^/]+/(.+)"
    )
    if name then names[name] = true end
  end
  return tables.keys(names)
end

---Whether Git ignores a file, or would if it were not tracked.
---@param p string
---@return boolean
function git.ignores(p)
  p = project.absolute(check.expect(p, "string", "git.ignores: the path"))
  local folder = pathname.resolve(pathname.dirname(p))
  local repository = folder and repositories.find(folder)
  if not repository then return false end
  local is_folder = (filesystem.stat(p) or {}).type == "directory"
  local ignores = Ignores.new(repository.root, repository, filesystem.read)
  return ignores:covers(folder .. "/" .. pathname.basename(p), is_folder)
end

---The index at the event's `cwd`, by absolute paths. A folder with an entry below it is true.
---@type fun(): table<string, base.IndexEntry|true>
local indexed = run.once(function()
  local repository, known = find(), {}
  for _, entry in ipairs(repository and git_index(repository) or {}) do
    local p = pathname.join(repository --[[@as base.Repository]].root, entry.name) ---@type string?
    local value = entry ---@type base.IndexEntry|true
    while p and not known[p] do
      known[p], p, value = value, p:match("^(.+)/"), true
    end
  end
  return known
end)

---Whether Git tracks a file, or anything in a folder.
---@param p string
---@return boolean
function git.tracks(p)
  return indexed()[project.absolute(check.expect(p, "string", "git.tracks: the path"))] ~= nil
end

---Whether Git has the current contents of these files, judging by the sizes and times in its index.
---@param paths string[]
---@return boolean
function git.has(paths)
  local known = indexed()
  for _, p in ipairs(check.expect(paths, "table", "git.has: the paths")) do
    local entry, status = known[project.absolute(p)], file.stat(project.absolute(p), true)
    local is_same = type(entry) == "table"
      and status
      and entry.size == status.size
      and entry.mtime == status.mtime // 1
    if not is_same then return false end
  end
  return true
end

---Other settings may hold credentials.
-- stylua: ignore
local OPEN_SETTINGS = {
  "^alias%.", "^push%.", "^user%.name$", "^user%.email$", "^branch%..*%.merge$", "^branch%..*%.remote$",
  "^branch%..*%.pushremote$", "^remote%.pushdefault$", "^remote%..*%.push$", "^remote%..*%.mirror$",
}

---The values of a Git setting that affects what a command does. The last value is the one in
---effect.
---@param key string an alias, the user's name, or a setting for where a push goes; in lower case, as Git lists it
---@param folder string?
---@return string[]? values
---@return string? message
function git.config(key, folder)
  check.expect(key, "string", "git.config: the key")
  for _, pattern in ipairs(OPEN_SETTINGS) do
    if key:find(pattern) then
      local repository, message = find(folder)
      return repository and (git_settings.read(repository)[key] or {}), message
    end
  end
  check.misuse("git.config: %s may contain a credential, so scripts cannot read it", key)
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
