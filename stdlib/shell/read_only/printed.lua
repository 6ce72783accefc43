-- What a command prints, as far as an approval needs it. Names of files and of commits are not known,
-- but their kind is, so a stand-in takes their place. A proof is made with none, one and two of them.

local AllowedPaths = require("shell.read_only.allowed_paths")
local arguments = require("shell.programs.arguments")
local digest = require("base.digest")
local lookup = require("shell.programs.lookup")
local options = require("shell.programs.options")
local pathname = require("base.pathname")
local repositories = require("base.repository")
local tables = require("base.tables")

local M = {}

local HASH, FILE = "f\1", "./\2"

---@param reading shell.Reading
---@param names string those that leave its output of the same kind
---@return boolean
local function has_only(reading, names)
  local allowed = options.compile(names)
  for _, given in ipairs(reading.given) do
    if not allowed[given.name:gsub("^%-%d$", "-#")] then return false end
  end
  return true
end

---@param text string
---@param proof shell.Proof
---@return string[]
local function repeated(text, proof)
  proof.guessed = true
  return tables.slice({ text, text }, 1, proof.count)
end

---Stand-ins for files below some folders, once all of those are seen to be in bounds.
---@param reading shell.Reading
---@param roots string[]
---@param tree shell.Tree
---@param proof shell.Proof
---@return string[]
local function files_below(reading, roots, tree, proof)
  local place = reading.command.place
  local name = FILE .. digest(place)
  AllowedPaths.need(not arguments.folders(reading)[1], "the names are from another folder")
  local is_root = tables.set(roots)
  for _, word in ipairs(reading.command.words) do
    AllowedPaths.need(word.known, "%s is not known", word.text)
    local matches = word.glob and proof.allowed:matches(word, place) or {}
    AllowedPaths.need(is_root[word.text] or not matches[1], "%s is several words", word.text)
    roots = tables.extend(tables.copy(roots), matches)
  end
  tree.opens = true
  for _, root in ipairs(roots[1] and roots or { "." }) do
    AllowedPaths.need(
      not (tree.splits and root:find("[%s'\"\\]")),
      "%s is more than one word",
      root
    )
    if not proof.stand_ins[root] then proof.allowed:tree(root, place, tree) end
  end
  proof.stand_ins[name] = place
  return repeated(name, proof)
end

---The glob that all of a find's results fit, if its expression is plain enough to tell.
---@param find shell.Reading
---@return string[]?
local function named(find)
  local glob, previous, acted
  for _, given in ipairs(find.given) do
    if given.name == "-o" or given.name == "(" then return nil end
    acted = acted or given.last or given.name:find("^%-print")
    local plain = given.name == "-name" and previous ~= "!" and not acted
    if plain and given.value and not given.value:find("[[\\]") then glob = given.value end
    previous = given.name
  end
  return glob and { glob }
end

---By a record's `prints`: the lines of a command's output, or nil if they may be anything.
---@type table<string, fun(reading: shell.Reading, proof: shell.Proof): string[]?>
local PRINTS = {}

---@param commands shell.Command[]?
---@param proof shell.Proof
---@return string[]?
local function lines_of(commands, proof)
  local command = commands and not commands[2] and commands[1]
  if not command or not lookup.record(command.program) or not command.cwd then return nil end
  for _, redirect in ipairs(command.redirects) do
    if not (redirect.fd == 2 and redirect.file and redirect.file.text == "/dev/null") then
      return nil
    end
  end
  local reading = arguments.read(command)
  local prints = PRINTS[reading.record.prints]
  return prints and prints(reading, proof)
end

---Some of the lines that it is fed.
function PRINTS.lines(reading, proof)
  local stdin = reading.command.stdin or {}
  for _, word in ipairs(reading.command.words) do
    if not word.known or word.glob then return nil end
  end
  local plain = not reading.operands[reading.record.instead and 2 or 1] and stdin.kind == "pipe"
  local kept = reading.record.instead and "-v -i -E -F -w -x" or "-# -n -r -u"
  local lines = plain and has_only(reading, kept) and lines_of(stdin.commands, proof)
  return lines and repeated(lines[1] or "", proof) or nil
end

function PRINTS.search(reading, proof)
  if not reading.flags["-l"] then return PRINTS.lines(reading, proof) end
  if not has_only(reading, "-l -r -i -E -F -w --include -g") then return nil end
  local roots = tables.slice(reading.operands, 2)
  if not roots[1] and not reading.flags["-r"] then return nil end
  return files_below(reading, roots, { splits = true }, proof)
end

function PRINTS.found(reading, proof)
  local tests =
    "-name -path -type -maxdepth -mindepth -mtime -size -newer ! ( ) -o -prune -print -print0"
  if not has_only(reading, tests) then return nil end
  return files_below(reading, reading.operands, { globs = named(reading), splits = true }, proof)
end

function PRINTS.tracked(reading, proof)
  local only = not reading.operands[2] and (reading.operands[1] or ""):match("^%*%.%w+$")
  for _, pathspec in ipairs(reading.operands) do
    if pathspec:find("^:") then return nil end
  end
  if not has_only(reading, "-z") then return nil end
  return files_below(reading, {}, { globs = only and { only } or nil, splits = true }, proof)
end

function PRINTS.hashes(reading, proof)
  return has_only(reading, "-n -#") and repeated(HASH, proof) or nil
end

---@param reading shell.Reading
---@return base.Repository?
local function repository_of(reading)
  return not arguments.folders(reading)[1] and repositories.find(reading.command.place) or nil
end

function PRINTS.branch(reading)
  local repository = reading.flags["--show-current"]
    and has_only(reading, "--show-current")
    and repository_of(reading)
  local head = repository and repositories.line(pathname.join(repository.git_dir, "HEAD"))
  local branch = head and head:match("^ref: refs/heads/(%w[%w_./-]*)$")
  return branch and { branch } or nil
end

function PRINTS.parsed(reading, proof)
  local rest = table.concat(reading.command.argv, " ", reading.first)
  if rest == "--show-toplevel" then
    local repository = repository_of(reading)
    return repository and { repository.root }
  end
  local plain = rest:gsub("^%-%-short ", ""):find("^HEAD[~^%d]*$")
  return plain and repeated(HASH, proof) or nil
end

---For the walk: what a substitution gives, or nil.
---@param commands shell.Command[]
---@param proof shell.Proof
---@return string?
function M.output(commands, proof)
  -- What an operator of the shell makes of a stand-in says nothing of the real value.
  if proof.text:find("%${[%w_]*[^%w_}]") or proof.text:find("%$[%w_]+[:[]") then return nil end
  local lines
  AllowedPaths.try(function() lines = lines_of(commands, proof) end)
  return lines and table.concat(lines, "\n")
end

---What find or xargs puts for one of a command's words, or nil.
---@param command shell.Command
---@param word shell.Word
---@param proof shell.Proof
---@return string[]?
function M.items(command, word, proof)
  local wrapper = command.wrapper
  local reader = wrapper and lookup.record(wrapper.program).runs.reader
  if not wrapper or reader ~= "find" and reader ~= "xargs" then return nil end
  for _, own in ipairs(wrapper.words) do
    AllowedPaths.need(own.known, "%s is not known", own.text)
  end
  local reading = arguments.read(wrapper)
  if reader == "xargs" then
    return word.shape == "\0" and lines_of((wrapper.stdin or {}).commands, proof) or nil
  end
  if word.text ~= "{}" then return nil end
  return files_below(reading, reading.operands, { globs = named(reading) }, proof)
end

---@param text string
---@return boolean
function M.stands_in(text) return text:find("[\1\2]") ~= nil end

---Whether a word has no stand-in, or has one where its real value can do no more.
---@param text string
---@param reading shell.Reading
---@param record shell.Program
---@param proof shell.Proof
---@return boolean
function M.is_placed(text, reading, record, proof)
  if text:find("\1", 1, true) then return record.repository == true end
  if not text:find("\2", 1, true) then return true end
  local as_operands, in_all = 0, 0
  for _, operand in ipairs(reading.operands) do
    as_operands = as_operands + (operand == text and 1 or 0)
  end
  for _, argument in ipairs(reading.command.argv) do
    in_all = in_all + (argument == text and 1 or 0)
  end
  return proof.stand_ins[text] ~= nil and as_operands == in_all
end

return M ---@lazy
