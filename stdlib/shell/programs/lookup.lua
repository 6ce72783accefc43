-- The way from a command's name to its program's record. The records are in records/, and
-- nothing else knows a program's grammar.

local embedded = require("host.embedded")
local index = require("shell.programs.index")
local pathname = require("base.pathname")

local M = {}

---A program, or one of its subcommands. An option is referred to by its first name.
---@class shell.Program
---@field names string[]? its other names
---@field suffix string? a Lua pattern for what may follow its name, such as a version
---@field packaged boolean? a package manager or an interpreter may start it by its name
---@field options string? as for shell.options; all that take a value are there
---@field syntax shell.Syntax? default: clusters of letters, and long names in full
---@field ordered boolean? its first operand ends its options
---@field subcommands table<string, shell.Program>? "*" stands for any other
---@field global boolean? its options may follow its subcommands too
---@field help string? a last argument that is as good as --help
---@field chdir string? the option that names the folder in which it works
---@field runs shell.Wrapper?
---@field runs_script boolean? it runs a file of shell commands
---@field operands shell.Action[]? what it does to each; the last goes for the rest
---@field instead string[]? options that take the place of its first operand
---@field with table<string, shell.Action>? options that change the last of `operands`
---@field recursive string|true|nil the option with which it takes in whole trees
---@field values table<string, shell.Action|"select">? options whose values are files, or globs for them
---@field files string? a function of files/special_cases/, where `operands` does not say all
---@field default_file string? the file that it writes if it is given none
---@field mounts string[]? options that show a local path to the command that it runs
---@field reaches string? the function of calls/urls.lua that finds the addresses among its operands
---@field addresses string[]? options whose values are addresses that it reaches
---@field detours string[]? options with which it may reach hosts that the command does not name
---@field authenticates string[]? options whose values say who is asking, and are no content
---@field excludes string? the option whose values are globs for files that it leaves out
---@field serves shell.Server?
---@field empties string[]? options with which it first deletes all in the folder that it fills
---@field traits table<shell.Trait, shell.Form[]>? the forms of its command line that have each
---@field helpers string? the function of eval/helpers.lua that finds the commands which it runs on the side
---@field overrides string[]? options of which only the last one given counts
---@field macos shell.Program? the fields that differ for the program of that name on a Mac
---@field partial boolean? it may touch other files too, as may any with no `operands`
---@field recoverable boolean? what it removes can be brought back, or is empty
---@field read_only string? the options with which it is read-only, `-#` for a number; with none, it may do more
---@field operand_check string? a function of operand_checks.lua, where any files in bounds will not do as operands
---@field same string? those of its other names for which `read_only` holds too
---@field shows_lines "always"|"if asked"|"matches"|nil when a Git subcommand shows lines of tracked files
---@field repository boolean? it obeys the settings of the Git repository that it works in
---@field obeys string[]? files of a project that can have it run a program, or ask another host

---@alias shell.Syntax
---| "gnu" # long names may be abbreviated
---| "go" # one dash is as good as two, and there are no clusters
---| "find" # these have functions in grammars.lua
---| "fd"
---| "sh"
---| "tar"
---| "dd"

---@alias shell.Trait
---| "prints-environment"
---| "prints-secrets" # it is a secret store, or a service's login
---| "posts" # its text is published for others to read
---| "uploads" # its files go to a service
---| "changes-hooks"

---The text that a command's subcommand and operands begin with; or that, with conditions: one of
---the options `with`, none of those in `unless`, a first word not among `except`, no more
---operands (`alone`), or a last one that is `named` like a secret.
---@alias shell.Form string|{ [1]: string?, with: string[]?, unless: string[]?, except: string[]?, alone: boolean?, named: boolean? }

---How a program serves a folder over HTTP. The default is the working directory, on every address.
---@class shell.Server
---@field with string? the option with which it does
---@field named string? the value that this option must have
---@field folder string|integer|nil the option or the operand that names the folder
---@field address string? the option that names the address

---How a program runs another.
---@class shell.Wrapper
---@field at integer? the operand at which the command begins
---@field dashes boolean? or it is what follows `--`, if that is there
---@field code string[]? options whose value is shell code
---@field unless string[]? options with which it runs nothing
---@field assigns boolean? NAME=VALUE may come before the command
---@field joins boolean? it joins the command's words into shell code
---@field exec string[]? options with which it does not
---@field shell string[]|true|nil with no command it starts a shell (with one of these options)
---@field same_shell boolean? a builtin that it runs takes effect
---@field elsewhere string[]|true|nil the working directory is unknown (with one of these options)
---@field remote boolean? it runs on another machine, or in a container
---@field fetches boolean? the program is named as a package, perhaps with a version
---@field language string? it is an interpreter of this language, as in inline/calls.lua
---@field reader string? the function in eval/unwrap.lua, for the few that match no pattern

---A record as it is looked up. Its `subcommands`, if it has any, are an empty table.
---@class shell.Record: shell.Program
---@field name string
---@field key string
---@field sends boolean? whether it, or a subcommand, may send data to another machine
---@field wraps boolean? whether it, or a subcommand, runs other commands

---@type table<string, shell.Record|false>
local parts = {}

---@param key string
---@return shell.Record?
local function part(key)
  if parts[key] == nil then
    local name = "shell.programs.index." .. key
    parts[key] = embedded.has(name) and require(name)
  end
  return parts[key] or nil
end

---@param program string?
---@return shell.Record?
function M.record(program) return program and part(program) end

---The record that a command is read by. On a Mac, `gcp` is still GNU's.
---@param command shell.Command
---@return shell.Record?
function M.of_command(command)
  local record = M.record(command.program)
  local is_own = record
    and record.macos
    and not command.remote
    and command.name:lower() == record.name
  return is_own and pathname.platform() == "macos" and part(command.program .. "@macos") or record
end

---@param record shell.Record
---@param word string?
---@return shell.Record?
function M.subcommand(record, word)
  return word and not word:find("[/\0]") and part(record.key .. "/" .. word) or nil
end

---The program that goes by a name: RM where case does not count, rm.exe, grm, python3.12.
---@param name string
---@return string
function M.program(name)
  local plain = name:lower():gsub("%.exe$", "")
  local record = part(plain)
  if record then return record.name end
  local stem, rest = plain:match("^(%a*)(.*)$")
  local suffix = index.suffixes[stem]
  return suffix and rest:find("^" .. suffix .. "$") and stem or name:sub(1, #plain)
end

---Whether a program, or one of its subcommands, runs other commands.
---@param program string?
---@return boolean
function M.may_run(program)
  local record = M.record(program)
  return record ~= nil and record.wraps == true
end

return M ---@lazy
