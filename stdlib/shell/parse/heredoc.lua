-- Grammar: the bodies of here-documents, which follow the line that names them.

---@param token shell.Token
---@return string delimiter
---@return boolean quoted
local function delimiter_of(token)
  local pieces, quoted = { token.bare }, false
  for i, part in ipairs(token) do
    pieces[i], quoted = part.text, quoted or part.quoted == true
  end
  return table.concat(pieces), quoted
end

---Where the run of `byte` that ends before `at` begins, going no further back than `floor`.
---@param text string
---@param at integer
---@param byte integer
---@param floor integer
---@return integer
local function back_over(text, at, byte, floor)
  while at > floor and text:byte(at - 1) == byte do
    at = at - 1
  end
  return at
end

local TAB, NEWLINE, BACKSLASH = 9, 10, 92

---Jumps from one occurrence of the delimiter to the next, not from line to line.
---@param p shell.Parser
---@param delimiter string
---@param redirect table
---@return integer stop the first byte after the body
---@return integer resume
local function find_end(p, delimiter, redirect)
  local text, from = p.text, p.at
  while from <= #text do
    local found = text:find(delimiter == "" and "\n" or delimiter, from, true)
    if not found then break end
    local line = redirect.op == "<<-" and back_over(text, found, TAB, p.at) or found
    local after = found + #delimiter
    local starts_line = line == p.at
      or text:byte(line - 1) == NEWLINE
        and (redirect.quoted or (line - 1 - back_over(text, line - 1, BACKSLASH, p.at)) % 2 == 0)
    local c = text:sub(after, after)
    if starts_line and (c == "\n" or c == "") then return line, after + #c end
    if starts_line and p.enclosed and text:find("^[ \t]*%)", after) then return line, after end
    from = (text:find("\n", found, true) or #text) + 1
  end
  return #text + 1, #text + 1 -- Bash only warns of a missing delimiter
end

---Where the delimiter is not quoted, the shell joins continued lines before it looks for that.
---@param p shell.Parser
---@param delimiter string
---@param redirect table
---@param stop integer where the body ends without such a line
---@return integer? stop
---@return integer? resume
local function find_continued_end(p, delimiter, redirect, stop)
  local text, start, pieces = p.text, p.at, {}
  if redirect.quoted or not text:sub(start, stop):find("\\\n", 1, true) then return nil end
  for line, after in text:gmatch("([^\n]*)\n?()", start) do
    local continues = #line:reverse():match("^\\*") % 2 == 1
    pieces[#pieces + 1] = continues and line:sub(1, -2) or line
    if not continues then
      local whole = table.concat(pieces)
      if (redirect.op == "<<-" and whole:gsub("^\t+", "") or whole) == delimiter then
        return start, after
      end
      start, pieces = after, {}
      if start >= stop then return nil end
    end
  end
end

---@param p shell.Parser
return function(p)
  for _, redirect in ipairs(p.pending) do
    local delimiter
    delimiter, redirect.quoted = delimiter_of(redirect.target)
    local stop, resume = find_end(p, delimiter, redirect)
    local earlier, after = find_continued_end(p, delimiter, redirect, stop)
    stop, resume = earlier or stop, after or resume
    local body = p.text:sub(p.at, stop - 1)
    redirect.body = redirect.op == "<<-" and ("\n" .. body):gsub("\n\t+", "\n"):sub(2) or body
    redirect.offset = #redirect.body == #body and p.at - 1 or nil
    p.at = resume
  end
  p.pending = nil
end
