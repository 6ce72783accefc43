-- Whether an awk program only prints: it calls none but the functions listed here, redirects no
-- output, and reads nothing but its input. Where awks could split it differently, it is refused.

local tables = require("base.tables")

-- stylua: ignore start
local FUNCTIONS = tables.set({
  "length", "substr", "index", "split", "sub", "gsub", "gensub", "match", "sprintf", "tolower",
  "toupper", "int", "sqrt", "exp", "log", "sin", "cos", "atan2", "rand", "srand", "strftime",
})
local KEYWORDS = tables.set({
  "BEGIN", "END", "if", "else", "while", "for", "do", "in", "break", "continue", "next", "nextfile",
  "exit", "delete", "print", "printf",
})
---Refused wherever they appear, even in a string.
local REACHING = { "system", "getline", "ENVIRON", "ARGV", "ARGC", "PROCINFO", "SYMTAB", "FUNCTAB" }
-- stylua: ignore end

---Where a string or a regular expression ends.
---@param program string
---@param at integer where it starts
---@return integer?
local function end_of_literal(program, at)
  local mark, i = program:sub(at, at), at + 1
  while program:find("^[^\n]", i) do
    local character = program:sub(i, i)
    if character == mark then return i end
    if mark == "/" and character == "[" then -- awks differ on a slash or a quoted bracket in there
      local set = program:match("^%[%^?%]?[^]]*%]", i)
      if not set or set:find("[/\n]") or set:find("\\%]$") then return nil end
    end
    i = i + (character == "\\" and 2 or 1)
  end
end

---What a slash starts after a token.
---@param token string
---@return "division"|"pattern"|"either"
local function slash_after(token)
  local is_ambiguous = token == ")"
    or token == "++"
    or token == "--"
    or token == "$"
    or token == "/"
  if is_ambiguous or FUNCTIONS[token] or token == "case" or token == "return" then
    return "either"
  end
  return token:find('^[%w_."%]]') and not KEYWORDS[token] and "division" or "pattern"
end

---@param program string
---@return boolean
return function(program)
  for _, name in ipairs(REACHING) do
    if program:find(name, 1, true) then return false end
  end
  program = program:gsub("%[:%l+:%]", "..") -- a class of characters
  local at, last, depth = 1, ";", 0
  local printing ---@type integer? the depth of the print statement in hand
  while program:find("%S", at) do
    if program:find("^%s*\n", at) and slash_after(last) == "division" then last = ")" end
    at = program:find("%S", at) --[[@as integer]]
    local token = program:match("^[%a_][%w_]*", at)
      or program:match("^[%d.]+%f[^%w_.]", at)
      or program:match("^||", at)
      or program:match("^%+%+", at)
      or program:match("^%-%-", at)
      or program:match('^[-+*/%%^=<>!~?:,;&$(){}%[%]"]', at)
    if not token then return false end
    local slash, after = token == "/" and slash_after(last), at + #token
    if token == '"' or slash == "pattern" then
      local close = end_of_literal(program, at)
      if not close then return false end
      after = close + 1
    elseif slash == "either" and program:find("^[^\n]*/", after) then
      return false
    elseif token:find("^[%a_]") then
      local known = KEYWORDS[token] or FUNCTIONS[token]
      if not known and program:find("^[ \t]*%(", after) then return false end
      if token == "print" or token == "printf" then printing = printing or depth end
    elseif token == "(" or token == ")" then
      depth = depth + (token == "(" and 1 or -1)
    elseif token == ";" or token == "}" then
      printing = nil
    elseif token == ">" and printing and depth <= printing then
      return false
    end
    at, last = after, token
  end
  return true
end
