-- Asks Git about a working tree, in a way that runs none of the repository's hooks or helpers.

local child = require("base.child")
local process = require("host.process")
local tables = require("base.tables")

local M = {}

-- stylua: ignore
local SAFELY = {
  "git", "--no-optional-locks", "--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null",
  "-c", "core.alternateRefsCommand=",
}

---Variables that would choose another repository, or change what a pathspec means.
local MISLEADING = { "^GIT_DIR=", "^GIT_WORK_TREE=", "^GIT_INDEX_FILE=", "^GIT_%u+_PATHSPECS=" }

---@param entry string NAME=VALUE
---@return boolean
function M.is_misleading(entry)
  for _, pattern in ipairs(MISLEADING) do
    if entry:find(pattern) then return true end
  end
  return false
end

---@return string[]
local function environment()
  local entries = { "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none" } -- a partial clone would fetch
  for _, entry in ipairs(process.environ()) do
    local is_left_out = M.is_misleading(entry)
      or entry:find("^GIT_NO_LAZY_FETCH=")
      or entry:find("^GIT_ALLOW_PROTOCOL=")
      or entry:find("^GIT_CONFIG=") -- only `git config` reads it, and then no other file
    entries[#entries + 1] = not is_left_out and entry or nil
  end
  return entries
end

---@alias base.GitQuery fun(arguments: string[], paths: string[]?): string[]

---A function that runs a Git command whose output has NULs between its items, and gives those.
---Both raise if Git fails.
---@param folder string
---@param time_left fun(): number, number the seconds for a command, and its grace
---@return base.GitQuery
function M.open(folder, time_left)
  local path, start = child.which("git") or error("git is not on PATH", 0), tables.copy(SAFELY)
  local function query(arguments, paths)
    local argv = tables.extend(tables.copy(start), arguments)
    local seconds, grace = time_left()
    local result, problem = child.run({
      path = path,
      argv = paths and tables.extend(tables.extend(argv, { "--" }), paths) or argv,
      environment = environment(),
      cwd = folder,
      stdin = "",
      is_query = true,
      seconds = seconds,
      grace = grace,
    })
    if not result then error(problem, 0) end
    if result.cut or result.timed_out then error("Git lists too many files", 0) end
    if result.code ~= 0 then error("Git says: " .. result.stderr:match("[^\n]*"), 0) end
    local items = {}
    for item in result.stdout:gmatch("[^\0]+") do
      items[#items + 1] = item
    end
    return items
  end

  -- To compare a file with the index, Git would run its filter. No option turns them all off.
  for _, key in ipairs(query({ "config", "-z", "--name-only", "--list" })) do
    if key:find("^filter%.") then
      if key:find("=", 1, true) then error("cannot turn off a Git filter: " .. key, 0) end
      tables.extend(start, { "-c", key .. "=" })
    end
  end
  return query
end

return M ---@lazy
