-- The text of the files that a command runs, or hands to a database.

local fs = require("fs")
local shell = require("shell")
local tool = require("tool")

local script_files = {}

local MAX_SIZE = 256 * 1024

---The programs that run a shell script, and the shell that reads it as they do.
local SHELLS = { sh = "sh", bash = "bash", ksh = "bash", zsh = "zsh", source = "bash" }
script_files.SHELLS = SHELLS

---What a file holds by the time that it is used: what the call writes there, or else what is on
---the disk, where the grants let that be read.
---@param p string a shape
---@return string?
local function text_of(p)
  if p:find("\0", 1, true) then return nil end
  for _, edit in ipairs((tool.edits())) do
    local text = edit.path == p and (edit.after() or table.concat(edit.added, "\n"))
    if text and text ~= "" then return text end
  end
  local status = fs.stat(p)
  if not status or status.type ~= "file" or status.size > MAX_SIZE then return nil end
  local granted, text = pcall(fs.read, p)
  return granted and text and text:gsub("^\u{FEFF}", "") or nil
end

---@param command shell.Command
---@return shell.Command
local function outermost(command) return command.wrapper and outermost(command.wrapper) or command end

---The files that a command reads or loads: its own, or those on its stdin, also through `cat`.
---@param command shell.Command
---@return string[] paths
local function inputs(command)
  local paths, stdin = {}, command.stdin
  local readers = { command.remote and outermost(command) or command } -- it opens the redirections
  local feeder = stdin and stdin.kind == "pipe" and stdin.commands[1] or nil
  if feeder and feeder.program == "cat" then readers[2] = feeder end
  for _, reader in ipairs(readers) do
    for _, use in ipairs((shell.files(reader))) do
      if use.action == "read" or use.action == "load" then paths[#paths + 1] = use.path end
    end
  end
  return paths
end

---@param command shell.Command
---@param named string[] more files, as the command names them
---@return { path: string, text: string }[]
function script_files.read_by(command, named)
  local paths, files = inputs(command), {}
  for _, name in ipairs(named) do
    paths[#paths + 1] = shell.path(command, name)
  end
  for _, p in ipairs(paths) do
    local text = text_of(p)
    files[#files + 1] = text and { path = p, text = text } or nil
  end
  return files
end

---The shell that a file's first line asks for, or that runs one which has no such line.
---@param text string
---@return string?
local function shell_for(text)
  local line = text:match("^#![^\n]*")
  if not line then return not text:find("\0", 1, true) and "sh" or nil end
  for word in line:gmatch("%a+") do
    if SHELLS[word] then return SHELLS[word] end
  end
end

---The commands of the shell script that a command runs, with its arguments filled in.
---@param command shell.Command
---@return shell.Command[]? commands
---@return string? name the script's
function script_files.script(command)
  local words, interpreter = command.words, SHELLS[command.program]
  local p = not interpreter and shell.path(command, words[1]) or nil
  if interpreter then
    local arguments = shell.arguments(command)
    words, p =
      arguments.words, not (command.code or arguments.flags["-n"]) and inputs(command)[1] or nil
  end
  local text = p and not command.remote and text_of(p)
  interpreter = text and (interpreter or shell_for(text))
  if not (p and text and interpreter) or text:find("\0", 1, true) then return nil end
  local line = { interpreter, "-c", shell.quote((text:gsub("\r\n", "\n"))), shell.quote(p) }
  for i = 2, #words do
    line[#line + 1] = words[i].known and not words[i].glob and shell.quote(words[i].text)
      or '"$unknown"'
  end
  local start = command.cwd and "" or 'cd "$unknown"; '
  return shell.commands(start .. table.concat(line, " "), { cwd = command.cwd }), p
end

return script_files
