-- From what a call names to the files that it stands for.

local disk = require("runtime.disk")
local place = require("shell.place")
local run = require("runtime.run")

local M = {}

local NO_FILES =
  " /dev/null /dev/stdin /dev/stdout /dev/stderr /dev/tty /dev/zero /dev/random /dev/urandom "

---@param files shell.Files
---@param access string holds "reads", "writes" or both
---@param shape string absolute
local function add(files, access, shape)
  if
    shape:find("^/dev/fd/")
    or shape:find("^/dev/%l+$") and NO_FILES:find(" " .. shape .. " ", 1, true)
  then
    return
  end
  local known = not shape:find("\0", 1, true)
  for _, way in ipairs({ "reads", "writes" }) do
    if access:find(way) and not files.seen[way .. shape] then
      files.seen[way .. shape] = true
      table.insert(known and files[way].paths or files[way].shapes, shape)
      if not known then files:doubt(way) end
    end
  end
end

---A word of a command. A glob stands for the files that it matches now.
---@param files shell.Files
---@param access string
---@param command shell.Command
---@param word shell.Word
function M.word(files, access, command, word)
  if word.text == "" then return end
  local shape = place.of(word.shape or word.text, command.place)
  local matches, whole = {}, true
  if word.glob and not shape:find("\0", 1, true) then
    matches, whole = require("runtime.glob").expand(shape)
  end
  if not whole then files:doubt(access) end
  for _, match in ipairs(matches[1] and matches or { shape }) do
    add(files, access, match)
  end
end

---The files of some name at any depth below a folder, which a search's globs select for reading.
---@param files shell.Files
---@param folder string
---@param globs string
function M.selection(files, folder, globs)
  local function spread(head, choices, tail)
    return (choices:gsub("([^,]+),?", function(choice) return head .. choice .. tail .. " " end))
  end
  for glob in globs:gsub("(%S*){(.-)}(%S*)", spread):gmatch("[^%s,]+") do
    if not glob:find("^!") then
      add(files, "reads", folder .. "/\0/" .. glob:match("[^/]*$"):gsub("%*+", "\0"))
    end
  end
end

---A path that a file tool was given, and perhaps globs that select files below it.
---@param files shell.Files
---@param access string
---@param named string
---@param globs string?
function M.argument(files, access, named, globs)
  local path = place.of(place.from_home(named), disk.absolute(run.cwd()))
  add(files, access, path)
  if globs then M.selection(files, path, globs) end
end

return M
