-- The shell's grammar: lists, pipelines and simple commands. It knows nothing of what
-- programs do. The other parts of the grammar call back through the parser's methods. Two of
-- them are loaded when a text first needs them: expansions.lua ($ and `) and compound.lua.
-- They are Bash's; zsh/ has one of each name that builds on them.

local assignments = require("shell.parse.assignments")
local pieces = require("shell.parse.pieces")
local redirects = require("shell.parse.redirects")
local scanner = require("shell.parse.scanner")
local words = require("shell.parse.words")

local M = {}

---@class shell.Parser
---@field text string
---@field at integer the next byte
---@field depth integer
---@field tokens integer how many it has read
---@field late (fun(): boolean)? whether to give up
---@field zsh boolean? whether the text is zsh's, not Bash's
---@field pending table[]? here-documents that wait for the end of the line
---@field failed table<integer, true>? where an attempt has failed before
---@field spare integer? bytes that failed attempts may still read
---@field enclosed boolean? inside $( )
local Parser = {}
Parser.__index = Parser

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
---@field kind "text"|"parameter"|"arithmetic"|"command"|"process"|"group"|"program"
---@field text string literal text, or else the part as written
---@field quoted boolean?
---@field [string] any

---A list holds chains (&&, ||), a chain pipelines, and a pipeline commands.
---@alias shell.Node table

---@param p shell.Parser
---@param part "expansions"|"compound"
---@return table
local function grammar(p, part) return (require("shell.parse." .. (p.zsh and "zsh." or "") .. part)) end

---@param parts shell.Part[]
---@param quoted boolean?
function Parser:expansion(parts, quoted) grammar(self, "expansions").read(self, parts, quoted) end

---@return shell.Part[]?
function Parser:subscript() return grammar(self, "expansions").subscript(self) end

---@param p shell.Parser
---@return shell.Node
local function simple(p)
  local text, node = p.text, { kind = "simple" }
  while true do
    local c = scanner.blank(p)
    local redirected = text:find("^%d*[<>]", p.at)
      or (c == "&" or c == "{") and text:find("^.[%w_]*}?[<>]", p.at)
    if redirected and redirects.read(p, node) then
      if p.zsh and not (node[1] or node.assignments) and scanner.at_compound(p) then
        return { kind = "group", body = { { { p:command() } } }, redirects = node.redirects }
      end
    else
      local word = text:find("^[%a_][%w_]*[+=[]", p.at) and assignments.read(p, node)
        or words.word(p)
      if not word then break end
      if word.name and not node[1] then
        node.assignments = node.assignments or {}
        table.insert(node.assignments, word)
      elseif not (c == "{" and redirects.read_after_element(p, node, word)) then
        node[#node + 1] = word
      end
    end
  end
  local named = #node == 1 or p.zsh and node[1]
  if text:sub(p.at, p.at) == "(" and named and not (node.assignments or node.redirects) then
    return grammar(p, "compound").definition(p, node)
  end
  if not (node[1] or node.assignments or node.redirects) then scanner.unexpected(p, "a command") end
  return node
end

---@param p shell.Parser
---@return shell.Node
function Parser.command(p)
  local c = scanner.blank(p)
  local word, role = scanner.keyword(p)
  if c == "(" or role == "opens" then return grammar(p, "compound").read(p, word or c) end
  if role and word ~= "time" then scanner.unexpected(p, "a command") end
  return simple(p)
end

---@param p shell.Parser
---@return shell.Node
local function pipeline(p)
  local node = {}
  local prefixed = select(2, scanner.keyword(p)) == "prefix"
  if prefixed and grammar(p, "compound").prefixes(p, node) then return node end
  while true do
    node[#node + 1] = p:command()
    if scanner.blank(p) ~= "|" or p.text:sub(p.at, p.at + 1) == "||" then return node end
    p.at = p.text:match("^|&?()", p.at)
    scanner.lines(p)
  end
end

---Reads pipelines that && and || join.
---@param p shell.Parser
---@return shell.Node
function Parser.chain(p)
  local chain = { pipeline(p) }
  while true do
    local operator = p.text:sub(p.at, p.at + 1)
    if operator ~= "&&" and operator ~= "||" then return chain end
    p.at = p.at + 2
    scanner.lines(p)
    chain[#chain + 1] = pipeline(p)
    chain[#chain].after = operator
  end
end

---Reads commands up to whatever cannot begin one.
---@param p shell.Parser
---@param list shell.Node? to put them in
---@return shell.Node
function Parser.list(p, list)
  scanner.descend(p)
  list = list or {}
  while true do
    local c = scanner.lines(p)
    while p.zsh and p.text:find("^;[^;&|]", p.at) do -- it allows an empty command
      p.at = p.at + 1
      c = scanner.lines(p)
    end
    if c == "" or c == ")" or c == ";" or select(2, scanner.keyword(p)) == "closes" then break end
    local chain = p:chain()
    list[#list + 1], c = chain, p.text:sub(p.at, p.at)
    if c == "&" then
      chain.background, p.at = true, p.text:match(p.zsh and "^&[!|]?()" or "^&()", p.at)
    elseif c == ";" and not p.text:find("^;[;&|]", p.at) then
      p.at = p.at + 1
    elseif c ~= "\n" then
      break
    end
  end
  p.depth = p.depth - 1
  return list
end

---Where a text appears.
---@alias shell.Context { depth: integer, zsh: boolean?, late: (fun(): boolean)? }

---@param text string
---@param context shell.Context
---@return shell.Parser
local function parser(text, context)
  local p = { text = text, at = 1, tokens = 0, depth = context.depth, zsh = context.zsh }
  p.late = context.late
  return setmetatable(p, Parser)
end

---Raises a shell.Problem unless all of the text is valid.
---@param text string
---@param context shell.Context
---@param list shell.Node? takes the commands as they are read, and so keeps those before a fault
---@return shell.Node
function M.parse(text, context, list)
  local p = parser(text, context)
  list = p:list(list)
  if p.at <= #text then scanner.unexpected(p) end
  return list
end

---The parts of a here-document's body, as far as it is valid.
---@param body string
---@param context shell.Context
---@return shell.Token parts
---@return boolean valid
function M.document(body, context)
  local parts = { from = 1, to = #body }
  return parts, (scanner.valid(pieces.interpolated, parser(body, context), parts, ""))
end

return M ---@lazy
