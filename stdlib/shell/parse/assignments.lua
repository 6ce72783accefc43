-- Grammar: assignments, of words and of arrays.

local pieces = require("shell.parse.pieces")
local scanner = require("shell.parse.scanner")
local words = require("shell.parse.words")

local M = {}

---@param p shell.Parser
---@return shell.Token[]
local function array(p)
  local start, elements = p.at, {}
  p.at = start + 1
  while scanner.lines(p) ~= ")" do
    if p.at > #p.text then scanner.unclosed("(", start) end
    if p.text:sub(p.at, p.at) == "[" then
      local key = { from = p.at }
      pieces.bracketed(p, key, "[]")
      key.to, elements.keyed = p.at - 1, true
      elements[#elements + 1] = key
    else
      elements[#elements + 1] = words.word(p) or scanner.unexpected(p, "')'")
    end
  end
  p.at = p.at + 1
  return elements
end

local DECLARES =
  { declare = true, typeset = true, export = true, readonly = true, ["local"] = true }
local TAKES_ARRAYS = { eval = true, let = true, alias = true }

---Reads NAME=VALUE, if that is what comes and the command so far can take it.
---@param p shell.Parser
---@param command shell.Node
---@return shell.Token?
function M.read(p, command)
  local text, from, program = p.text, p.at, command[1] and command[1].bare
  local arrays_only = TAKES_ARRAYS[program] and text:find("^[%w_]+%+?=%(", from)
  if command[1] and not (DECLARES[program] or arrays_only) then return nil end
  local word = { from = from }
  word.name, p.at = text:match("^([%w_]+)()", from)
  if text:sub(p.at, p.at) == "[" then word.subscript = p:subscript() end
  local plus, after = text:match("^(%+?)=()", p.at)
  if not plus then
    p.at = from
    return nil
  end
  word.head, word.appends, p.at = text:sub(from, after - 1), plus ~= "", after
  if text:sub(after, after) == "(" then word.array = array(p) end
  word.value, word.to = words.word(p), p.at - 1
  return word
end

return M ---@lazy
