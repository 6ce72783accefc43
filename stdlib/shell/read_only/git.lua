-- What the arguments of a Git subcommand must be for it to be read-only, as in operand_checks.lua.

local AllowedPaths = require("shell.read_only.allowed_paths")
local arguments = require("shell.programs.arguments")
local filesystem = require("base.filesystem")
local git_index = require("base.git_index")
local operands = require("shell.read_only.operands")
local pathname = require("base.pathname")
local repositories = require("base.repository")
local secret_name = require("secrets.heuristics").secret_name
local tables = require("base.tables")

local usual, each_matches, values = operands.usual, operands.each_matches, operands.values

local need = AllowedPaths.need

---@type table<string, shell.Takes>
local M = {}

---Git runs itself in each repository that the index lists, and so obeys its settings. Only those of
---a submodule, which lie in the project's own .git, are the user's.
---@param repository base.Repository
---@param own string the project's .git
---@param depth integer
---@return string[] # the paths of all tracked files
local function tracked_files(repository, own, depth)
  local entries, files = git_index(repository), {}
  need(entries and depth < 8, "the index of %s cannot be read", repository.root)
  for _, entry in
    ipairs(entries --[[@as table]])
  do
    local path = repository.root .. "/" .. entry.name
    local inner = entry.is_repository
      and filesystem.stat(path .. "/.git")
      and repositories.find(path)
    if inner then
      need(
        inner.root == path and pathname.below(inner.common_dir, own),
        "%s is another repository",
        path
      )
      tables.extend(files, tracked_files(inner, own, depth + 1))
    end
    files[#files + 1] = path
  end
  return files
end

-- stylua: ignore
local PATCH = { "-p", "-U", "-L", "-c", "--cc", "-W", "--function-context", "--word-diff", "--color-words", "--check", "--patience", "--histogram", "--minimal" }
local SUMMARY = { "--stat", "-s", "--raw", "--compact-summary", "--dirstat", "-l", "-q" }

---@param reading shell.Reading
---@return boolean? # whether the subcommand may show lines of files that it does not name
local function shows_lines(reading)
  local shows = reading.record.shows_lines
  if shows == "matches" then return not arguments.has(reading, { "-l", "-c", "-q" }) end
  if arguments.has(reading, PATCH) then return shows ~= nil end
  for _, operand in ipairs(reading.operands) do
    if
      operand:find("^[^:]*:[^/]")
      and #reading.operands == 1
      and reading.subcommand[1] == "show"
    then
      return false
    end
  end
  return shows == "always" and not arguments.has(reading, SUMMARY)
end

---The files and folders that a subcommand is limited to, or nil.
---@param reading shell.Reading
---@param place string
---@return string[]?
local function limits(reading, place)
  local paths = {}
  local first = reading.record.instead and not arguments.has(reading, reading.record.instead) and 2
    or 1
  for i = reading.dashes and reading.dashes + 1 or first, #reading.operands do
    local name = reading.operands[i]
    local path = pathname.resolve(pathname.absolute(name, place))
    if name:find("^:") or name:find("[*?[\\]") then return nil end
    paths[#paths + 1] = path and (reading.dashes or filesystem.stat(path)) and path or nil
  end
  return paths[1] and not reading.flags["--follow"] and paths or nil
end

---Checks the repository's settings, and that no tracked secret can be shown.
function M.check_repository(reading, proof, place)
  proof.allowed:repository(place)
  local repository = repositories.find(place)
  if not repository then return end
  local files = tracked_files(repository, repository.common_dir, 0)
  local within = limits(reading, place)
  for _, file in ipairs(shows_lines(reading) and files or {}) do
    for _, folder in ipairs(within or { repository.root }) do
      if pathname.below(file, folder) then proof.allowed:not_secret(file) end
    end
  end
end

---A path may follow a revision, or a range of lines. A format can have Git check signatures.
function M.revisions(reading, proof, place)
  for _, text in ipairs(tables.extend(values(reading, "-L"), reading.operands)) do
    if text:find("[*?[\\]") or text:find("icase") then
      proof.allowed:spares_secrets(text:match("[^:)]*$"))
    end
    for path in text:gmatch("[:)]([^:)]*)") do
      proof.allowed:path("./" .. path, place)
    end
  end
  for _, given in ipairs(reading.given) do
    local value = given.value or ""
    usual(not value:find("%%[-+ ]?G") and not value:find("signature"), reading)
  end
  return "files"
end

---Of two paths that are not both in the repository, it shows the files as diff(1) does.
function M.changes(reading, proof, place)
  local repository, names = repositories.find(place), reading.operands
  local function is_outside(name)
    return not (repository and pathname.below(proof.allowed:path(name, place), repository.root))
  end
  if #names == 2 and (is_outside(names[1]) or is_outside(names[2])) then
    proof.allowed:tree(names[1], place, {})
    proof.allowed:tree(names[2], place, {})
  end
  return M.revisions(reading, proof, place)
end

local LISTS = { "--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at" }

---A name makes a branch or a tag, unless an option says that it is a pattern.
function M.listing(reading, proof, place)
  usual(not reading.operands[1] or arguments.has(reading, LISTS), reading)
  M.revisions(reading, proof, place)
end

function M.one(reading) each_matches(reading, "", 1) end -- a second is the new value

function M.reflog(reading, proof, place)
  local first = reading.operands[1] or "HEAD"
  usual(first == "show" or first == "HEAD" or first:find("^%d+$"), reading) -- as after -n
  return M.revisions(reading, proof, place)
end

local SETTINGS =
  tables.set({ "user", "core", "branch", "init", "pull", "push", "commit", "remote" })

function M.setting(reading)
  local name = #reading.operands == 1 and reading.operands[1] or ""
  usual(SETTINGS[name:match("^(%a+)%.")] and secret_name(name) ~= "surely", reading)
end

return M ---@lazy
