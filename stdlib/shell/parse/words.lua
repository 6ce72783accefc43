-- Grammar: a word. The most common kinds are read here, and the rest in pieces.lua.

local pieces = require("shell.parse.pieces")
local scanner = require("shell.parse.scanner")

local M = {}

---@param p shell.Parser
---@return shell.Token?
function M.word(p)
  local from = p.at
  local bare, after, c = p.text:match("^([^ \t\n|&;()<>\\'\"$`]*)()(.?)", from)
  scanner.count(p)
  if p.zsh and (bare:find("^=") or bare:find("}", -1, true)) then return pieces.word(p) end
  if (" \t\n|&;)"):find(c, 1, true) then
    p.at = after
    return after > from and { from = from, to = after - 1, bare = bare } or nil
  end
  -- The next most common word ends in one quotation, with nothing to expand in or before it.
  local quoted, stop = p.text:match(c == "'" and "^'([^']*)'()" or '^"([^"\\$`]*)"()', after)
  if not quoted or not p.text:find("^%f[ \t\n|&;)\0]", stop) or bare:find("[*?[{~]") then
    return pieces.word(p)
  end
  p.at = stop
  local text = bare .. quoted
  return { from = from, to = stop - 1, plain = text, { kind = "text", text = text, quoted = true } }
end

return M ---@lazy
