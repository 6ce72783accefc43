-- Finds the Lua files that paths on a command line stand for.

local file = require("host.file")
local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local project = require("runtime.project")

local SKIPPED = { [".git"] = true, node_modules = true, worktrees = true, ["luahook-types"] = true }

---@param path string
---@param pattern string
---@param found string[]
---@param within boolean? it is in a .claude, the one link that is followed
local function search(path, pattern, found, within)
  for _, name in ipairs(filesystem.list(path) or {}) do
    local entry = path .. "/" .. name
    if name:find(pattern) and not name:find("^%.") then
      found[#found + 1] = entry
    elseif not SKIPPED[name] and (name == ".claude" and not within or not file.readlink(entry)) then
      search(entry, pattern, found, within or name == ".claude")
    end
  end
end

---Files stand for themselves, and folders for the files below them whose names match.
---@param arguments string[]
---@param pattern string
---@return string[] paths absolute
return function(arguments, pattern)
  local found = {}
  for _, argument in ipairs(arguments) do
    local path = project.absolute(argument, pathname.cwd())
    if (filesystem.stat(path) or {}).type == "directory" then
      search(path, pattern, found)
    else
      found[#found + 1] = path
    end
  end
  return found
end
