-- What to copy for a call's effects.

local disposable = require("undo.disposable")
local fs = require("fs")
local path = require("path")
local scratch = require("scratch")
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

---Chooses the files that a search or a partly known path may stand for.
---@param top string resolved
---@param globs string[] for the end of a path
---@param takes_folders boolean?
---@return snapshot.Chooser
local function matching(top, globs, takes_folders)
  local patterns, start = {}, #path.dirname(top)
  for i, glob in ipairs(globs) do
    local name = glob:lower():gsub("\\", ""):gsub("%[.*%]", "*"):gsub("/+$", ""):match("[^/]*$")
    patterns[i] = "/" .. name:gsub("[^%w*?\0]", "%%%0"):gsub("[*?\0]+", ".*") .. "/"
  end
  return function(p, is_folder)
    if is_folder and p ~= top and (disposable.is_remade(p) or p:find("/%.git$")) then return nil end
    local tested = (takes_folders and p:sub(start) or p:match("/[^/]*$")):lower() .. "/"
    for _, pattern in ipairs(patterns) do
      if tested:find(pattern) then return "copy" end
    end
    return is_folder and "look" or nil
  end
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
      targets.problem = "which files it removes is unknown"
    end
    return
  end
  -- A name that is made up for writing is mostly new. A glob's matches have uses of their own.
  local is_glob = use.word and use.word.globs and shell.is_known(table.concat(use.word.globs))
  if not selects and (use.action == "write" or is_glob) then return end
  local globs = selects and (selects[1] and not selects.loose and selects or { "*" })
    or { use.path }
  local seen = selects and (searched[selects] or {}) or {}
  if seen[top] then return end
  seen[top], searched[selects or seen] = true, seen
  if selects and top ~= locate(folder) then add(list, folder) end -- it may take the link
  add(list, top, matching(top, globs, use.tree or table.concat(globs):find("/") and selects ~= nil))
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
---@param other string a shape
---@return boolean # whether one may lie in the other
local function may_overlap(p, other)
  p, other = (p .. "/"):match("^[^\0]*"), (other .. "/"):match("^[^\0]*")
  return p:sub(1, #other) == other or other:sub(1, #p) == p
end

---Whether a later command may destroy a file at the place that it is moved to.
---@param effects tool.Effects
---@param at integer the move's place among the files
---@param last_command shell.Command? the last that destroys anything
---@return boolean
local function is_lost_later(effects, at, last_command)
  local uses, move, to = effects.files, effects.files[at], nil
  if effects.git[1] and move.command then
    for _, effect in ipairs(effects.git) do
      if effect.action == "discard" then return true end
    end
  end
  for i = at + 1, last_command ~= move.command and #uses or 0 do
    local use = uses[i]
    if use.command == move.command then
      to = to or use.from == move.path and use.path or nil
    elseif destroys(use) then
      local is_glob = use.word and use.word.globs -- it was matched before the move
      if not to or is_glob or may_overlap(to, use.path) then return true end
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
    targets.problem = "what Git would discard is unknown, as " .. problem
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

---@param effects tool.Effects
---@return undo.Targets
return function(effects)
  local targets, searched, last_command = { needed = {}, optional = {} }, {}, nil
  for _, use in ipairs(effects.files) do
    last_command = destroys(use) and use.command or last_command
  end
  for i, use in ipairs(effects.files) do
    local is_moved = use.action == "move" and not use.remote
    if destroys(use) or is_moved and is_lost_later(effects, i, last_command) then
      local list = use.recoverable and not is_moved and targets.optional or targets.needed
      if shell.is_known(use.path) then
        add_known(list, use)
      elseif use.action ~= "create" and (use.selects or not scratch.holds(use.path)) then
        add_search(targets, list, use, searched)
      end
    end
  end
  for _, effect in ipairs(effects.git) do
    if effect.action == "discard" then add_discard(targets, effect) end
  end
  return targets
end
