-- Reads a pack's files from its repository, with the user's own Git. Nothing is checked out.

local child = require("base.child")
local fakes = require("tools.testing.fakes")
local file = require("host.file")
local git_query = require("base.git_query")
local pathname = require("base.pathname")
local process = require("host.process")

local M = {}

local MAX_FILES, MAX_BYTES = 500, 2 << 20
local PATIENCE = 600 -- seconds
local KINDS = { ["120000"] = "a symlink", ["160000"] = "a submodule" }

---@class tools.PackFile
---@field text string
---@field is_program boolean?

---@alias tools.PackFiles table<string, tools.PackFile> by their paths in the pack

---@param arguments string[]
---@param folder string
---@param stdin string?
---@return string? output
---@return string? problem
local function git(arguments, folder, stdin)
  local environment = { not file.isatty(0) and "GIT_TERMINAL_PROMPT=0" or nil }
  for _, entry in ipairs(process.environ()) do
    environment[#environment + 1] = not git_query.is_misleading(entry) and entry or nil
  end
  local result, problem = child.run({
    path = child.which("git") or error("a pack is fetched with git, which is not on PATH", 0),
    argv = { "git", "-c", "protocol.ext.allow=never", table.unpack(arguments) },
    environment = environment,
    cwd = folder,
    stdin = stdin or "",
    has_terminal = arguments[1] == "clone" and file.isatty(0),
    seconds = PATIENCE,
    grace = 1,
  })
  if result and result.cut then return nil, "the repository has too many files for a pack" end
  if result and result.code == 0 then return result.stdout end
  return nil,
    problem or result and (result.timed_out and "git timed out" or result.stderr:gsub("%s+$", ""))
end

---The repository's own affairs, such as its CI, and what would change how Git or an agent treats
---the project.
---@param name string
---@return boolean
local function is_left_out(name)
  name = "/" .. name:lower() .. "/"
  return (name:find("^/%.") or name:find("/%.git%l+/") or name:find("/%.claude/")) ~= nil
end

---@param name string
---@return boolean
local function is_plain_path(name)
  for part in (name .. "/"):gmatch("(.-)/") do
    if part == "" or part == "." or part == ".." or part:lower() == ".git" then return false end
  end
  return not name:find("[%c\\]")
end

---Raises unless they are plain files, within the limits.
---@param listing string of `git ls-tree`
---@return { name: string, object: string, is_program: boolean }[]
local function entries_of(listing)
  local entries, bytes, seen = {}, 0, {}
  for mode, object, size, name in listing:gmatch("(%d+) %l+ (%x+) +(%S+)\t([^\0]*)") do
    if not is_plain_path(name) then
      error(("the pack has a file with the path '%s', which is not safe"):format(name), 0)
    end
    if KINDS[mode] then
      error(("%s is %s, and a pack can have only plain files"):format(name, KINDS[mode]), 0)
    end
    if seen[name:lower()] then
      error(("the pack has %s twice, if case is ignored"):format(name), 0)
    end
    if not is_left_out(name) then
      entries[#entries + 1] = { name = name, object = object, is_program = mode == "100755" }
      bytes, seen[name:lower()] = bytes + tonumber(size), true
    end
  end
  if #entries > MAX_FILES or bytes > MAX_BYTES then
    error(
      ("the pack has %d files and %d bytes. The limits are 500 files and 2 MiB"):format(
        #entries,
        bytes
      ),
      0
    )
  end
  return entries
end

---Whether Git takes a source for a folder on this machine.
---@param source string
---@return boolean
function M.is_path(source) return not source:find("^[^/]*:") end

---A source without the credentials that an address may have, since it is shown and committed.
---@param source string
---@return string
function M.public(source)
  return (source:gsub("^(https?://)[^/]*@", "%1"):gsub("^(%l+://[^/:]*):[^/]*@", "%1@"))
end

---Raises if it cannot.
---@param source string a URL, or a path
---@param ref string? default: the default branch
---@param base string where a relative path starts
---@return string commit
---@return tools.PackFiles files
function M.files(source, ref, base)
  if source:find("^%-") or (ref or ""):find("^%-") then
    error("a source or a ref cannot begin with -", 0)
  end
  local scratch <close> = fakes.scratch()
  local function must(output, problem)
    local cause = (problem or ""):gsub("(%l+://)[^/%s]*@", "%1")
    return output or error(("cannot fetch %s: %s"):format(M.public(source), cause), 0)
  end
  local function ask(arguments, stdin)
    return git({ "--git-dir=" .. scratch.path, table.unpack(arguments) }, "/", stdin)
  end
  local from = M.is_path(source) and pathname.absolute(pathname.from_home(source), base) or source
  must(git({ "clone", "--bare", "--quiet", "--template=", "--", from, scratch.path }, "/"))
  local commit = must(
    ask({ "rev-parse", "--verify", "--quiet", (ref or "HEAD") .. "^{commit}" }),
    ref and "it has no branch, tag or commit " .. ref or "it has no commit on its default branch"
  ):match("%x+")

  local entries, wanted = entries_of(must(ask({ "ls-tree", "-r", "-z", "-l", commit }))), {}
  for i, entry in ipairs(entries) do
    wanted[i] = entry.object .. "\n"
  end
  local contents, files, at = must(ask({ "cat-file", "--batch" }, table.concat(wanted))), {}, 1
  for _, entry in ipairs(entries) do
    local size, start = contents:match("^%x+ blob (%d+)\n()", at)
    files[entry.name] =
      { text = contents:sub(start, start + size - 1), is_program = entry.is_program }
    at = start + size + 1
  end
  if not files["luahook.json"] then
    error(("%s is not a pack: it has no luahook.json at its root"):format(M.public(source)), 0)
  end
  return commit, files
end

return M ---@lazy
