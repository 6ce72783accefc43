-- Traces a word, or a command's input, back to where its text comes from.

local arguments = require("shell.programs.arguments")
local lookup = require("shell.programs.lookup")
local regex = require("base.regex")
local tables = require("base.tables")
local traits = require("shell.programs.traits")

local M = {}

---It has one of the first five fields.
---@class calls.Source
---@field text string? as the call has it
---@field variable string? the name of one whose value the call does not show
---@field file string? or a folder; a shape
---@field environment true? all of the variables
---@field store string? the program that prints it, which is a secret store
---@field reader shell.Command? the command that reads the file

---@alias calls.Take fun(source: calls.Source)

---@class calls.Trace
---@field uses table<shell.Command, shell.Use[]>
---@field writers table<string, shell.Command[]> of each file that the call writes
---@field seen table<shell.Command, true>
local Trace = {}
Trace.__index = Trace

local PRINT_ARGUMENTS = tables.set({ "echo", "printf", "print", "jq", "yq", "jo" })
local ENCRYPT = tables.set({ "openssl", "gpg", "age" })
---All of the environment, in the languages of one-liners.
local ALL_VARIABLES =
  [=[(?:os\.environ|process\.env)(?![\w\[]|\.(?!copy|items))|\bENV\.to_h|%ENV\b|getenv\(\)]=]
local ONE_VARIABLE =
  [=[(?:environ(?:\.get)?|getenv|process\.env|ENV(?:\.fetch)?)[.(\[{]["']?\K\w+]=]

---@param effects tool.Effects
---@return calls.Trace
function M.new(effects)
  local trace = setmetatable({ uses = {}, writers = {}, seen = {} }, Trace)
  for _, use in ipairs(effects.files) do
    if use.command and not use.remote then
      trace.uses[use.command] = tables.extend(trace.uses[use.command] or {}, { use })
      if use.writes then
        trace.writers[use.path] = tables.extend(trace.writers[use.path] or {}, { use.command })
      end
    end
  end
  return trace
end

---@param word shell.Word
---@param command shell.Command whose word it is
---@param take calls.Take
function Trace:word(word, command, take)
  take({ text = (word.shape or word.text):gsub("\0", " ") })
  if not word.known and not (word.variables or word.commands) then
    word = command.wrapper and command.wrapper.code or word -- an outer shell has filled it in
  end
  for _, name in ipairs(word.variables or {}) do
    take({ variable = name })
  end
  for _, source in ipairs(word.commands or {}) do
    self:output(source, take)
  end
end

---The files that a command reads, and what the call has put in them.
---@param command shell.Command
---@param take calls.Take
---@param is_wanted (fun(use: shell.Use): boolean)?
function Trace:files(command, take, is_wanted)
  for _, use in ipairs(self.uses[command] or {}) do
    if (use.action == "read" or use.action == "copy") and (not is_wanted or is_wanted(use)) then
      take({ file = use.path, reader = command })
      for _, writer in ipairs(self.writers[use.path] or {}) do
        self:output(writer, take)
      end
    end
  end
end

---@param command shell.Command
---@param take calls.Take
function Trace:input(command, take)
  local stdin = command.stdin
  if stdin and stdin.kind == "text" and stdin.body then self:word(stdin.body, command, take) end
  for _, source in ipairs(stdin and stdin.commands or {}) do
    self:output(source, take)
  end
end

---What a command prints of its own, apart from its files and its input.
---@param command shell.Command
---@param take calls.Take
function Trace:printed(command, take)
  if traits.has(command, "prints-environment") then take({ environment = true }) end
  if traits.has(command, "prints-secrets") then take({ store = command.program }) end
  for _, name in ipairs(command.program == "printenv" and arguments.read(command).operands or {}) do
    take({ variable = name })
  end
  for i = 2, PRINT_ARGUMENTS[command.program] and #command.words or 0 do
    self:word(command.words[i], command, take)
  end
  local code = command.inline and command.inline.code.text
  if code and regex.test(code, ALL_VARIABLES) then take({ environment = true }) end
  for match in regex.matches(regex.compile(ONE_VARIABLE), code or "") do
    -- A program that makes its own request may need the variable to log in.
    if self.seen[command] then take({ variable = match[0] }) end
  end
end

---What a command's output may hold. A count, a sum or a server's answer holds none of its input.
---@param command shell.Command
---@param take calls.Take
function Trace:output(command, take)
  if self.seen[command] then return end
  self.seen[command] = true
  local record = lookup.record(command.program) or {}
  local reading = record.with and arguments.read(command)
  for option, action in pairs(record.with or {}) do
    if action == "test" and reading and reading.flags[option] then return end
  end
  if (record.operands or {})[1] == "test" or ENCRYPT[command.program] then return end
  self:printed(command, take)
  if record.reaches then return end
  self:files(command, take)
  self:input(command, take)
end

return M ---@lazy
