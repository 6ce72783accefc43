-- The files of programs that copy and move.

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

---@param uses shell.Uses
---@param target shell.Word?
---@param into boolean? whether that is a folder for sure
---@param hosts boolean? whether a word may begin with a machine's name
---@param contents boolean? whether a source that ends in a slash stands for what is in it
local function transfer(uses, target, into, hosts, contents)
  local words = uses.words
  target = target or #words > 1 and table.remove(words) or nil
  if not target then return end
  local far = hosts and on_host(target) or nil
  into = not uses.reading.flags["--no-target-directory"]
    and (
      into
      or words[2]
      or target.text:find("/$")
      or place.type_of(uses:path(target)) == "directory"
    )
  for _, word in ipairs(words) do
    local there = hosts and on_host(word)
    local source
    if there then
      source = uses:add(uses:action(), there, { path = afar(there), remote = true })
    else
      source = uses:operand(uses:action(), word)
    end
    local path = far and afar(far) or uses:path(target)
    local folder = into and not (contents and word.text:find("/$")) and path or nil
    if folder then
      word = there or word
      path = pathname.normalise(path .. "/" .. pathname.basename(word.shape or word.text))
    end
    local replaces = word.text:find("^/dev/") or not far and place.type_of(path) == "file"
    local clobbers = not uses.reading.flags["-n"]
    local use =
      { path = path, folder = folder, source = source, remote = far and true, clobbers = clobbers }
    uses:add(replaces and clobbers and "write" or "create", far or target, use)
  end
end

function M.transfer(uses)
  if uses:action() == "create" then return uses:operands() end
  local folder = uses:value("-t")
  transfer(uses, folder, folder ~= nil)
end

function M.link(uses)
  local folder = uses:value("-t") or not uses.words[2] and place.here() or nil
  transfer(uses, folder, folder ~= nil)
end

function M.remote_copy(uses) transfer(uses, nil, false, true) end

---With --delete, whatever the source lacks goes from where it arrives.
function M.rsync(uses)
  local flags, before = uses.reading.flags, #uses.list
  if flags["-n"] then return end
  transfer(uses, nil, flags["--delete"] ~= nil, true, true)
  for i = before + 1, flags["--delete"] and #uses.list or 0 do
    local use = uses.list[i]
    if use.action == "create" then
      uses:add("remove", use.word, { path = use.path, tree = true, remote = use.remote })
    end
  end
end

return M ---@lazy
