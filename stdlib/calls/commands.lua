-- What shell commands do to the text of files, as far as the command line shows it. Each command
-- is taken to run, once.

local is_known = require("base.is_known")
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
---@param use shell.Use
---@param seen table<shell.Redirect, true> one that encloses several commands comes with each
local function write(drafts, use, seen)
  local path = use.path
  local text, appends = text_of(use), use.action == "append"
  local earlier = drafts.at[path]
  -- Of two commands that replace a text, either may be on a branch that is not taken.
  local rivals = not appends and earlier and not earlier.gone or seen[use.redirect]
  if use.redirect then seen[use.redirect] = true end
  if rivals or not text or text:find("^\0[\0\n]*$") then
    return drafts:change_unknown(path, text)
  end
  local function make(old, problem)
    if not appends then return text end
    return old and old .. text, problem
  end
  drafts:change(path, { make = make, adds = text, is_partial = not is_known(text) })
end

---@param drafts calls.PendingEdits
---@param use shell.Use
local function arrive(drafts, use)
  local from = assert(use.from)
  local there = use.action == "create" and not PendingEdits.has_run() and filesystem.stat(use.path)
  if there and arguments.read(use.command).flags["-n"] then return end -- it stays as it is
  if not is_known(from) or use.source.remote or use.command.program == "ln" then
    drafts:change_unknown(use.path)
  elseif use.source.action == "move" then
    drafts:move(from, use.path)
  else
    drafts:copy(from, use.path)
  end
end

---@param drafts calls.PendingEdits
---@param uses shell.Use[]
return function(drafts, uses)
  local seen, moved = {}, {}
  for _, use in ipairs(uses) do
    if use.from and not use.remote and is_known(use.path) then moved[use.from] = true end
  end
  for _, use in ipairs(uses) do
    local action, path = use.action, use.path
    if use.command and not use.remote and is_known(path) then
      if action == "remove" or action == "move" and not moved[path] then
        drafts:delete(path)
      elseif use.from then
        arrive(drafts, use)
      elseif action == "write" or action == "append" then
        write(drafts, use, seen)
      elseif action == "edit" then
        drafts:change_unknown(path)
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
