-- The shell scripts that a call runs, read from the disk or from what the call writes first.

local arguments = require("shell.programs.arguments")
local Call = require("calls.call")
local filesystem = require("base.filesystem")
local grants = require("runtime.sandbox.grants")
local is_known = require("base.is_known")
local lookup = require("shell.programs.lookup")
local pathname = require("base.pathname")
local place = require("shell.eval.place")
local read = require("shell.read")
local tables = require("base.tables")
local uses_of = require("shell.files.uses")

local M = {}

local MAX_SIZE = 256 * 1024

---What a file holds by the time that it is used: what the call writes there, or else what is on
---the disk, where the running script's grants let that be read.
---@param call calls.Call
---@param path string a shape
---@return string?
function M.text_of(call, path)
  if not is_known(path) then return nil end
  for _, edit in ipairs((call:edits())) do
    local text = edit.path == path and (edit.after() or table.concat(edit.added, "\n"))
    if text and text ~= "" then return text end
  end
  local status = filesystem.stat(path)
  if not status or status.type ~= "file" or status.size > MAX_SIZE then return nil end
  local text = grants.allows_path("read", pathname.resolve(path) or path) and filesystem.read(path)
  return text and text:gsub("^\u{FEFF}", "") or nil
end

---The file that a shell is given: as its operand, or on its stdin, also through `cat`.
---@param command shell.Command
---@return string?
local function input_of(command)
  local stdin = command.stdin
  local feeder = stdin and stdin.kind == "pipe" and stdin.commands[1] or nil
  for _, reader in ipairs({ command, feeder and feeder.program == "cat" and feeder or nil }) do
    for _, use in ipairs((uses_of(reader))) do
      if use.action == "read" or use.action == "load" then return use.path end
    end
  end
end

---The shell that a file's first line asks for, or that runs one which has no such line.
---@param text string
---@return string?
local function shell_for(text)
  local line = text:match("^#![^\n]*")
  for word in (line or "sh"):gmatch("%a+") do
    if (lookup.record(lookup.program(word)) or {}).runs_script then return word end
  end
end

---The commands of the shell script that a command runs, with its arguments filled in.
---@param call calls.Call
---@param command shell.Command
---@return shell.Command[]?
function M.commands_of(call, command)
  local words, shell = command.words, nil
  local path ---@type string?
  if (lookup.record(command.program) or {}).runs_script then
    local reading = arguments.read(command)
    words, shell = arguments.words(reading), command.program
    path = not (command.code or reading.flags["-n"]) and input_of(command) or nil
  else
    path = place.of(words[1].shape or words[1].text, command.place)
  end
  local text = path and M.text_of(call, path)
  shell = text and not text:find("\0", 1, true) and (shell or shell_for(text)) or nil
  if not (path and text and shell) then return nil end
  local script = { path = path, runner = command, arguments = tables.slice(words, 2) }
  local start = { cwd = command.cwd, script = script, alias = Call.alias, late = Call.late }
  return (read(text:gsub("\r\n", "\n"), start, shell) or {}).commands
end

return M ---@lazy
