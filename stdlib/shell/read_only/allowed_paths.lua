-- Where a call may look: inside some folders, and at no secret. A check that fails raises, and
-- AllowedPaths.try gives the reason.

local child = require("base.child")
local expand = require("base.glob.expand")
local file = require("host.file")
local filesystem = require("base.filesystem")
local glob = require("base.glob")
local pathname = require("base.pathname")
local repositories = require("base.repository")
local secret_files = require("secrets.files")
local tables = require("base.tables")

local BUDGET = 20000 -- names that are looked through below folders
local MAX_BYTES = 4 * 1024 * 1024 -- of the named files, that are searched for credentials

---Names of files that often hold a credential among other things, in lower case.
local DOUBTFUL = { "^%.npmrc$", "^%.yarnrc", "%.tfstate", "%.tfvars", "^%.envrc$", "^%.htpasswd$" }
local NOT_THE_USERS = tables.set({ ".git", "node_modules", ".venv", "venv" })

---@class shell.AllowedPaths
---@field folders string[] resolved
---@field is_listed fun(path: string): boolean whether the team counts a file as secret
---@field holds_secret fun(text: string): boolean
---@field budget integer
---@field bytes integer that may still be searched
---@field search glob.Search
local AllowedPaths = {}
AllowedPaths.__index = AllowedPaths

---@param folders string[] resolved
---@param is_listed fun(path: string): boolean
---@param holds_secret fun(text: string): boolean
---@return shell.AllowedPaths
function AllowedPaths.new(folders, is_listed, holds_secret)
  local self = { folders = folders, is_listed = is_listed, holds_secret = holds_secret }
  self.budget, self.bytes, self.search = BUDGET, MAX_BYTES, { deep = true }
  return setmetatable(self, AllowedPaths)
end

---Ends the proof unless something holds.
---@param holds any
---@param why string a format
---@param ... any
function AllowedPaths.need(holds, why, ...)
  if not holds then error({ why = why:format(...) }) end
end

local need = AllowedPaths.need

---@param proof function
---@param ... any
---@return boolean proved
---@return string? why not
function AllowedPaths.try(proof, ...)
  local ok, problem = pcall(proof, ...)
  if ok then return true end
  if type(problem) ~= "table" or not problem.why then error(problem, 0) end
  return false, problem.why
end

---@param p string absolute
---@return boolean
function AllowedPaths:holds(p)
  for _, folder in ipairs(self.folders) do
    if pathname.below(p, folder) then return true end
  end
  return false
end

---@param p string absolute and normalised
function AllowedPaths:not_secret(p)
  local kind, stored = secret_files.kind(p)
  local name = p:match("^.*/(.*)"):lower()
  for _, pattern in ipairs(name:find(".", 1, true) and DOUBTFUL or {}) do
    kind = kind or name:find(pattern)
  end
  need(not (kind or stored or self.is_listed(p)), "%s may contain a secret", p)
end

---@param name string
---@param base string
---@return string resolved
function AllowedPaths:path(name, base)
  if name == "/dev/null" then return name end
  local absolute = pathname.absolute(name, base)
  local resolved = pathname.resolve(absolute)
  need(resolved, "%s is a symlink loop", name)
  ---@cast resolved string
  need(self:holds(resolved), "%s is outside the project", name)
  self:not_secret(pathname.normalise(absolute))
  self:not_secret(resolved)
  return resolved
end

---A file that a command names, and so may show. Its text counts too.
---@param name string
---@param base string
function AllowedPaths:file(name, base)
  local path = self:path(name, base)
  local status = filesystem.stat(path)
  if not status or status.type ~= "file" or status.size > self.bytes then return end
  self.bytes = self.bytes - status.size
  need(not self.holds_secret(filesystem.read(path) or ""), "%s contains a credential", name)
end

local SECRET_NAMES = { ".env", ".env.local", "id_rsa", "id_ed25519", "a.pem", "a.key" }

---A glob that picks out secrets is refused whether or not they are there.
---@param pattern string
function AllowedPaths:spares_secrets(pattern)
  local name = pattern:match("[^/]*$"):lower()
  if glob.name_matches(name, "a.txt") or glob.name_matches(name, "a_b") then return end
  for _, secret in ipairs(SECRET_NAMES) do
    need(not glob.name_matches(name, secret), "%s may match a secret", pattern)
  end
  self:not_secret("/" .. name:gsub("%*", "a"))
end

---What a shell puts for a glob, written as the glob is: from `base`, or from the root.
---@param word shell.Word
---@param base string
---@return string[]
function AllowedPaths:matches(word, base)
  local patterns = word.globs or { word.text }
  local pattern = patterns[1]
  need(
    word.known and not patterns[2] and not pattern:find("[()]"),
    "%s is not a plain glob",
    word.text
  )
  for part in pattern:gmatch("[^/]+") do -- an older Bash lets `.*` match `..`
    local upward = part:find("^%.") and part:find("[*?[]") and glob.name_matches(part, "..")
    need(not upward, "%s may lead upward", word.text)
  end
  self:path(word.text, base)
  self:spares_secrets(pattern)
  local paths, problem = expand(pattern, base, self.search)
  need(not problem, "%s", problem)
  local names, skipped = {}, pattern:find("^/") and 0 or #base + 1
  for i, path in ipairs(paths) do
    self:path(path, base)
    names[i] = (pattern:match("^%./") or "") .. path:sub(skipped + 1)
    local syntax = names[i]:find("^[-+;!(),]") or names[i]:find("{}", 1, true)
    need(
      not syntax,
      "%s matches %s, which would not be treated as a file name",
      word.text,
      names[i]
    )
  end
  return names
end

---@class shell.Tree
---@field globs string[]? only the names that match one of these count, with all below them
---@field opens boolean? each file is opened by its name, so a link counts as what it leads to

---@param name string
---@param globs string[]
---@return boolean
local function selected(name, globs)
  for _, pattern in ipairs(globs) do
    if glob.name_matches(pattern, name) or glob.name_matches(pattern:lower(), name:lower()) then
      return true
    end
  end
  return false
end

---Looks through all that is below a folder.
---@param name string
---@param base string
---@param tree shell.Tree
function AllowedPaths:tree(name, base, tree)
  local function descend(folder, shown, taken)
    for _, entry in ipairs(filesystem.list(folder, "unsorted") or {}) do
      self.budget = self.budget - 1
      need(self.budget >= 0, "%s has too many files to look through", name)
      local path, written = folder .. "/" .. entry, shown .. "/" .. entry
      local counts = taken or selected(entry, tree.globs)
      if not file.readlink(path) then
        if counts then self:not_secret(path) end
        local passed = NOT_THE_USERS[entry] and not tree.opens
        if not passed then descend(path, written, counts) end
      elseif counts and tree.opens then
        need(not filesystem.list(self:path(path, base)), "%s links to a folder", written)
      end
    end
  end
  for _, pattern in ipairs(tree.globs or {}) do
    self:spares_secrets(pattern)
  end
  local root = self:path(name, base)
  descend(root, name, not tree.globs or selected(pathname.basename(name), tree.globs))
end

---A repository's settings can name programs for Git to run, so it must be one of the folders' own.
---@param place string
function AllowedPaths:repository(place)
  local folder = self:path(".", place)
  local found, own = repositories.find(folder), false
  for _, root in ipairs(self.folders) do
    local its = pathname.below(folder, root) and (repositories.find(root) or {})
    if its and its.common_dir == (found or {}).common_dir then own = true end
  end
  while own and self:holds(folder) and folder ~= (found and found.root or "/") do
    own = not filesystem.stat(folder .. "/HEAD") -- a bare repository needs no .git
    folder = pathname.dirname(folder)
  end
  need(own, "%s is in another repository", place)
end

---Some programs obey files of settings in their working folder, or in one above it.
---@param names string[]
---@param place string
function AllowedPaths:lacks(names, place)
  for _, name in ipairs(names) do
    local folder = self:path(".", place)
    while self:holds(folder) and folder ~= "/" do
      need(not filesystem.stat(folder .. "/" .. name), "%s may name a program or a host", name)
      folder = pathname.dirname(folder)
    end
  end
end

---The shell must find a program outside the folders. It takes an empty part of PATH for ".".
---@param name string
---@param place string
function AllowedPaths:program(name, place)
  for folder in ((os.getenv("PATH") or "/") .. ":"):gmatch("([^:]*):") do
    local path = pathname.absolute(pathname.join(folder == "" and "." or folder, name), place)
    if child.is_program(path) then
      local own = self:holds(pathname.normalise(path)) or self:holds(pathname.resolve(path) or path)
      return need(not own, "%s is a program inside the project", name)
    end
  end
end

return AllowedPaths ---@lazy
