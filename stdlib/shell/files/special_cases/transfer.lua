-- The files of programs that copy and move.

local file = require("host.file")
local filesystem = require("base.filesystem")
local is_known = require("base.is_known")
local pathname = require("base.pathname")
local place = require("shell.eval.place")
local values = require("shell.eval.values")

---@type table<string, fun(uses: shell.Uses)>
local M = {}

---A word that names a file on another machine, without the machine.
---@param word shell.Word
---@return shell.Word?
local function on_host(word)
  local path = word.text:match("^[^/]+:(.*)")
  return path
    and values.word(path == "" and "." or (word.shape or word.text):match("^[^/]+:(.*)") or "\0")
end

---@param word shell.Word
---@return string # its path on a machine whose working directory is not known
local function afar(word) return place.of(word.shape or word.text, "\0") end

---@param shape string
---@return boolean
local function is_link(shape) return is_known(shape) and file.readlink(shape) ~= nil end

---How a program reads its operands.
---@class shell.Transfer
---@field target shell.Word? default: the last operand
---@field into boolean? the target is a folder for sure
---@field always boolean? it has no -n that spares what is there
---@field replaces_link boolean? a link to a folder counts as no folder
---@field hosts boolean? a word may begin with a machine's name
---@field contents string? a pattern for the sources that stand for what is in them

---Adds the files that the contents of a folder would replace, and its hidden ones.
---@param uses shell.Uses
---@param arrival shell.Use that of the folder
local function add_entries(uses, arrival)
  local from = arrival.source.path
  for _, name in ipairs(is_known(from .. arrival.path) and filesystem.list(from) or {}) do
    local path = pathname.join(arrival.path, name)
    local there = place.type_of(path)
    if there or name:find("^%.") then
      local source = { action = "copy", path = from .. "/" .. name, word = arrival.source.word }
      local action = there == "file" and arrival.clobbers and "write" or "create"
      uses:add(action, arrival.word, { path = path, source = source, clobbers = arrival.clobbers })
    end
  end
end

---@param uses shell.Uses
---@param how shell.Transfer
local function transfer(uses, how)
  local words = uses.words
  local target = how.target or #words > 1 and table.remove(words) or nil
  if not target then return end
  local far = how.hosts and on_host(target) or nil
  local merges = uses.reading.flags["--no-target-directory"]
  local replaces_link = how.replaces_link and is_link(uses:path(target))
  local into = not (merges or replaces_link)
    and (
      how.into
      or words[2]
      or target.text:find("/$")
      or place.type_of(uses:path(target)) == "directory"
    )
  for _, word in ipairs(words) do
    local there = how.hosts and on_host(word)
    local source
    if there then
      source = uses:add(uses:action(), there, { path = afar(there), remote = true })
    else
      source = uses:operand(uses:action(), word)
    end
    local path = far and afar(far) or uses:path(target)
    local is_contents = merges
      or word.text:find("/%.$")
      or how.contents
        and word.text:find(how.contents)
        and (word.text:find("/$") or place.type_of(uses:path(word)) == "directory")
    local folder = into and not is_contents and path or nil
    if folder then
      word = there or word
      path = pathname.normalise(path .. "/" .. pathname.basename(word.shape or word.text))
    end
    local replaces = word.text:find("^/dev/") or not far and place.type_of(path) == "file"
    local clobbers = how.always or not uses.reading.flags["-n"]
    local use =
      { path = path, folder = folder, source = source, remote = far and true, clobbers = clobbers }
    uses:add(replaces and clobbers and "write" or "create", far or target, use)
    if is_contents and source and not how.hosts then add_entries(uses, use) end
  end
end

function M.transfer(uses)
  if uses:action() == "create" then return uses:operands() end
  local folder = uses:value("-t")
  transfer(uses, { target = folder, into = folder ~= nil })
end

function M.bsd_copy(uses) transfer(uses, { contents = "/$" }) end

---It copies a folder's contents, never the folder. With -c the target is an archive.
function M.ditto(uses)
  if uses.reading.flags["-x"] then uses:mark_unknown("writes") end
  if not uses.reading.flags["-c"] then return transfer(uses, { contents = "" }) end
  uses:add("write", table.remove(uses.words))
  uses:operands()
end

function M.link(uses)
  local folder = uses:value("-t") or not uses.words[2] and place.here() or nil
  local replaces_link = (uses.reading.flags["-n"] or uses.reading.flags["-h"]) ~= nil -- the second is BSD's
  transfer(
    uses,
    { target = folder, into = folder ~= nil, always = true, replaces_link = replaces_link }
  )
end

function M.git_move(uses) transfer(uses, { replaces_link = true }) end

function M.remote_copy(uses) transfer(uses, { hosts = true }) end

---With --delete, whatever the source lacks goes from where it arrives.
function M.rsync(uses)
  local flags, before = uses.reading.flags, #uses.list
  if flags["-n"] then return end
  transfer(uses, { into = flags["--delete"] ~= nil, hosts = true, contents = "/$" })
  for i = before + 1, flags["--delete"] and #uses.list or 0 do
    local use = uses.list[i]
    if use.action == "create" then
      uses:add("remove", use.word, { path = use.path, tree = true, remote = use.remote })
    end
  end
end

return M ---@lazy
