-- Where a command's output goes, and so whether what it reads comes to be seen.

local re = require("re")
local set = require("set")
local shell = require("shell")

local M = {}

---All that these do with a text is to print some of it.
local FILTERS =
  set({ "cat", "grep", "rg", "head", "tail", "cut", "tr", "sort", "sed", "awk", "xargs", "echo" })
local COUNTERS = set({ "wc", "cksum", "md5sum", "shasum", "sha1sum", "sha256sum", "sha512sum" })
---These print nothing of their input, so a loop of them over a file's lines only sets variables.
local LINE_READERS = set({ "read", "export", "declare", "test", "[", "continue" })
local LOADERS = set({ "export", "env", "eval", "source", "declare" })

---@param command shell.Command
---@return boolean # whether no more than a count or a yes or no comes of its input
local function only_tests(command)
  if COUNTERS[command.program] then return true end
  if command.program ~= "grep" and command.program ~= "rg" then return false end
  local flags = shell.arguments(command).flags
  return (flags["-q"] or flags["-c"]) ~= nil
end

---The usual ways to cut the values from lines of NAME=VALUE, as a program and its arguments.
local NAMES_ALONE = re.compile([[(?x)^(?:
  cut \ (?: -d\ ?=\ -f\ ?1 | -f\ ?1\ -d\ ?= )
  | awk \ -F\ ?= \ (?:/[^/]*/\ ?)? \{\ ?print\ \$1\ ?\}
  | sed \ (?:-[Er]\ )? s/=\.[*+]\$?/[^/&\\]*/g?
  | grep \ (?:-[EP]\ )? -[EP]?o[EP]? \ (?:-[EP]\ )? \^ (?: \[[\w-]+\][*+]? | \[\^\#?=\#?\][*+] | \\w[*+] )+ =?
)(?:\ [^-\s]\S*)*$]])

---@param command shell.Command
---@return boolean
local function keeps_names(command) return NAMES_ALONE:test(table.concat(command.argv, " ")) end

---@param command shell.Command
---@return boolean
local function is_filter(command) return FILTERS[command.program] == true end

---@param command shell.Command
---@return boolean # whether each line that it passes on is as it came
local function keeps_lines(command)
  if command.program ~= "grep" then return command.program == "cat" or command.program == "sort" end
  local flags = shell.arguments(command).flags
  return not (flags["-o"] or flags["--only-matching"])
end

---@param sources shell.Command[]?
---@param command shell.Command
---@param passes fun(command: shell.Command): boolean
---@return boolean # whether the command is among the sources, or feeds them through such others
local function comes_from(sources, command, passes)
  for _, source in ipairs(sources or {}) do
    if passes(source) then
      local before = not source.redirects[1] and source.stdin and source.stdin.commands or nil
      if source == command or comes_from(before, command, passes) then return true end
    end
  end
  return false
end

---@param other shell.Command
---@param command shell.Command
---@return shell.Word? # the one of its words that holds the command's output
local function word_from(other, command)
  for _, word in ipairs(other.words) do
    if comes_from(word.commands, command, is_filter) then return word end
  end
end

---@alias protect.Fate
---| "tested" # only a count or a yes or no comes of it
---| "named" # its lines are cut at their `=`
---| "loaded" # it sets variables
---| "passed" # some of it goes to a variable or to another program's argument

---What becomes of a file that a command would show.
---@param command shell.Command
---@param commands shell.Command[] all of the call
---@return protect.Fate? # nil if it may be seen
function M.fate(command, commands)
  local output = command.output
  if only_tests(command) then return "tested" end
  if keeps_names(command) then return "named" end
  if LINE_READERS[command.name] then return "loaded" end
  if not FILTERS[command.program] or output.to == "agent" then return nil end
  if output.to == "file" then
    local may_print = command.program == "awk" or command.program == "sed"
    return output.target == "/dev/null" and not may_print and "tested" or nil
  end
  for _, other in ipairs(commands) do
    if
      other.stdin
      and only_tests(other)
      and comes_from(other.stdin.commands, command, is_filter)
    then
      return "tested"
    end
    if
      other.stdin
      and keeps_names(other)
      and comes_from(other.stdin.commands, command, keeps_lines)
    then
      return "named"
    end
    local word = word_from(other, command)
    if word then
      if LOADERS[other.program] then return "loaded" end
      local prints = word.process or is_filter(other) or other.program == "printf"
      if command.program == "grep" and not prints then return "passed" end
    end
  end
  return (output.onward or output).to == "variable" and "passed" or nil
end

return M
