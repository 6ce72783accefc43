-- Bash's grammar: lists, pipelines and simple commands. It knows nothing of what
-- programs do. The rest of the grammar is loaded when a text first needs it:
-- words.lua (quoting), expansions.lua ($ and `), redirects.lua and compound.lua.

local M = {}

M.MAX_DEPTH = 100

---@class shell.Parser
---@field text string
---@field at integer the next byte
---@field depth integer
---@field pending table[]? here-documents that wait for the end of the line
---@field failed table<integer, true>? where an attempt has failed before
---@field spare integer? bytes that failed attempts may still read
---@field enclosed boolean? inside $( )

---A word as written. One plain run of characters is `bare`; any other is a list of parts.
---@class shell.Token
---@field from integer
---@field to integer
---@field bare string?
---@field plain string? its value, if it is one literal quotation
---@field name string? for an assignment: the variable
---@field [string] any
---@field [integer] shell.Part

---@class shell.Part
---@field kind "text"|"parameter"|"arithmetic"|"command"|"process"
---@field text string literal text, or else the part as written
---@field quoted boolean?
---@field [string] any

---A list holds chains (&&, ||), a chain pipelines, and a pipeline commands.
---@alias shell.Node table

---What the parser and the walk raise. Only a `limit` gives up on text inside other text.
---@alias shell.Problem { message: string, at: integer?, limit: boolean? }

local ENDS_WORD = " \t\n|&;()<>"
-- stylua: ignore
local KEYWORDS = {
  ["then"] = "closes", ["elif"] = "closes", ["else"] = "closes", fi = "closes", ["do"] = "closes",
  done = "closes", esac = "closes", ["}"] = "closes", ["in"] = "closes", ["]]"] = "closes",
  ["if"] = "opens", ["for"] = "opens", ["while"] = "opens", ["until"] = "opens", case = "opens",
  select = "opens", ["function"] = "opens", coproc = "opens", ["{"] = "opens", ["[["] = "opens",
  ["!"] = "prefix", time = "prefix",
}

---Raises, naming what stands where something else should.
---@param p shell.Parser
---@param wanted string?
function M.unexpected(p, wanted)
  local token = p.text:match("^[|&;]+", p.at) or p.text:match("^[^%s|&;]+", p.at)
  local found = token and "'" .. token:sub(1, 20) .. "'"
    or p.at > #p.text and "end of text"
    or "newline"
  local expected = wanted and (" where %s should be"):format(wanted) or ""
  error({ message = "unexpected " .. found .. expected, at = p.at })
end

---Goes one level deeper. The caller counts back.
---@param level { depth: integer, at: integer? }
function M.descend(level)
  level.depth = level.depth + 1
  if level.depth <= M.MAX_DEPTH then return end
  error({ message = "nested deeper than the limit of 100 levels", at = level.at, limit = true })
end

---Skips blanks, line continuations and a comment.
---@param p shell.Parser
---@return string # the next character, or ""
function M.blank(p)
  local text = p.text
  while true do
    local at, c = text:match("^[ \t]*()(.?)", p.at)
    if c == "#" then
      p.at = text:match("^[^\n]*()", at)
    elseif c == "\\" and text:sub(at + 1, at + 1) == "\n" then
      p.at = at + 2
    else
      p.at = at
      return c
    end
  end
end

---Skips newlines too, and the here-documents that follow them.
---@param p shell.Parser
---@return string # the next character, or ""
function M.lines(p)
  local c = M.blank(p)
  while c == "\n" do
    p.at = p.at + 1
    if p.pending then require("shell.heredoc")(p) end
    c = M.blank(p)
  end
  return c
end

---The reserved word that comes next, if one does.
---@param p shell.Parser
---@return string? word
---@return string? role
function M.keyword(p)
  local word, after = p.text:match("^([%l{}![%]]+)()", p.at)
  if not KEYWORDS[word] then return nil end
  while p.text:sub(after, after + 1) == "\\\n" do
    after = after + 2
  end
  if ENDS_WORD:find(p.text:sub(after, after), 1, true) then return word, KEYWORDS[word] end
end

---@param p shell.Parser
---@return shell.Token?
function M.word(p)
  local from = p.at
  local bare, after, c = p.text:match("^([^ \t\n|&;()<>\\'\"$`]*)()(.?)", from)
  if (" \t\n|&;)"):find(c, 1, true) then
    p.at = after
    return after > from and { from = from, to = after - 1, bare = bare } or nil
  end
  -- The next most common word ends in one quotation, with nothing to expand in or before it.
  local quoted, stop = p.text:match(c == "'" and "^'([^']*)'()" or '^"([^"\\$`]*)"()', after)
  if not quoted or not p.text:find("^%f[ \t\n|&;)\0]", stop) or bare:find("[*?[{~]") then
    return require("shell.words").read(p)
  end
  p.at = stop
  local text = bare .. quoted
  return { from = from, to = stop - 1, plain = text, { kind = "text", text = text, quoted = true } }
end

---@param p shell.Parser
---@return shell.Node
local function simple(p)
  local text, node = p.text, { kind = "simple" }
  while true do
    local c = M.blank(p)
    local redirects = text:find("^%d*[<>]", p.at)
      or (c == "&" or c == "{") and text:find("^.[%w_]*}?[<>]", p.at)
    if not (redirects and require("shell.redirects").read(p, node)) then
      local word = text:find("^[%a_][%w_]*[+=[]", p.at)
          and require("shell.words").assignment(p, node)
        or M.word(p)
      if not word then break end
      if word.name and not node[1] then
        node.assignments = node.assignments or {}
        table.insert(node.assignments, word)
      else
        node[#node + 1] = word
      end
    end
  end
  if text:sub(p.at, p.at) == "(" and #node == 1 and not (node.assignments or node.redirects) then
    return require("shell.compound").definition(p, node[1])
  end
  if not (node[1] or node.assignments or node.redirects) then M.unexpected(p, "a command") end
  return node
end

---@param p shell.Parser
---@return shell.Node
function M.command(p)
  local c = M.blank(p)
  local word, role = M.keyword(p)
  if c == "(" or role == "opens" then return require("shell.compound").read(p, word or c) end
  if role and word ~= "time" then M.unexpected(p, "a command") end
  return simple(p)
end

---@param p shell.Parser
---@return shell.Node
local function pipeline(p)
  local node = {}
  if select(2, M.keyword(p)) == "prefix" and require("shell.compound").prefixes(p, node) then
    return node
  end
  while true do
    node[#node + 1] = M.command(p)
    if M.blank(p) ~= "|" or p.text:sub(p.at, p.at + 1) == "||" then return node end
    p.at = p.text:match("^|&?()", p.at)
    M.lines(p)
  end
end

---Reads commands up to whatever cannot begin one.
---@param p shell.Parser
---@return shell.Node
function M.list(p)
  M.descend(p)
  local text, list = p.text, {}
  while true do
    local c = M.lines(p)
    if c == "" or c == ")" or c == ";" or select(2, M.keyword(p)) == "closes" then break end
    local chain = { pipeline(p) }
    local operator = text:sub(p.at, p.at + 1)
    while operator == "&&" or operator == "||" do
      p.at = p.at + 2
      M.lines(p)
      chain[#chain + 1] = pipeline(p)
      chain[#chain].after, operator = operator, text:sub(p.at, p.at + 1)
    end
    list[#list + 1], c = chain, operator:sub(1, 1)
    if c == "&" or c == ";" and operator ~= ";;" and operator ~= ";&" then
      chain.background, p.at = c == "&" or nil, p.at + 1
    elseif c ~= "\n" then
      break
    end
  end
  p.depth = p.depth - 1
  return list
end

---Raises a shell.Problem unless all of the text is valid.
---@param text string
---@param depth integer how deep in other text it stands
---@return shell.Node
function M.parse(text, depth)
  local p = { text = text, at = 1, depth = depth }
  local list = M.list(p)
  if p.at <= #text then M.unexpected(p) end
  return list
end

return M
