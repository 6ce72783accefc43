-- What shell commands do to the text of files, as far as the command line shows it. Each command
-- is taken to run, once.

local PendingEdits = require("calls.pending_edits")
local arguments = require("shell.programs.arguments")
local filesystem = require("base.filesystem")
local output = require("shell.eval.output")

local SILENT = { [""] = true, [":"] = true, ["true"] = true }

---The walk has counted this work already.
---@type any
local UNCOUNTED = { spend = function() end }

---@param command shell.Command
---@return string? # a shape
local function printed(command)
  local prints = output.PRINTS[command.name]
  return SILENT[command.name] and "" or prints and prints(command, UNCOUNTED)
end

---@param use shell.Use
---@return string? # the shape of what it writes to its file
local function text_of(use)
  local command, redirect = use.command, use.redirect
  if not redirect then return command.program == "tee" and printed(command) or nil end
  local last
  for _, other in ipairs(command.redirects) do
    if other.fd == 1 then last = other end
  end
  if redirect ~= last or command.calls_function then return nil end
  return printed(command)
end

---@param drafts calls.PendingEdits
---@param file shell.FileUse
---@param seen table<shell.Redirect, true> one that encloses several commands comes with each
local function write(drafts, file, seen)
  local use, path = assert(file.use), file.path
  local text, appends = text_of(use), file.action == "append"
  local earlier = drafts.at[path]
  -- Of two commands that replace a text, either may be on a branch that is not taken.
  local rivals = not appends and earlier and not earlier.gone or seen[use.redirect]
  if use.redirect then seen[use.redirect] = true end
  if rivals or not text or text:find("^\0[\0\n]*$") then return drafts:obscure(path, text) end
  local function make(old, problem)
    if not appends then return text end
    return old and old .. text, problem
  end
  drafts:change(path, { make = make, adds = text, vague = text:find("\0", 1, true) ~= nil })
end

---@param drafts calls.PendingEdits
---@param file shell.FileUse
local function arrive(drafts, file)
  local use, from = assert(file.use), assert(file.from)
  local there = file.action == "create"
    and not PendingEdits.has_run()
    and filesystem.stat(file.path)
  if there and arguments.read(use.command).flags["-n"] then return end -- it stays as it is
  if from:find("\0", 1, true) or use.source.remote or use.command.program == "ln" then
    drafts:obscure(file.path)
  elseif use.source.action == "move" then
    drafts:move(from, file.path)
  else
    drafts:copy(from, file.path)
  end
end

---@param drafts calls.PendingEdits
---@param files shell.FileUse[]
return function(drafts, files)
  local seen, moved = {}, {}
  for _, file in ipairs(files) do
    if file.from and not file.use.remote and not file.path:find("\0", 1, true) then
      moved[file.from] = true
    end
  end
  for _, file in ipairs(files) do
    local use, action, path = file.use, file.action, file.path
    if use and not use.remote and not path:find("\0", 1, true) then
      if action == "remove" or action == "move" and not moved[path] then
        drafts:delete(path)
      elseif file.from then
        arrive(drafts, file)
      elseif action == "write" or action == "append" then
        write(drafts, file, seen)
      elseif action == "edit" then
        drafts:obscure(path)
      elseif
        action == "create"
        and use.command.program == "touch"
        and not filesystem.stat(path)
      then
        drafts:of(path)
      end
    end
  end
end
