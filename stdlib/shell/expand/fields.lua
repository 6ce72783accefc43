-- Puts a value where its expansion was.

local is_known = require("base.is_known")
local scope = require("shell.eval.scope")
local tables = require("base.tables")
local values = require("shell.eval.values")

local M = {}

---What the shell does with a value that is not quoted. Bash does both; zsh only if it is asked.
---@alias shell.Treatment { splits: boolean?, globs: boolean? }

---Notes that the output of these commands goes into the word in hand.
---@param b shell.Builder
---@param commands shell.Command[]
function M.trace(b, commands)
  if not b.word then return end
  b.w:spend(#commands / 16)
  b.word.commands = tables.extend(b.word.commands or {}, commands)
end

---What a guess may be, once it is split at blanks and its own wildcards are heeded.
---@param globs string[]
---@param treatment shell.Treatment
---@return string[]
local function loosened(globs, treatment)
  local pieces = {}
  for _, glob in ipairs(globs) do
    for piece in glob:gmatch(treatment.splits and "%S+" or ".+") do
      pieces[#pieces + 1] = treatment.globs and piece:gsub("\\([*?[])", "%1") or piece
    end
  end
  return pieces
end

---@param b shell.Builder
---@param shape string
---@param part shell.Part
---@param treatment shell.Treatment
local function put_unquoted(b, shape, part, treatment)
  local put = treatment.globs and values.put_unquoted or values.put
  if shape == "\0" or treatment.splits and b.w.variables["!ifs"] then
    values.put(b, "\0", part.text).spreads = true
  elseif not treatment.splits then
    if shape ~= "" then put(b, shape, part.text) end
  else
    for blanks, piece in shape:gmatch("([ \t\n]*)([^ \t\n]*)") do
      if blanks ~= "" then values.split(b) end
      local word = piece ~= "" and put(b, piece, piece == shape and part.text or nil)
      if word and not is_known(piece) then word.spreads = true end
    end
  end
end

---@param b shell.Builder
---@param value string|shell.Guess
---@param part shell.Part
---@param treatment shell.Treatment
function M.put(b, value, part, treatment)
  local shape, loose = scope.shape(value), not (part.quoted or b.whole)
  if loose and treatment.splits and b.w.variables["!ifs"] and value == shape then
    value = scope.any({ (shape:gsub("[:,;]", " ")) }) or shape -- the usual things to split at
  end
  if loose then
    put_unquoted(b, shape, part, treatment)
  else
    values.put(b, shape, part.text)
  end
  if type(value) == "string" or not b.word then return end
  if value.commands then M.trace(b, value.commands) end
  if value.variables then
    b.w:spend(#value.variables / 16)
    b.word.variables = tables.extend(b.word.variables or {}, value.variables)
  end
  if value.globs and value.globs[1] then
    b.guesses = b.guesses or {}
    b.guesses[#b.shape] = loose and loosened(value.globs, treatment) or value.globs
  end
end

return M ---@lazy
