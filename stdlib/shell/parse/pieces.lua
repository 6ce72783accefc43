-- Grammar: the quotations, escapes and expansions of which a word is made.

local scanner = require("shell.parse.scanner")

local M = {}

---@param parts shell.Part[]
---@param text string
---@param quoted boolean?
local function add(parts, text, quoted)
  if text ~= "" or quoted then
    parts[#parts + 1] = { kind = "text", text = text, quoted = quoted }
  end
end

---Reads text in which only $, ` and \ are special: up to a double quote, or else to the end.
---@param p shell.Parser
---@param parts shell.Part[]
---@param closer '"'|""
function M.interpolated(p, parts, closer)
  local text, start = p.text, p.at - 1
  local plain = "^([^$`\\" .. closer .. "]*)()(.?)"
  while true do
    scanner.count(p)
    local run, at, c = text:match(plain, p.at)
    if run ~= "" or c == closer and at == start + 1 then add(parts, run, true) end
    p.at = at
    if c == closer then break end
    if c == "" then scanner.unclosed("double quote", start) end
    if c == "\\" then
      local escaped = text:match("^[$`\\\n" .. closer .. "]", at + 1)
      if escaped ~= "\n" then add(parts, escaped or c, true) end
      p.at = at + (escaped and 2 or 1)
    else
      p:expansion(parts, true)
    end
  end
  p.at = p.at + #closer
end

---Reads the quotation, escape or expansion that begins with `c`.
---@param p shell.Parser
---@param parts shell.Part[]
---@param c string
---@return boolean # false if none does
function M.special(p, parts, c)
  scanner.count(p)
  local text, at = p.text, p.at
  if c == "'" then
    local close = text:find("'", at + 1, true) or scanner.unclosed("single quote", at)
    add(parts, text:sub(at + 1, close - 1), true)
    p.at = close + 1
  elseif c == '"' then
    p.at = at + 1
    M.interpolated(p, parts, c)
  elseif c == "\\" then
    local escaped = text:sub(at + 1, at + 1)
    if escaped ~= "\n" then add(parts, escaped == "" and not p.zsh and c or escaped, true) end
    p.at = at + 1 + #escaped
  elseif c == "$" or c == "`" or (c == "<" or c == ">") and text:sub(at + 1, at + 1) == "(" then
    p:expansion(parts)
  else
    return false
  end
  return true
end

---Reads from an opening bracket to its mate, blanks and all.
---@param p shell.Parser
---@param parts shell.Part[]
---@param pair "()"|"[]"
---@param is_pattern boolean? it may hold a process substitution
function M.bracketed(p, parts, pair, is_pattern)
  local start, depth = p.at, 0
  local plain = "^([^\\'\"$`"
    .. (is_pattern and "<>%" or "%")
    .. pair:sub(1, 1)
    .. "%"
    .. pair:sub(2)
    .. "]*)()(.?)"
  repeat
    local run, at, c = p.text:match(plain, p.at)
    add(parts, run)
    p.at = at
    if c == "" then scanner.unclosed(pair:sub(1, 1), start) end
    if not M.special(p, parts, c) then
      add(parts, c)
      p.at, depth = at + 1, depth + (c == pair:sub(1, 1) and 1 or c == pair:sub(2) and -1 or 0)
    end
  until depth == 0
end

---In zsh, a brace that ends a word and opens nowhere in it closes a group: leaves it unread.
---As in zsh itself, it is the last character that is put back, even a continued line's break.
---@param p shell.Parser
---@param word shell.Part[]
local function leave_closer(p, word)
  local last, open = word[#word], 0
  if not last or last.kind ~= "text" or last.quoted or last.text:sub(-1) ~= "}" then return end
  for _, part in ipairs(word) do
    if part.kind == "text" and not part.quoted then
      open = open + select(2, part.text:gsub("{", "")) - select(2, part.text:gsub("}", ""))
    end
  end
  if open >= 0 then return end
  p.at, word[#word] = p.at - 1, nil
  add(word, last.text:sub(1, -2))
end

---@param p shell.Parser
---@param regex boolean? after =~, where ( and | belong to the word
---@return shell.Token?
function M.word(p, regex)
  local word, bare = { from = p.at }, true ---@type table, boolean
  if p.zsh and p.text:find("^=[%w_('\"\\$]", p.at) then
    p:expansion(word)
    bare = false
  end
  while true do
    local run, at, c = p.text:match("^([^ \t\n|&;()<>\\'\"$`]*)()(.?)", p.at)
    local opens = c == "(" and not p.text:find("^%(%s*%)", at)
    add(word, run)
    p.at = at
    if p.zsh and (opens or c == "<" and p.text:find("^<%d*%-%d*>", at)) then
      p:expansion(word)
    elseif c == "(" and regex or opens and run:find("[?*+@!]", -1) then
      M.bracketed(p, word, "()", true) -- an extended glob
    elseif c == "|" and regex then
      add(word, c)
      p.at = at + 1
    elseif not M.special(p, word, c) then
      break
    end
    bare = bare and c == "\\" and p.text:sub(at + 1, at + 1) == "\n"
  end
  if p.zsh then leave_closer(p, word) end
  if not word[1] then return nil end
  word.to = p.at - 1
  if not bare then return word end
  local texts = {}
  for i, part in ipairs(word) do
    texts[i] = part --[[@as shell.Part]].text
  end
  return { from = word.from, to = word.to, bare = table.concat(texts) }
end

return M ---@lazy
