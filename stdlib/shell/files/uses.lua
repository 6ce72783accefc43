-- What one command does to which files, by its redirections and its program's record.

local arguments = require("shell.programs.arguments")
local found = require("shell.files.found")
local special_cases = require("shell.files.special_cases.index")
local lookup = require("shell.programs.lookup")
local place = require("shell.eval.place")

---@alias shell.Action
---| "none"
---| "read" # its text may be shown, or sent somewhere
---| "copy" # its text goes to another file
---| "load" # it is run, or sets variables
---| "test" # only a count, a sum or a yes or no comes of it
---| "create" # it comes to be, and nothing that is there is lost
---| "write" # its text is replaced
---| "append"
---| "edit" # it is read, and changed in place
---| "remove"
---| "move" # away
---| "mode" # or its owner

---What is done to a file. In a call's list there is one for each file that a glob matches.
---@class shell.Use
---@field action shell.Action
---@field path string a shape
---@field word shell.Word absent, with `command`, for a tool's own file
---@field command shell.Command whose word that is
---@field reads boolean? whether the action does so; this and the next three are for a call's list
---@field writes boolean?
---@field resolved string? the path with its symlinks followed; nil for a shape, or on another machine
---@field from string? the path of what is copied or moved there
---@field tree boolean? it goes for all that is below a folder too
---@field selects shell.Selection? it goes for what a search finds below `path`
---@field source shell.Use? what is copied or moved there
---@field folder string? the one that it arrives in, if it keeps its name
---@field clobbers boolean? what it creates replaces a file that is there
---@field globs string[]? for the files that it may stand for, as on a word
---@field base string? where those start, if they are relative
---@field redirect shell.Redirect?
---@field remote boolean? the file is on another machine, or in a container
---@field recoverable boolean? what is removed can be brought back

---Collects one command's uses.
---@class shell.Uses
---@field list shell.Use[]
---@field command shell.Command
---@field place string where its relative paths start
---@field unknown { reads: boolean?, writes: boolean? }
---@field reading shell.Reading
---@field words shell.Word[] its operands
local Uses = {}
Uses.__index = Uses

---Marks the list as incomplete.
---@param access shell.Access? default: both
function Uses:mark_unknown(access)
  self.unknown.reads = self.unknown.reads or access ~= "writes"
  self.unknown.writes = self.unknown.writes or access ~= "reads"
end

---@param word shell.Word
---@return string
function Uses:path(word) return place.of(word.shape or word.text, self.place) end

---@param action shell.Action
---@param word shell.Word?
---@param use table? its other fields
---@return shell.Use?
function Uses:add(action, word, use)
  if not word or action == "none" or word.text == "" then return nil end
  use = use or {}
  if word.text == "-" and not use.redirect then return nil end
  use.action, use.word, use.command = action, word, use.command or self.command
  use.path, use.remote = use.path or self:path(word), use.remote or self.command.remote
  if word.globs and use.path == self:path(word) then
    use.globs, use.base = word.globs, self.place
  elseif word.glob then
    use.globs, use.base = { use.path }, "/"
  end
  table.insert(self.list, use)
  return use
end

---An operand, which may stand for what a search finds.
---@param action shell.Action
---@param word shell.Word
---@return shell.Use?
function Uses:operand(action, word)
  local record = self.reading.record
  local recursive = record.recursive
  local tree = recursive == true or self.reading.flags[recursive] ~= nil or nil
  local fed = word.commands and word.shape and not word.process and action ~= "none"
  if fed and found.add(self, action, word, tree) then return nil end
  return self:add(action, word, { tree = tree, recoverable = record.recoverable })
end

---What it does to the last of its operands.
---@return shell.Action
function Uses:action()
  local record = self.reading.record
  local action = record.operands[#record.operands]
  for _, given in ipairs(record.with and self.reading.given or {}) do
    action = record.with[given.name] or action
  end
  return action
end

---Adds the operands, as the record has them.
function Uses:operands()
  local record = self.reading.record
  local actions, rest = record.operands or {}, self:action()
  local shift = arguments.has(self.reading, record.instead) and 1 or 0
  for i, word in ipairs(self.words) do
    self:operand(i + shift < #actions and actions[i + shift] or rest, word)
  end
end

---@param redirect shell.Redirect
function Uses:redirect(redirect)
  if not redirect.file or redirect.file.text == "/dev/null" then return end
  local writes = redirect.op:find(">>") and "append" or "write"
  local action = redirect.op == "<>" and "edit" or redirect.writes and writes or "read"
  self:add(action, redirect.file, { redirect = redirect })
end

---The word that holds an option's last value.
---@param name string
---@return shell.Word?
function Uses:value(name) return table.remove(arguments.values(self.reading, name)) end

---Adds the files that options name, those before a subcommand too.
---@param reading shell.Reading
function Uses:options(reading)
  if reading.outer then self:options(reading.outer) end
  for _, given in ipairs(reading.record.values and reading.given or {}) do
    local action = given.value and reading.record.values[given.name]
    local word = action and arguments.tail(self.command.words[given.at], given.value)
    if word and action == "select" then
      self:add(self:action(), word, { path = self.place, selects = { word.text, narrowed = true } })
    elseif word then
      self:add(action --[[@as shell.Action]], word)
    end
  end
end

---@param record shell.Program
---@return boolean
local function names_files(record)
  local operands = record.operands
  local some = operands and (operands[1] ~= "none" or operands[2])
  return (some or record.with or record.values or record.files or record.subcommands) ~= nil
end

function Uses:program()
  local command = self.command
  local record = lookup.record(command.program)
  if record and names_files(record) then
    self.reading = arguments.read(command)
    record = self.reading.record
  end
  if not record or not record.operands or record.partial then self:mark_unknown() end
  for _, file in ipairs(command.inline and command.inline.files or {}) do
    self:add(file.action, file.word, { tree = file.tree })
  end
  if not (record and self.reading) then return end
  self.place, self.words = place.within(self.reading), arguments.words(self.reading)
  self:options(self.reading)
  if record.files then
    require("shell.files.special_cases." .. special_cases[record.files])[record.files](self)
  elseif record.operands then
    self:operands()
  end
end

---@param command shell.Command
---@return shell.Use[]
---@return { reads: boolean?, writes: boolean? } unknown
return function(command)
  local uses =
    setmetatable({ list = {}, command = command, place = command.place, unknown = {} }, Uses)
  for _, redirect in ipairs(command.redirects) do
    uses:redirect(redirect)
  end
  if command.name ~= "" and not command.calls_function then uses:program() end
  return uses.list, uses.unknown
end
