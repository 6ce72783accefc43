-- What a command does to which kinds of place.

local path = require("path")
local shell = require("shell")
local tool = require("tool")
local zone_of = require("guard-shell.zones")

---@alias guard.Action
---| "delete" # a whole tree
---| "sweep" # some of the files in a tree
---| "unlink" # one file, or the files of one folder
---| "move"
---| "own" # the mode or owner of a whole tree
---| "mode" # of one file
---| "overwrite"
---| "append"

---@class guard.Target
---@field action guard.Action
---@field zone guard.Zone|"unknown"
---@field shown string
---@field use shell.Use

local HARMLESS = { inside = true, temp = true }

---For each change, what it is to one file and to a tree.
---@type table<shell.Action, guard.Action[]>
local ACTIONS = {
  remove = { "unlink", "delete" },
  mode = { "mode", "own" },
  move = { "move" },
  write = { "overwrite" },
  append = { "append" },
  create = { "append" },
  edit = { "append" },
}

---@param p string
---@param glob boolean?
---@param follows boolean? whether a symlink at the end leads on
---@param remote boolean?
---@return string # the place that is meant, with symlinks resolved
local function locate(p, glob, follows, remote)
  p = path.normalise(p)
  while glob and p:gsub("%b[]", "?"):find("/[?*]*%*%?*$") do -- all that a folder holds is as good as the folder
    p, follows = path.dirname(p), true
  end
  if not remote and p ~= "/" then
    local parent = path.resolve(follows and p or path.dirname(p))
    p = not parent and p or follows and parent or path.join(parent, path.basename(p))
  end
  return p
end

---@param use shell.Use
---@param shape string its path, or one below that
---@param disposable string[]
---@return guard.Zone|"unknown"
local function zone_for(use, shape, disposable)
  local word = use.word
  local follows = use.action ~= "remove" and use.action ~= "move" or word.text:find("/%.?$") ~= nil
  local function zone_with(filling)
    local p = locate((shape:gsub("\0", filling)), word.glob, follows, use.remote)
    return zone_of(p, word.glob and p:find("[*?[]") ~= nil, use.remote, disposable)
  end
  if shape:find("^\0/[^\0/*]+$") and (word.variables or {})[1] == "TMPDIR" then -- unset, it leaves the root
    return zone_with("") == "outside" and "temp" or "unknown"
  end
  if word.text:find("^%a:[/\\]") then return "outside" end -- a drive of Windows
  if shape:find("^\0") then return use.remote and "temp" or "unknown" end
  -- An unknown part may be some name, or nothing at all.
  local zone = zone_with("x")
  local may_be_worse = HARMLESS[zone] and not shell.is_known(shape) and not HARMLESS[zone_with("")]
  return may_be_worse and "unknown" or zone
end

---What a search selects is a few files, or else as good as the whole tree.
---@param use shell.Use
---@return guard.Action?
---@return string? name of what is meant below the root
local function selected(use)
  local selection = use.selects --[[@as shell.Selection]]
  if use.action == "remove" or use.action == "write" then
    for _, glob in ipairs(selection) do
      if ("/" .. glob):find("/%.git%f[/*\0]") then return "delete", ".git" end
    end
    if selection.narrowed then return "sweep", "x" end
    return "delete"
  end
  return not selection.narrowed
      and (use.action == "move" and "move" or use.action == "mode" and "own")
    or nil
end

---Whether a word is what `git ls-files` lists of the files that Git could not bring back.
---@param word shell.Word
---@return boolean
local function lists_uncommitted(word)
  local source = word.commands and #word.commands == 1 and word.commands[1]
  local listing = source and source.program == "git" and shell.arguments(source)
  if not listing or listing.subcommand[1] ~= "ls-files" then return false end
  return (listing.flags["--others"] or listing.flags["--modified"]) ~= nil
end

---@param use shell.Use
---@param disposable string[]
---@return guard.Target?
local function target_of(use, disposable)
  local actions = ACTIONS[use.action]
  if not actions or use.recoverable then return nil end
  local action, name = use.tree and actions[2] or actions[1], nil ---@type guard.Action?, string?
  if use.selects then
    action, name = selected(use)
  end
  if not action then return nil end
  local zone = zone_for(use, name and use.path .. "/" .. name or use.path, disposable)
  if use.selects and zone == "project" and action ~= "delete" then return nil end -- as after a bad unzip
  local mirrors = use.command.program == "rsync" and (zone == "outside" or zone == "unknown")
  if action == "delete" and mirrors or action == "unlink" and lists_uncommitted(use.word) then
    action = "sweep"
  end
  local known = use.word.known and shell.is_known(use.path)
  return { action = action, zone = zone, shown = known and use.path or use.word.text, use = use }
end

---@param call guard.Call
---@return guard.Target[] targets
---@return boolean whole false if time ran out
return function(call)
  local targets, by_use = {}, {}
  for i, use in ipairs((shell.files(call.command))) do
    if i % 200 == 0 and tool.late() then return targets, false end
    local found, source = target_of(use, call.disposable), by_use[use.source]
    targets[#targets + 1], by_use[use] = found, found
    local tidies = found and source and found.zone == "inside" and use.source.word.glob -- mv * src/
    if tidies and source.zone == "project" then source.zone = "inside" end
  end
  return targets, true
end
