-- What to copy for a call's effects.

local disposable = require("undo.disposable")
local fs = require("fs")
local path = require("path")
local scratch = require("scratch")
local searches = require("undo.searches")
local shell = require("shell")

---@class undo.Targets
---@field needed snapshot.Target[]
---@field optional snapshot.Target[] what the program itself keeps, as in the trash
---@field problem string? why more may be lost
---@field incomplete boolean? a Git discard may take what is in no file

local DESTROYS = { remove = true, write = true, edit = true }

---@type snapshot.Chooser
local function whole(p, is_folder)
  return not (is_folder and disposable.is_remade(p)) and "copy" or nil
end

---@param p string
---@return string # with the links above it resolved, but not one at its end
local function locate(p)
  return path.join(path.resolve(path.dirname(p)) or "/", "./" .. path.basename(p))
end

---@param list snapshot.Target[]
---@param p string
---@param choose snapshot.Chooser? default: a folder without its contents
local function add(list, p, choose)
  p = locate(p)
  choose = choose or function(other) return other == p and "copy" or nil end
  list[#list + 1] = not disposable.holds(p) and { path = p, choose = choose } or nil
end

---@param targets undo.Targets
---@param list snapshot.Target[]
---@param use shell.Use
---@param searched table<shell.Selection, table<string, true>> a search has a use for each glob
local function add_search(targets, list, use, searched)
  local selects, folder = use.selects, use.path:match("^([^\0]+)/[^/]*\0")
  local top = folder and path.resolve(folder)
  if not top then
    if use.action == "remove" and not use.recoverable then
      targets.problem = "the files that it removes cannot be determined"
    end
    return
  end
  -- A name that is made up for writing is mostly new. A glob's matches have uses of their own.
  local is_glob = use.word and use.word.globs and shell.is_known(table.concat(use.word.globs))
  if not selects and (use.action == "write" or is_glob) then return end
  local seen = selects and (searched[selects] or {}) or {}
  if seen[top] then return end
  seen[top], searched[selects or seen] = true, seen
  if selects and top ~= locate(folder) then add(list, folder) end -- it may take the link
  add(list, top, searches.chooser(top, use))
end

---Chooses what the contents of one folder would replace in another.
---@param from string
---@param to string resolved
---@return snapshot.Chooser
local function replaced_by(from, to)
  return function(p, is_folder)
    local source = from .. p:sub(#to + 1)
    if not fs.stat(source) and path.resolve(source) == locate(source) then return nil end
    return is_folder and not disposable.is_remade(p) and "look" or not is_folder and "copy" or nil
  end
end

---@param list snapshot.Target[]
---@param use shell.Use its path is known
local function add_known(list, use)
  local resolved = use.resolved or use.path
  if use.action == "remove" or use.action == "move" then
    local choose = (use.tree or use.action == "move") and whole or nil
    add(list, use.path, choose)
    if use.word and use.word.text:find("/%.?$") then add(list, resolved, choose) end -- through a link
  elseif use.action ~= "create" then -- a program may write through a link, or replace it
    add(list, use.path, use.tree and whole or nil)
    add(list, resolved, use.tree and whole or nil)
  else
    if (fs.stat(resolved) or {}).type ~= "directory" or resolved ~= locate(use.path) then
      add(list, use.path)
    end
    if use.from and shell.is_known(use.from) then
      add(list, resolved, replaced_by(use.from, resolved))
    end
  end
end

---@param use shell.Use
---@return boolean
local function destroys(use)
  return not use.remote and (DESTROYS[use.action] or use.action == "create" and use.clobbers)
    or false
end

---@param p string a shape
---@return string # with the links in its known part resolved
local function real(p)
  if shell.is_known(p) then return path.resolve(p) or p end
  local folder, rest = p:match("^([^\0]+)(/.*)")
  return folder and (path.resolve(folder) or folder) .. rest or p
end

---@param p string a shape
---@param other string a shape
---@return boolean # whether one may lie in the other
local function may_overlap(p, other)
  p, other = (p .. "/"):match("^[^\0]*"), (other .. "/"):match("^[^\0]*")
  return p:sub(1, #other) == other or other:sub(1, #p) == p
end

---Whether a use may destroy what an earlier command has moved to a place.
---@param use shell.Use
---@param to string a shape
---@return boolean
local function may_take(use, to)
  if real(to) ~= to or real(use.path) ~= use.path then return true end -- one place has two names
  local globs = use.word and use.word.globs -- they were matched before the move
  local is_deep = globs and table.concat(globs, "\n"):find("[*?[][^\n]*/")
  return may_overlap(to, use.path) or is_deep ~= nil or globs ~= nil and searches.matcher(globs)(to)
end

---@param effect tool.GitEffect
---@param to string a shape
---@return boolean
local function may_discard(effect, to)
  for _, name in ipairs(effect.action == "discard" and (effect.paths or { "*" }) or {}) do
    if
      name:find("[^%w/._ -]") or may_overlap(to, path.join(effect.folder:match("^[^\0]*"), name))
    then
      return true
    end
  end
  return false
end

---Whether a moved file needs a copy: a later command may destroy it where it arrives, or it replaces
---a file there, whose restore would take it away.
---@param effects tool.Effects
---@param at integer the move's place among the files
---@param arrival shell.Use?
---@param is_followed boolean whether a later command destroys anything
---@return boolean
local function is_at_risk(effects, at, arrival, is_followed)
  if not arrival or arrival.action == "write" then return true end
  local uses, move, to = effects.files, effects.files[at], arrival.path
  for _, effect in ipairs(effects.git) do
    if may_discard(effect, to) or may_discard(effect, real(to)) then return true end
  end
  for i = at + 1, is_followed and #uses or 0 do
    if uses[i].command ~= move.command and destroys(uses[i]) and may_take(uses[i], to) then
      return true
    end
  end
  return false
end

---@param targets undo.Targets
---@param effect tool.GitEffect
local function add_discard(targets, effect)
  if effect.command.remote or effect.what == "stash" or disposable.holds(effect.folder) then
    return
  end
  local loss, problem = effect.lost()
  if not loss then
    targets.problem = "the changes that Git would discard cannot be determined, because " .. problem
    return
  end
  targets.incomplete = targets.incomplete or not loss.complete
  for _, p in ipairs(loss.paths) do
    if effect.what == "changes" then -- no tool makes a tracked file again
      table.insert(targets.needed, { path = p })
    else
      add(targets.needed, p, whole)
    end
  end
end

---@param targets undo.Targets
---@param use shell.Use
---@param searched table<shell.Selection, table<string, true>>
local function add_use(targets, use, searched)
  local is_kept = use.action == "move" and use.selects or use.action ~= "move" and use.recoverable
  local list = is_kept and targets.optional or targets.needed
  if shell.is_known(use.path) then
    add_known(list, use)
  elseif use.action ~= "create" then
    if use.selects or not scratch.holds(use.path) then add_search(targets, list, use, searched) end
  elseif use.folder and not use.source and shell.is_known(use.folder) then -- from a search
    local top = path.resolve(use.folder) or use.folder --[[@as string]]
    add(targets.optional, top, searches.files_in(top))
  end
end

---A folder or a glob that is copied takes along what earlier commands have put there.
---@param list snapshot.Target[]
---@param uses shell.Use[]
---@param at integer the arrival's place among them
local function add_passed_on(list, uses, at)
  local use = uses[at]
  local source = use.source --[[@as shell.Use]]
  local from = real(source.globs and path.dirname(source.path) or source.path)
  local to = source.globs and (use.folder or use.path) or use.path
  for i = 1, shell.is_known(from .. to) and at - 1 or 0 do
    local made = uses[i].writes and uses[i].command ~= use.command and real(uses[i].path)
    if made and made:sub(1, #from + 1) == from .. "/" and shell.is_known(made) then
      add(list, to .. made:sub(#from + 1), whole)
    end
  end
end

---@param effects tool.Effects
---@return undo.Targets
return function(effects)
  local targets, searched, arrivals, last_command = { needed = {}, optional = {} }, {}, {}, nil
  for _, use in ipairs(effects.files) do
    last_command = destroys(use) and use.command or last_command
    if use.from then arrivals[use.from] = arrivals[use.from] or use end
  end
  local last_source -- a glob has a use for each match
  for i, use in ipairs(effects.files) do
    local is_moved = use.action == "move" and not use.remote
    local is_followed = last_command ~= use.command
    if destroys(use) or is_moved and is_at_risk(effects, i, arrivals[use.path], is_followed) then
      add_use(targets, use, searched)
    end
    if use.source and destroys(use) and use.source ~= last_source then
      last_source = use.source
      add_passed_on(targets.optional, effects.files, i)
    end
  end
  for _, effect in ipairs(effects.git) do
    if effect.action == "discard" then add_discard(targets, effect) end
  end
  return targets
end
