-- Finds the files that a glob stands for, as a shell does.

local file = require("host.file")
local filesystem = require("base.filesystem")
local glob = require("base.glob")
local pathname = require("base.pathname")

-- Work is counted in names that are tested. The default is about a quarter of a second's worth.
local BUDGET = 600000
local SYSTEM_CALL = 8

---What several expansions share: one budget, and what they have seen of the disk.
---@class glob.Search
---@field deep boolean? whether `**` is any number of folders, as in zsh, and not just `*`
---@field hidden boolean? whether a wildcard matches a leading dot, as under dotglob
---@field may_list (fun(folder: string): boolean)?
---@field budget number? what is left of it
---@field listings table<string, string[]>?
---@field found table<string, string[]>? by folder and glob

---@param search glob.Search
---@param work integer
---@return boolean # whether the budget had that much
local function spend(search, work)
  search.budget = search.budget - work
  return search.budget >= 0
end

---@param search glob.Search
---@param folder string with no final slash
---@return string[] # nothing once the budget is spent
local function names_in(search, folder)
  local names = search.listings[folder]
  if not names and spend(search, SYSTEM_CALL) then
    names = filesystem.list(folder .. "/", "unsorted") or {}
    if names[1] and search.may_list and not search.may_list(folder .. "/") then names = {} end
    search.listings[folder] = names
    spend(search, #names)
  end
  return names and spend(search, #names) and names or {}
end

---@param search glob.Search
---@param folders string[]
---@param part string
---@param into string[] gets what matches the part in those folders; it may be `folders` itself
---@return string[] into
local function add_matching(search, folders, part, into)
  local matches, hidden = glob.matcher(part), search.hidden or part:find("^\\?%.")
  for _, folder in ipairs(folders) do
    for _, name in ipairs(names_in(search, folder)) do
      if matches(name) and (hidden or name:byte() ~= 46) then -- "."
        local path = folder .. "/" .. name
        local may_loop = into == folders and spend(search, SYSTEM_CALL) and file.readlink(path)
        if not may_loop then into[#into + 1] = path end
      end
    end
  end
  return into
end

---@param search glob.Search
---@param folders string[]
---@param part string with no wildcard
---@return string[]
local function named(search, folders, part)
  local paths, name = {}, part:gsub("\\(.)", "%1")
  for _, folder in ipairs(folders) do
    local path = folder .. "/" .. name
    if not spend(search, SYSTEM_CALL) then break end
    if filesystem.stat(path) or file.readlink(path) then
      paths[#paths + 1] = path
    elseif pathname.platform() == "macos" then
      add_matching(search, { folder }, part, paths)
    end
  end
  return paths
end

---@param search glob.Search
---@param pattern string
---@param folder string
---@return string[]
local function walk(search, pattern, folder)
  local paths = { folder }
  for part, slash in pattern:gmatch("([^/]+)(/?)") do
    if part == "**" and search.deep then
      add_matching(search, paths, "*", paths)
      if slash == "" then paths = add_matching(search, paths, "*", {}) end
    elseif part:gsub("\\.", ""):find("[*?[]") then
      paths = add_matching(search, paths, part, {})
    elseif part ~= "." then
      paths = named(search, paths, part)
    end
  end
  table.sort(paths)
  local list, only_folders = {}, pattern:sub(-1) == "/"
  for i, path in ipairs(paths) do
    local wanted = not only_folders or (filesystem.stat(path .. "/") or {}).type == "directory"
    if wanted and path ~= paths[i - 1] then list[#list + 1] = path == "" and "/" or path end
  end
  return list
end

---@param pattern string a glob, without braces
---@param folder string? where a relative one starts; its name is never read as a pattern
---@param search glob.Search? an empty table will do
---@return string[] paths sorted, and shared by the search: leave the list as it is
---@return string? problem why there may be more
return function(pattern, folder, search)
  search = search or {}
  search.budget = search.budget or BUDGET
  search.listings, search.found = search.listings or {}, search.found or {}
  folder = folder and folder ~= "/" and pattern:sub(1, 1) ~= "/" and folder or ""
  local key = folder .. "\0" .. pattern
  local paths = search.found[key]
  if not paths then
    paths = walk(search, pattern, folder)
    if search.budget < 0 then
      return paths, ("%s has too many files to look through in time"):format(pattern)
    end
    search.found[key] = paths
  end
  if pattern:find("[@!+*?]%(") then return paths, pattern .. " is an extended glob" end
  return paths
end
