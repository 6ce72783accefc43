-- Reads Git's settings, as git-config(1) has them.

local filesystem = require("base.filesystem")
local glob = require("base.glob")
local pathname = require("base.pathname")
local repositories = require("base.repository")

local M = {}

local MAX_INCLUDES = 10 -- deep, as in Git
local ESCAPES = { n = "\n", t = "\t" }

---@param text string what follows the `=`
---@return string # without its quotes and comment
local function setting_value(text)
  local pieces, quoted = {}, false
  for plain, mark in (text:gsub("\\(.)", "\0%1") .. "#"):gmatch('([^"#;\0]*)(\0?.)') do
    pieces[#pieces + 1] = plain
    if mark == '"' then
      quoted = not quoted
    elseif #mark == 2 then
      pieces[#pieces + 1] = ESCAPES[mark:sub(2)] or mark:sub(2)
    elseif quoted then
      pieces[#pieces + 1] = mark
    else
      break
    end
  end
  return table.concat(pieces):match("^%s*(.*%S)") or ""
end

---Whether the condition of an `includeIf` holds. One about the remotes' addresses is taken to.
---@param condition string
---@param file string the one that has it
---@param repository base.Repository?
---@return boolean
local function holds(condition, file, repository)
  local kind, pattern = condition:match("^([%w/]+):(.*)")
  if not repository or not kind then return false end
  if kind == "hasconfig" then return true end
  pattern = pattern:gsub("/$", "/**")
  if kind == "onbranch" then
    local branch = (repositories.line(repository.git_dir .. "/HEAD") or ""):match(
      "^ref: refs/heads(/.+)"
    )
    return branch ~= nil and glob.heights(branch, "//" .. pattern, {})[0] == true
  end
  pattern =
    pathname.from_home(pattern:find("^%./") and pathname.dirname(file) .. pattern:sub(2) or pattern)
  pattern = pattern:find("^/") and "/" .. pattern or "**/" .. pattern
  local folder = repository.git_dir
  if kind == "gitdir/i" then
    folder, pattern = folder:lower(), pattern:lower()
  end
  return glob.heights(folder, pattern, {})[0] == true
end

---@param settings table<string, string[]>
---@param file string
---@param repository base.Repository?
---@param depth integer
local function add_file(settings, file, repository, depth)
  local text, section = repositories.line(file) and filesystem.read(file) or "", ""
  for line in text:gsub("^\u{FEFF}", ""):gsub("\\\r?\n", ""):gmatch("[^\r\n]+") do
    local head, inner, rest = line:match('^%s*%[([%w.-]+)%s*"?(.-)"?%](.*)')
    if head then section = head:lower() .. (inner ~= "" and "." .. inner or "") .. "." end
    local key, sign, value = (rest or line):match("^%s*(%a[%w-]*)%s*(=?)(.*)")
    if key then
      key, value = section .. key:lower(), sign == "" and "true" or setting_value(value)
      settings[key] = settings[key] or {}
      table.insert(settings[key], value)
      local condition = key:match("^includeif%.(.*)%.path$")
      if
        depth < MAX_INCLUDES
        and (key == "include.path" or condition and holds(condition, file, repository))
      then
        add_file(
          settings,
          pathname.absolute(pathname.from_home(value), pathname.dirname(file)),
          repository,
          depth + 1
        )
      end
    end
  end
end

---@return string # where the user's own files for Git are, other than ~/.gitconfig
function M.user_folder()
  return (pathname.in_variable("XDG_CONFIG_HOME") or pathname.from_home("~/.config")) .. "/git"
end

---The system's settings, the user's and then the repository's, with the files that they include.
---@param repository base.Repository?
---@return table<string, string[]> # all values of each key, as in "remote.origin.url"
function M.read(repository)
  local global, settings = pathname.in_variable("GIT_CONFIG_GLOBAL"), {}
  local files = {
    not os.getenv("GIT_CONFIG_NOSYSTEM")
        and (pathname.in_variable("GIT_CONFIG_SYSTEM") or "/etc/gitconfig")
      or "",
    global or M.user_folder() .. "/config",
    global and "" or pathname.from_home("~/.gitconfig"),
    repository and repository.common_dir .. "/config" or "",
    repository and repository.git_dir .. "/config.worktree" or "",
  }
  for _, file in ipairs(files) do
    if file:find("^/") then add_file(settings, file, repository, 0) end
  end
  return settings
end

return M ---@lazy
