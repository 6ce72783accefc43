-- The set of files that a call reads, or writes.

local disk = require("runtime.disk")
local run = require("runtime.run")

---@class shell.Files
---@field paths string[]
---@field shapes string[] those that are only partly known
---@field complete boolean
---@field seen table<string, true>
local Files = {}
Files.__index = Files

---@param complete boolean
---@return shell.Files
function Files.new(complete)
  return setmetatable({ paths = {}, shapes = {}, complete = complete, seen = {} }, Files)
end

local NO_FILES = " /dev/null /dev/stdin /dev/stdout /dev/stderr /dev/tty /dev/zero /dev/random /dev/urandom "

---@param shape string absolute
function Files:add(shape)
  if self.seen[shape] or shape:find("^/dev/fd/") or NO_FILES:find(" " .. shape .. " ", 1, true) then return end
  local known = not shape:find("\0", 1, true)
  self.seen[shape], self.complete = true, self.complete and known
  table.insert(known and self.paths or self.shapes, shape)
end

---A word of a command. A glob stands for the files that it matches now.
---@param command shell.Command
---@param word shell.Word
function Files:add_word(command, word)
  if word.text == "" or word.text == "/dev/null" then return end
  local shape = require("shell.place").of(word.shape or word.text, command.place)
  local matches, whole = {}, true
  if word.glob and not shape:find("\0", 1, true) then
    matches, whole = require("runtime.glob").expand(shape)
  end
  self.complete = self.complete and whole
  for _, match in ipairs(matches[1] and matches or { shape }) do
    self:add(match)
  end
end

---A path that a file tool was given, and perhaps a glob that selects files below it.
---@param named string
---@param glob string?
function Files:add_argument(named, glob)
  local cwd, home = run.event.cwd, disk.folder_in("HOME")
  if home and (named .. "/"):find("^~/") then named = home .. named:sub(2) end
  local path = require("shell.place").of(named, disk.absolute(type(cwd) == "string" and cwd or "."))
  self:add(path)
  if glob then self:add_selection(path, glob) end
end

---The files of some name at any depth below a folder, as a search's glob selects them.
---@param folder string
---@param globs string
function Files:add_selection(folder, globs)
  for glob in globs:gsub("(%S*){(.-)}(%S*)", function(head, choices, tail)
    return (choices:gsub("([^,]+),?", function(choice) return head .. choice .. tail .. " " end))
  end):gmatch("[^%s,]+") do
    if not glob:find("^!") then self:add(folder .. "/\0/" .. glob:match("[^/]*$"):gsub("%*+", "\0")) end
  end
end

---@param command shell.Command
---@param access "reads"|"writes"
function Files:add_command(command, access)
  local here = not command.remote
  for _, redirect in ipairs(here and command.redirects or {}) do
    local wanted = redirect.op == "<>" or (access == "writes") == redirect.writes
    if redirect.file and wanted then self:add_word(command, redirect.file) end
  end
  if not here or command.name == "" or command.calls_function then return end
  local role, partial, options = require("shell.programs")(command.name or "")
  if not role or partial then self.complete = false end
  if not role or role == "none" and options == "" then return end
  require("shell.operands")(self, command, access, role, options)
end

return Files
