-- The files that `git add` or `git commit -a` would stage.

local arguments = require("shell.programs.arguments")
local filesystem = require("base.filesystem")
local git_index = require("base.git_index")
local glob = require("base.glob")
local Ignores = require("base.git_ignore")
local is_known = require("base.is_known")
local pathname = require("base.pathname")
local place = require("shell.eval.place")
local repositories = require("base.repository")
local script_files = require("calls.script_files")

local M = {}

local MAX_FOLDERS = 5000

---@class tool.StagedFile
---@field path string
---@field is_new boolean Git does not track it yet
---@field is_named boolean the command names it, and not just a folder above it

---@class calls.Pathspec
---@field top string the file or folder that it starts from
---@field matches (fun(path: string): boolean)? for a glob, whose `*` takes in slashes

---@param text string
---@param folder string
---@param root string
---@return calls.Pathspec
---@return boolean excludes
local function pathspec(text, folder, root)
  local magic, rest = text:match("^:(%b())(.*)")
  if not magic then
    magic, rest = text:match("^:([!^/]*)(.*)")
  end
  local from_root = magic and (magic:find("/") or magic:find("top"))
  local path = place.of(rest == "" and "." or rest or text, from_root and root or folder)
  local start = not filesystem.stat(path) and path:match("^([^*?[]*)/[^/]*[*?[]")
  local spec = { top = start or path, matches = start and glob.matcher(path) or nil }
  return spec, magic ~= nil and (magic:find("[!^]") or magic:find("exclude")) ~= nil
end

---Visits the files below a folder that are not ignored, the nearest first.
---@param top string
---@param ignores base.Ignores?
---@param visit fun(path: string, is_ignored: fun(): boolean)
local function walk(top, ignores, visit)
  local queue = { top }
  for _, folder in ipairs(queue) do
    local files, folders = filesystem.entries(folder)
    local is_nested = folder ~= top and filesystem.stat(folder .. "/.git") -- it is added as a link
    for _, name in ipairs(is_nested and {} or files) do
      local path = folder .. "/" .. name
      visit(path, function() return ignores ~= nil and ignores:names(path, false) end)
    end
    for _, name in ipairs(is_nested and {} or folders) do
      local path = folder .. "/" .. name
      local is_wanted = #queue < MAX_FOLDERS
        and name ~= ".git"
        and not (ignores and ignores:names(path, true))
      queue[#queue + 1] = is_wanted and path or nil
    end
  end
end

---@param reading shell.Reading
---@param folder string
---@param root string
---@return calls.Pathspec[] wanted
---@return calls.Pathspec[] excluded
local function pathspecs_of(reading, folder, root)
  local wanted, excluded = {}, {}
  for _, word in ipairs(arguments.words(reading)) do
    local spec, excludes = pathspec(word.known and word.text or ".", folder, root)
    table.insert(excludes and excluded or wanted, spec)
  end
  local takes_all = excluded[1] or arguments.has(reading, { "-A", "-u", "-a" })
  wanted[1] = wanted[1] or takes_all and { top = root } or nil
  return wanted, excluded
end

---@param call calls.Call
---@param reading shell.Reading
---@return tool.StagedFile[]
function M.files(call, reading)
  local folder = place.within(reading)
  if not is_known(folder) or reading.command.remote then return {} end
  folder = pathname.resolve(folder) or folder
  local repository = repositories.find(folder)
  local root, tracked, list = repository and repository.root or folder, {}, {}
  for _, entry in ipairs(repository and git_index(repository) or {}) do
    tracked[root .. "/" .. entry.name] = entry
  end
  local function read(path) return script_files.text_of(call, path) or filesystem.read(path) end
  local ignores = not reading.flags["-f"] and Ignores.new(root, repository, read) or nil
  local adds_new = reading.subcommand[1] == "add" and not reading.flags["-u"]
  local wanted, excluded = pathspecs_of(reading, folder, root)

  local function consider(path, is_ignored, is_named)
    for _, spec in ipairs(excluded) do
      if pathname.below(path, spec.top) and (not spec.matches or spec.matches(path)) then return end
    end
    local entry = tracked[path]
    local status = entry and filesystem.stat(path)
    local has_changed = status and (status.size ~= entry.size or status.mtime // 1 ~= entry.mtime)
    if has_changed or not entry and adds_new and not is_ignored() then
      table.insert(list, { path = path, is_new = not entry, is_named = is_named })
    end
  end
  for _, spec in ipairs(wanted) do
    local is_folder = place.type_of(spec.top) == "directory"
    local is_ignored = ignores ~= nil and ignores:covers(spec.top, is_folder)
    if not is_folder then
      consider(spec.top, function() return is_ignored end, true)
    elseif not is_ignored then
      walk(spec.top, ignores, function(path, is_file_ignored)
        if not spec.matches or spec.matches(path) then consider(path, is_file_ignored, false) end
      end)
    end
  end
  return list
end

return M ---@lazy
