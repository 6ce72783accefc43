-- Reads the unified diff that a command hands to `git apply` or `patch`, for its files and lines.

local arguments = require("shell.programs.arguments")
local filesystem = require("base.filesystem")
local grants = require("runtime.sandbox.grants")
local is_known = require("base.is_known")
local pathname = require("base.pathname")
local place = require("shell.eval.place")

local LOOKING = { "--check", "--stat", "--numstat", "--summary", "--cached", "--dry-run" }

---@param name string as it follows `---` or `+++`
---@param strip integer how many of its first parts to leave out
---@param folder string
---@return string? # nil for /dev/null
local function path_of(name, strip, folder)
  name = name:match('^"(.*)"') or name:match("^[^\t]*")
  return name ~= "/dev/null" and place.of((name:gsub("[^/]*/+", "", strip)), folder) or nil
end

local MAX_SIZE = 16 << 20

---The file that a command's input comes from, by a redirection or through `cat`.
---@param command shell.Command
---@return shell.Word?
---@return string folder where its path starts
local function file_on_stdin(command)
  local source = command.stdin and command.stdin.commands[1]
  if source and source.program == "cat" and #source.words == 2 then
    return source.words[2], source.place
  end
  return command.stdin and command.stdin.file, command.place
end

---@param reading shell.Reading
---@return string? # the diff, from the command's input or from the disk
---@return boolean? private whether the script may not see its lines
local function text_of(reading)
  local command, stdin = reading.command, reading.command.stdin or {}
  local word = arguments.words(reading)[1] or arguments.values(reading, "-i")[1] ---@type shell.Word?
  if word and word.text == "-" then word = nil end
  if not word and stdin.body then return stdin.body.shape or stdin.body.text end
  local folder = place.within(reading)
  if not word then
    word, folder = file_on_stdin(command)
  end
  local path = word and place.of(word.shape or word.text, folder)
  local status = path and is_known(path) and filesystem.stat(path)
  if not (path and status and status.type == "file" and status.size <= MAX_SIZE) then return nil end
  return filesystem.read(path), not grants.allows_path("read", pathname.resolve(path) or path)
end

---@param command shell.Command
---@return calls.Section[]
return function(command)
  local reading = arguments.read(command)
  local applies = reading.subcommand[1] == "apply"
    or command.program == "patch" and not reading.at[1]
  if not applies or arguments.has(reading, LOOKING) then return {} end
  local text, private = text_of(reading)
  local strip = tonumber((" " .. table.concat(command.argv, " ")):match(" %-p ?(%d%d?)%f[%D]")) or 1
  local folder, reversed = place.within(reading), arguments.has(reading, { "-R", "--reverse" })

  local sections, previous = {}, ""
  for line in (text or ""):gmatch("[^\r\n]+") do
    local lines = sections[1] and sections[#sections].hunks[1].lines or {}
    local old, new = previous:match("^%-%-%- (.+)"), line:match("^%+%+%+ (.+)")
    local from, to = previous:match("^rename from (.+)"), line:match("^rename to (.+)")
    if old and new then
      table.remove(lines) -- the line before was a header, not a removal
      from, to = path_of(old, strip, folder), path_of(new, strip, folder)
      if from and to then from = to end
    elseif from and to then
      from, to = place.of(from, folder), place.of(to, folder)
    else
      from, to = nil, nil
      if not reversed and not private then table.insert(lines, line) end
    end
    if reversed then
      from, to = to, from
    end
    if from or to then
      table.insert(sections, {
        action = not from and "write" or to and "edit" or "remove",
        path = from or to,
        to = from and to ~= from and to or nil,
        hunks = { { lines = {} } },
        unified = true,
      })
    end
    previous = line
  end
  return sections
end
