-- The files on the disk that a word's globs, or a search's, stand for.

local expand = require("base.glob.expand")
local filesystem = require("base.filesystem")
local is_known = require("base.is_known")
local place = require("shell.eval.place")

local M = {}

---@param glob string
---@return string shape with an unknown part for each wildcard
---@return boolean wild whether it has any
local function shape_of(glob)
  local pieces, at, wild = {}, 1, false
  while at <= #glob do
    local text, after = glob:match("^([^*?[\\]+)()", at)
    if not text then
      text, after = glob:match("^\\(.)()", at)
    end
    if not text then
      after = glob:match("^[*?]+()", at) or glob:match("^%[.[^]/]*%]()", at)
      text, wild = after and "\0" or glob:sub(at, at), wild or after ~= nil
    end
    pieces[#pieces + 1], at = text, after or at + 1
  end
  return table.concat(pieces), wild
end

---@param glob string
---@param use shell.Use
---@param search glob.Search
---@return string[] paths
---@return string? problem
local function on_disk(glob, use, search)
  local base = glob:find("^/") and "/" or use.base --[[@as string]]
  if use.remote or not is_known(base .. glob) then return {} end
  -- An extended glob was taken apart before: a bracket that is left is one in a name.
  return expand((glob:gsub("([@!+*?])%(", "%1[(]")), base, search)
end

---A glob that matches nothing stands for itself. A word that is not known keeps its own shape.
---@param use shell.Use
---@param search glob.Search
---@return string[] paths shapes
---@return string? unknown why there may be more
function M.of_use(use, search)
  local paths, unknown = {}, nil
  local exact = use.word.known and is_known(use.path)
  for _, glob in ipairs(use.globs) do
    local shape, wild = shape_of(glob)
    local found, problem = {}, nil
    if wild then
      found, problem = on_disk(glob, use, search)
    end
    unknown = unknown or problem
    for _, path in ipairs(found) do
      paths[#paths + 1] = path:find("/..", 1, true) and place.of(path, "/") or path
    end
    if not (found[1] or exact and wild) then paths[#paths + 1] = place.of(shape, use.base) end
  end
  if not (exact and paths[1]) then paths[#paths + 1] = use.path end
  return paths, unknown
end

---@param path string
---@param text string
---@return boolean
local function holds(path, text)
  local content = place.type_of(path) == "file" and filesystem.slice(path, 0, 65536)
  return content and content:lower():find(text:lower(), 1, true) ~= nil or false
end

---What a search for a name with an open end, such as `.e*`, finds in the first two levels; or
---one that takes every file of a folder that it names, in the first. A shape tells nothing of these.
---@param use shell.Use
---@param search glob.Search
---@return string[]
function M.of_search(use, search)
  local paths, globs, selects = {}, {}, use.selects --[[@as shell.Selection]]
  if use.remote or not is_known(use.path) or use.action ~= "read" then return paths end
  if not selects.narrowed and use.path ~= use.command.place then globs = { "*", ".*" } end
  for _, name in ipairs(selects) do
    local hidden = name:find("^%*") and "." .. name or nil
    for _, glob in ipairs(name:find("^[^/!]*[*?%]]$") and { name, hidden } or {}) do
      table.move({ glob, "*/" .. glob }, 1, 2, #globs + 1, globs)
    end
  end
  for _, glob in ipairs(globs) do
    local found = expand(glob, use.path, search)
    table.move(found, 1, #found, #paths + 1, paths)
  end
  for _, path in ipairs(selects.containing and expand(".*", use.path, search) or {}) do
    paths[#paths + 1] = holds(path, selects.containing) and path or nil
  end
  return paths
end

return M ---@lazy
