-- Bash and zsh command lines, seen as the commands that they could run. Nothing is ever run.

local arguments = require("shell.programs.arguments")
local check = require("base.check")
local getopt = require("shell.programs.options").parse
local is_known = require("base.is_known")
local literal = require("shell.parse.literal")
local lookup = require("shell.programs.lookup")
local place = require("shell.eval.place")
local project = require("runtime.project")
local quote = require("shell.parse.quote")
local read = require("shell.read")
local tables = require("base.tables")
local traits = require("shell.programs.traits")
local uses_of = require("shell.files.uses")

local shell = {}

local TRAITS =
  tables.set({ "prints-environment", "prints-secrets", "posts", "uploads", "changes-hooks" })

---@class shell.Word
---@field text string quotes removed and values filled in; what is unknown stays as written
---@field known boolean whether `text` is its exact value
---@field shape string? if it is not known: `text` with a "\0" for each unknown part
---@field glob boolean? whether the shell would match it against file names
---@field globs string[]? patterns for the files that it may name: a glob's own, or guesses if it is not known
---@field spreads boolean? whether it may expand to several words, or none
---@field from integer? its first byte in the text; nil if it does not appear there verbatim
---@field to integer? its last byte
---@field commands shell.Command[]? the commands whose output goes into it
---@field variables string[]? the variables whose unknown values go into it
---@field process boolean? whether it is a process substitution
---@field assigns table? for the parser's own use
---@field item shell.Word? for the parser's own use

---@class shell.Redirect
---@field op string as written: `>`, `>>`, `<`, `<<`, `&>`, `>&` and so on
---@field fd integer|string the descriptor, or `{name}`
---@field file shell.Word? the file that it opens
---@field writes boolean? whether it opens that for writing
---@field body shell.Word? a here-document's or here-string's text
---@field duplicates string? the descriptor that it copies

---@class shell.Stdin
---@field kind "pipe"|"file"|"text"
---@field commands shell.Command[] the commands whose output it receives
---@field body shell.Word? the text that it receives, if the command line shows it
---@field file shell.Word?

---@class shell.Condition
---@field command shell.Command a `[[ ]]` test counts as a command here, though it is not listed
---@field succeeded boolean

---@class shell.Output
---@field to "agent"|"pipe"|"variable"|"argument"|"file"
---@field target string? the variable's name, or the file's as it is written
---@field onward shell.Output? for a pipe: where the output of the whole pipeline goes

---@class shell.Via
---@field alias string? the name of the Git alias that the command comes from
---@field script string? the path of the script file that it is in

---@class shell.Command
---@field name string? the program's base name; nil if it cannot be determined, "" if there is none
---@field program string? the program's canonical name: `python` for `python3.12`, `rm` for `grm`
---@field argv string[] the `text` of each word, the program first
---@field words shell.Word[]
---@field cwd string? nil if it is not known
---@field place string the working directory as a shape, known or not
---@field env table<string, string|false> what the text puts in its environment; false is unknown
---@field redirects shell.Redirect[] the redirections of enclosing commands, then its own
---@field stdin shell.Stdin? nil if it inherits the tool's stdin
---@field wrapper shell.Command? the command that runs it
---@field code shell.Word? the shell code that it runs, if it is a shell, `eval` or the like
---@field inline { code: shell.Word, files: table[], queries: string[] }? the inline program that it runs, if it is an interpreter
---@field remote boolean? whether it runs on another machine or in a container
---@field runs_if shell.Condition[] it runs only if all of these are true; there may be more
---@field output shell.Output where its standard output goes
---@field background boolean?
---@field via shell.Via? nil if the text itself has the command
---@field calls_function boolean? whether it names a function that the text defines
---@field recursive boolean? whether that function is calling itself

---@class shell.Given
---@field name string the option's first name
---@field value string?
---@field at integer the index in argv of its value, or else of itself
---@field last integer? for an option that takes a command, such as find's -exec: where that command ends
---@field unknown boolean? whether the spec lacks it

---@class shell.Options
---@field flags table<string, string|true> under each of its names: an option's last value, or true
---@field given shell.Given[] in order
---@field operands string[]
---@field at integer[] each operand's index in argv
---@field dashes integer? how many operands came before `--`, if it was there

---@class shell.Arguments: shell.Options
---@field subcommand string[] the words that say what the program is to do; the operands follow them
---@field words shell.Word[] the words of the operands
---@field place string the folder in which it works, after options such as Git's -C; a shape

---Every simple command that the text could run. A wrapper and the command inside it are
---both listed.
---@param text string
---@param options { cwd: string?, shell: string?, late: (fun(): boolean)? }? default: the event's `cwd`, and the agent's shell
---@return shell.Command[]? commands nil if the text is invalid or exceeds a limit
---@return string? message with the position
---@return boolean? invalid whether the shell itself would reject the text
function shell.commands(text, options)
  check.expect(text, "string", "shell.commands: the text")
  options = check.options(
    options or {},
    { cwd = "string", shell = "string", late = "function" },
    "shell.commands"
  )
  local cwd = options.cwd and project.absolute(options.cwd) or project.cwd()
  local script, message, invalid =
    read(text, { cwd = cwd, late = options.late }, options.shell or project.shell())
  if script then return script.commands end
  return nil, message, invalid
end

---For scripts that approve calls. Returns the argv, but only if the text is one literal command
---with a bare program name and no assignment, redirection, substitution or glob.
---@param text string
---@return string[]?
function shell.simple(text)
  return literal.argv(check.expect(text, "string", "shell.simple: the text"))
end

---Quotes a word, or a list of words, so that a shell reads it literally.
---@param value string|string[]
---@return string
function shell.quote(value) return quote.words(value) end

---Parses options as getopt_long does: clusters, `--name=value`, `--`, and abbreviations
---that match one option alone. Options that the spec lacks count as taking no value.
---@param argv string[]
---@param spec string? as in `"-f|--force -m|--message= --color=?"`: `=` takes a value, `=?` may have one attached
---@param first integer? the first argument to read; default: 2
---@param stop integer? this many operands end the options; 1 finds a subcommand
---@return shell.Options
function shell.options(argv, spec, first, stop)
  check.expect(argv, "table", "shell.options: argv")
  spec = check.expect(spec, "string?", "shell.options: the spec")
  return getopt(argv, spec or "", first, stop, "gnu")
end

---A command's subcommand, options and operands, as its program reads them: `git -C x push -f` is
---`push` with `--force`. The options of a program that luahook does not know take no value.
---@param command shell.Command
---@return shell.Arguments
function shell.arguments(command)
  local reading = arguments.read(check.expect(command, "table", "shell.arguments: the command"))
  local given, level = {}, reading ---@type shell.Given[], shell.Reading?
  while level do
    given, level = tables.extend(tables.copy(level.given), given), level.outer
  end
  return {
    subcommand = reading.subcommand,
    flags = reading.flags,
    given = given,
    operands = reading.operands,
    at = reading.at,
    dashes = reading.dashes,
    words = arguments.words(reading),
    place = place.within(reading),
  }
end

---Whether a command has a trait, such as that it prints the environment.
---@param command shell.Command
---@param trait shell.Trait
---@return boolean
function shell.has_trait(command, trait)
  check.expect(command, "table", "shell.has_trait: the command")
  if not TRAITS[trait] then
    check.misuse("shell.has_trait: there is no trait '%s'", tostring(trait))
  end
  return (lookup.record(command.program) or {}).traits ~= nil and traits.has(command, trait)
end

---The files that a command uses, and how, from its redirections and its arguments. Globs stay as
---written.
---@param command shell.Command
---@return shell.Use[] uses
---@return boolean complete false if it may touch other files too
function shell.files(command)
  local uses, unknown = uses_of(check.expect(command, "table", "shell.files: the command"))
  return uses, not (unknown.reads or unknown.writes)
end

---The absolute path that one of a command's words names, as a shape: it has a "\0" for each
---unknown part, and starts with one if even its beginning is unknown.
---@param command shell.Command|shell.Arguments pass the arguments for a path that follows options such as Git's -C
---@param word shell.Word|string
---@return string
function shell.path(command, word)
  if type(word) == "table" then word = word.shape or word.text end
  return place.of(word --[[@as string]], command.place)
end

---Whether a shape has no unknown part.
---@param shape string
---@return boolean
function shell.is_known(shape)
  return is_known(check.expect(shape, "string", "shell.is_known: the shape"))
end

---Where a `find` command searches.
---@param command shell.Command
---@return shell.Word[] roots
---@return integer expression the index in argv at which its expression starts
function shell.find_roots(command)
  local reading = arguments.read(setmetatable({ program = "find" }, { __index = command }))
  local roots, last = arguments.words(reading), reading.at[#reading.at]
  return roots[1] and roots or { place.here() }, (last or 1) + 1
end

return shell ---@lazy
