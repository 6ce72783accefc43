-- Grammar: all that begins with $ or `, and process substitution.

local pieces = require("shell.parse.pieces")
local scanner = require("shell.parse.scanner")
local unescape = require("shell.parse.escapes")

local M = {}

---Tries one reading of ambiguous text, and steps back if it gives nothing. A place is
---tried only once, or nested attempts would take exponential time.
---@generic T
---@param p shell.Parser
---@param read fun(): T
---@return T?
local function attempt(p, read)
  local at, depth, pending, enclosed = p.at, p.depth, p.pending, p.enclosed
  p.failed = p.failed or {}
  if p.failed[at] then return nil end
  scanner.descend(p)
  p.spare = p.spare or 8 * #p.text + 100000
  local ok, result = pcall(read)
  p.depth = depth
  if ok and result then return result end
  if not ok and (type(result) ~= "table" or result.limit) then error(result, 0) end
  p.spare = p.spare - (p.at - at)
  if p.spare < 0 then error({ message = "too much ambiguous text", at = at, limit = true }) end
  p.failed[at], p.at, p.pending, p.enclosed = true, at, pending, enclosed
end

---Reads (( ... )), or nothing if it turns out to be two subshells.
---@param p shell.Parser
---@return shell.Part[]?
function M.arithmetic(p)
  if p.text:sub(p.at, p.at + 1) ~= "((" then return nil end
  return attempt(p, function()
    local parts = {}
    p.at = p.at + 1
    pieces.bracketed(p, parts, "()")
    p.at = p.at + 1
    return p.text:sub(p.at - 1, p.at - 1) == ")" and parts or nil
  end)
end

---Reads [ ... ], if an assignment's = follows it.
---@param p shell.Parser
---@return shell.Part[]?
function M.subscript(p)
  return attempt(p, function()
    local parts = {}
    pieces.bracketed(p, parts, "[]")
    return p.text:find("^%+?=", p.at) and parts
  end)
end

---Reads commands from after an opening bracket to `closer`.
---@param p shell.Parser
---@param closer string
---@return shell.Node
local function enclosed_list(p, closer)
  local start, pending, enclosed = p.at, p.pending, p.enclosed
  p.at, p.pending, p.enclosed = start + 1, nil, true
  local list = p:list()
  if p.at > #p.text then scanner.unclosed(p.text:sub(start - 1, start), start - 1) end
  if p.text:sub(p.at, p.at) ~= closer then scanner.unexpected(p, "'" .. closer .. "'") end
  if pending and p.pending then table.move(p.pending, 1, #p.pending, #pending + 1, pending) end
  p.at, p.pending, p.enclosed = p.at + 1, pending or p.pending, enclosed
  return list
end

---Finds the closing character, stepping over backslash escapes.
---@param p shell.Parser
---@param closer string
---@return string body
local function escaped_up_to(p, closer)
  local text, start, at = p.text, p.at, p.at + 1
  local plain = "^[^\\" .. closer .. "]*()(.?)"
  while true do
    local stop, c = text:match(plain, at)
    if not c or c == "" then
      scanner.unclosed(closer == "`" and "backquote" or "single quote", start)
    end
    if c == closer then
      p.at = stop + 1
      return text:sub(start + 1, stop - 1)
    end
    at = stop + 2
  end
end

---Reads the rest of a `${name`: an operator, what that takes, and the closing brace.
---@param p shell.Parser
---@param part table
---@param start integer where its dollar sign appears
---@param quoted boolean?
---@return table part
function M.operation(p, part, start, quoted)
  local text = p.text
  part.operator, p.at = text:match("^(:?[-=?+]?)()", p.at)
  while true do
    local run, at, c = text:match("^([^}\\'\"$`<>]*)()(.?)", p.at)
    if run ~= "" then table.insert(part.inner, { kind = "text", text = run }) end
    p.at = at
    if c == "" then scanner.unclosed("${", start) end
    if c == "}" then break end
    if quoted and (c == "<" or c == ">") or not pieces.special(p, part.inner, c) then
      table.insert(part.inner, { kind = "text", text = c })
      p.at = at + 1
    elseif quoted and c == "'" then -- in double quotes these hide a brace, but no substitution
      part.inner[#part.inner].expands = true
    end
  end
  p.at = p.at + 1
  return part
end

---Reads { ... } after a dollar sign.
---@param p shell.Parser
---@param quoted boolean?
---@return table
local function parameter(p, quoted)
  local text, start = p.text, p.at - 1
  local name, after = text:match("^{([%w_]+)()", p.at)
  if not name then
    name, after = text:match("^{([@*])()", p.at)
  end
  local part = { kind = "parameter", name = name, inner = {} }
  p.at = after or p.at + 1
  part.index, after = text:match("^%[([@*%d]+)%]()", p.at)
  p.at = after or p.at
  return M.operation(p, part, start, quoted)
end

---Reads what follows a dollar sign.
---@param p shell.Parser
---@param quoted boolean?
---@return table? part nil if the sign is only text
function M.dollar(p, quoted)
  local text, at = p.text, p.at
  local c = text:sub(at, at)
  if c == "(" then
    local inner = M.arithmetic(p)
    return inner and { kind = "arithmetic", inner = inner }
      or { kind = "command", list = enclosed_list(p, ")") }
  elseif c == "{" then
    local list = text:find("^{[ \t\n|]", at)
      and attempt(p, function()
        p.at = text:match("^{()|", at) or at
        return enclosed_list(p, "}")
      end)
    return list and { kind = "command", list = list, shares_shell = true } or parameter(p, quoted)
  elseif c == "[" then
    local part = { kind = "arithmetic", inner = {} }
    pieces.bracketed(p, part.inner, "[]")
    return part
  end
  local name = text:match("^[%a_][%w_]*", at) or text:match("^[%d@*#?$!-]", at)
  p.at = at + #(name or "")
  return name and { kind = "parameter", name = name, operator = "", inner = {} }
end

---Reads one expansion, from its first character.
---@param p shell.Parser
---@param parts shell.Token|shell.Part[]
---@param quoted boolean? inside double quotes or a here-document
---@param dollar function? reads what follows a dollar sign; default: as Bash does
function M.read(p, parts, quoted, dollar)
  local text, from = p.text, p.at
  local first, part = text:sub(from, from), nil
  scanner.descend(p)
  if first == "`" then -- Bash parses what is inside only when it runs it
    local body = escaped_up_to(p, "`")
    local code = body:gsub(
      quoted and '\\([$`\\"\n])' or "\\([$`\\\n])",
      function(escaped) return escaped == "\n" and "" or escaped end
    )
    part = { kind = "command", code = code, offset = code == body and from or nil }
  elseif first ~= "$" then
    p.at = from + 1
    part = { kind = "process", list = enclosed_list(p, ")"), reads = first == ">" }
  else
    p.at = from + 1
    while text:sub(p.at, p.at + 1) == "\\\n" do
      p.at = p.at + 2
    end
    local c = text:sub(p.at, p.at)
    if c == "'" and not quoted then
      part = { kind = "text", text = unescape(escaped_up_to(p, c)):match("^[^\0]*"), quoted = true }
    elseif c ~= '"' or quoted then -- $"..." is "..."
      part = (dollar or M.dollar)(p, quoted) or { kind = "text", text = "$" }
    end
    if not quoted and (c == "'" or c == '"') then parts.has_dollar_quotes = true end
  end
  p.depth = p.depth - 1
  if not part then return end
  part.text, part.quoted = part.text or text:sub(from, p.at - 1), part.quoted or quoted
  parts[#parts + 1] = part
end

return M ---@lazy
