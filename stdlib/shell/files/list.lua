-- The files that a call reads, and those that it writes.

local filesystem = require("base.filesystem")
local is_known = require("base.is_known")
local matches = require("shell.files.matches")
local tables = require("base.tables")

local MAX_USES = 60000 -- that globs may bring a call up to

---@alias shell.Access "reads"|"writes"

---@class shell.Files
---@field reads { paths: string[], shapes: string[], complete: boolean }
---@field writes { paths: string[], shapes: string[], complete: boolean }
---@field uses shell.Use[] in order, those on other machines too
---@field unknown tool.Unknown[]
---@field search table what the globs' expansions share
---@field seen table<shell.Access|"globs", table<string, true>>
local Files = {}
Files.__index = Files

---@param complete boolean
---@return shell.Files
function Files.new(complete)
  return setmetatable({
    reads = { paths = {}, shapes = {}, complete = complete },
    writes = { paths = {}, shapes = {}, complete = complete },
    uses = {},
    unknown = {},
    search = { deep = true },
    seen = { reads = {}, writes = {}, globs = {} },
  }, Files)
end

---Marks the list as incomplete.
---@param access string? "reads", "writes", or by default both
---@param why string
---@param command shell.Command?
---@param is_unread boolean? why luahook could not examine the whole call
function Files:add_unknown(access, why, command, is_unread)
  for _, about in ipairs({ access or "reads", not access and "writes" or nil }) do
    self[about].complete = false
    table.insert(self.unknown, { about = about, why = why, command = command, unread = is_unread })
  end
end

-- stylua: ignore
local NO_FILES = tables.set({
  "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/zero", "/dev/random", "/dev/urandom",
})

local ACCESS = {
  reads = tables.set({ "read", "copy", "load", "test", "edit", "move" }),
  writes = tables.set({ "create", "write", "append", "edit", "remove", "move", "mode" }),
}

---@param action shell.Action
---@param shape string absolute
---@param use shell.Use?
---@param from string?
function Files:add(action, shape, use, from)
  if NO_FILES[shape] or shape:find("^/dev/fd/") then return end
  local own = tables.copy(use or {})
  own.action, own.path, own.from, own.globs = action, shape, from, nil
  own.reads, own.writes = ACCESS.reads[action] or false, ACCESS.writes[action] or false
  table.insert(self.uses, own)
  if own.remote then return end
  local known = is_known(shape)
  for way, actions in pairs(ACCESS) do
    if actions[action] and not self.seen[way][shape] then
      self.seen[way][shape] = true
      table.insert(known and self[way].paths or self[way].shapes, shape)
      if not known then self:add_unknown(way, "a path is only partly known", own.command) end
    end
  end
end

---The files of some name at any depth below a folder, which a search's globs select.
---@param action shell.Action
---@param folder string
---@param globs string
---@param use shell.Use?
function Files:add_selection(action, folder, globs, use)
  local function spread(head, choices, tail)
    return (choices:gsub("([^,]+),?", function(choice) return head .. choice .. tail .. " " end))
  end
  for pattern in globs:gsub("(%S*){(.-)}(%S*)", spread):gmatch("[^%s,]+") do
    local name = pattern:match("[^/]*$"):gsub("%*+", "\0")
    if not pattern:find("^!") then self:add(action, folder .. "/\0/" .. name, use) end
  end
end

---The paths that a use stands for: a glob's are the files that it matches now.
---@param use shell.Use
---@return string[]
function Files:paths_of(use)
  if not use.globs then return { use.path } end
  local paths, problem = matches.of_use(use, self.search)
  local room = math.max(MAX_USES - #self.uses, 1)
  if #paths > room then
    problem = ("%s matches too many files to check in time"):format(use.word.text)
    paths = tables.slice(paths, 1, room)
  end
  if problem then self:add_unknown(nil, problem, use.command, true) end
  return paths
end

---Whether the same has been done to the same globs, as in each round of a loop.
---@param use shell.Use
---@return boolean
function Files:repeats(use)
  local globs = use.source and use.source.globs or use.globs
  if not globs then return false end
  local how = { use.action, use.command.program or "", tostring(use.tree), tostring(use.remote) }
  local key = table.concat(
    tables.extend(tables.extend(how, { use.path, use.source and use.source.path }), globs),
    "\n"
  )
  local seen = self.seen.globs[key]
  self.seen.globs[key] = true
  return seen == true
end

---What a use does to one of the files that its globs stand for.
---@param use shell.Use
---@param path string
---@return shell.Action
local function action_at(use, path)
  local here = use.clobbers and not use.remote and is_known(path)
  return here and (filesystem.stat(path) or {}).type == "file" and "write" or use.action
end

---@param use shell.Use
function Files:add_use(use)
  local source = use.source
  if use.selects then
    local globs = use.selects[1] and table.concat(use.selects, " ") or "*"
    self:add_selection(use.action, use.path, globs, use)
    for _, path in ipairs(matches.of_search(use, self.search)) do
      self:add(use.action, path, use)
    end
  elseif self:repeats(use) then
    return
  elseif use.folder and source and source.globs then
    local folder = use.folder:gsub("/$", "")
    for _, from in ipairs(self:paths_of(source)) do
      local path = folder .. "/" .. (from:match("^.*/(.+)") or from)
      self:add(action_at(use, path), path, use, from)
    end
  else
    for _, path in ipairs(self:paths_of(use)) do
      self:add(use.globs and action_at(use, path) or use.action, path, use, source and source.path)
    end
  end
end

return Files ---@lazy
