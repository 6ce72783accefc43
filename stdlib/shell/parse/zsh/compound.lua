-- Grammar: zsh's compound commands, where they differ from Bash's. A body may be empty, and
-- most have short forms: in braces, or one chain with nothing around it.

local bash = require("shell.parse.compound")
local expansions = require("shell.parse.expansions")
local pieces = require("shell.parse.pieces")
local scanner = require("shell.parse.scanner")
local words = require("shell.parse.words")

local accept, expect, word = bash.accept, bash.expect, bash.word

local M = { prefixes = bash.prefixes }

---@param p shell.Parser
---@param closer string
---@return shell.Node
local function list_to(p, closer)
  local list = p:list()
  expect(p, closer)
  return list
end

---@param p shell.Parser
---@return shell.Node
local function short_body(p)
  if accept(p, "{") then return list_to(p, "}") end
  return bash.alone(p, p.chain)
end

---@param p shell.Parser
---@return shell.Node
local function loop_body(p)
  accept(p, ";")
  scanner.lines(p)
  return accept(p, "do") and list_to(p, "done") or short_body(p)
end

---Reads words up to whatever cannot be one.
---@param p shell.Parser
---@param skip fun(p: shell.Parser) steps over what appears between them
---@return shell.Token[]
local function words_of(p, skip)
  local tokens = {}
  repeat
    skip(p)
    local token = words.word(p)
    tokens[#tokens + 1] = token
  until not token
  return tokens
end

---Reads a function's body, and its arguments if it has no name and so is called at once.
---@param p shell.Parser
---@param names string[]
---@return shell.Node
local function definition(p, names)
  scanner.lines(p)
  local node = { kind = "function", names = names }
  node.body = { kind = "group", body = bash.alone(p, p.command) }
  node.arguments = not names[1] and words_of(p, scanner.blank) or nil
  return node
end

---Each reads the rest of a command, from after its first word.
---@type table<string, fun(p: shell.Parser): shell.Node>
local READ = {}

READ["{"] = function(p)
  local body = list_to(p, "}")
  local after = p.text:match("^[ \t]*always%f[%s{]()", p.at)
  if after then
    p.at = after
    scanner.lines(p)
    expect(p, "{")
    p:list(body)
    expect(p, "}")
  end
  return { kind = "group", body = body }
end

READ["("] = function(p)
  if p.text:sub(p.at, p.at) ~= ")" then return { kind = "subshell", body = list_to(p, ")") } end
  p.at = p.at + 1
  return definition(p, {})
end

READ["if"] = function(p)
  local node = { kind = "if" }
  local long
  repeat
    local condition = p:list()
    long = accept(p, "then")
    node[#node + 1] = { condition = condition, body = long and p:list() or short_body(p) }
  until not accept(p, "elif")
  if accept(p, "else") then
    node[#node + 1] = { condition = {}, body = long and p:list() or short_body(p) }
  end
  if long then expect(p, "fi") end
  return node
end

READ["while"] = function(p) return { kind = "while", condition = p:list(), body = loop_body(p) } end
READ["until"] = READ["while"]

READ["repeat"] = function(p)
  local count = word(p)
  local arithmetic = count.bare and { { kind = "text", text = count.bare } } or count
  return { kind = "for", arithmetic = arithmetic, body = loop_body(p) }
end

---Reads a `for` up to its body.
---@param p shell.Parser
---@return shell.Node
local function for_head(p)
  scanner.blank(p)
  local node = { kind = "for", arithmetic = expansions.arithmetic(p) }
  if node.arithmetic then return node end
  node.variables = {}
  repeat
    local name = p.text:match("^[%w_]+", p.at) or scanner.unexpected(p, "a name")
    table.insert(node.variables, name)
    scanner.count(p)
    p.at = p.at + #name
  until not scanner.blank(p):find("[%w_]") or scanner.keyword(p)
  if accept(p, "(") then
    node.values = words_of(p, scanner.lines)
    expect(p, ")")
  elseif scanner.lines(p) and accept(p, "in") then
    node.values = words_of(p, scanner.blank)
  end
  return node
end

READ["for"] = function(p)
  local node = for_head(p)
  node.body = loop_body(p)
  return node
end
READ.select = READ["for"]

function READ.foreach(p)
  local node = for_head(p)
  accept(p, ";")
  scanner.lines(p)
  local enclosed = scanner.keyword(p) == "do" or scanner.keyword(p) == "{"
  node.body = enclosed and loop_body(p) or list_to(p, "end")
  return node
end

---Reads a branch's patterns. A bracket before them may be the branch's, or begin a group.
---@param p shell.Parser
---@return shell.Token[]
local function patterns(p)
  local tokens = {}
  if scanner.blank(p) == "(" then
    tokens[1] = {}
    pieces.bracketed(p, tokens[1], "()")
    if not p.text:find("^[^%s;()]*[)|]", p.at) then return tokens end
    tokens[2] = words.word(p)
  else
    tokens[1] = word(p)
  end
  while accept(p, "|") do
    tokens[#tokens + 1] = word(p)
  end
  expect(p, ")")
  return tokens
end

function READ.case(p)
  local node = { kind = "case", subject = word(p) }
  scanner.lines(p)
  local closer = accept(p, "{") and "}" or "esac"
  if closer == "esac" then expect(p, "in") end
  while scanner.lines(p) ~= "" and scanner.keyword(p) ~= closer do
    node[#node + 1] = { patterns = patterns(p), body = p:list() }
    if not p.text:find("^;[;&|]", p.at) then break end
    p.at = p.at + 2
  end
  expect(p, closer)
  return node
end

---@param tokens shell.Token[]
---@return string[]
local function names_of(tokens)
  local names = {}
  for i, token in ipairs(tokens) do
    names[i] = token.bare or token.plain or ""
  end
  return names
end

READ["function"] = function(p)
  local tokens = {}
  while not scanner.blank(p):find("^[{(;\n]?$") do
    tokens[#tokens + 1] = word(p)
  end
  p.at = p.text:match("^%([ \t]*%)()", p.at) or p.at
  accept(p, ";")
  return definition(p, names_of(tokens))
end

---Reads a function's definition, from after its names.
---@param p shell.Parser
---@param names shell.Token[]
---@return shell.Node
function M.definition(p, names)
  expect(p, "(")
  expect(p, ")")
  return definition(p, names_of(names))
end

---@param p shell.Parser
---@param opener string the reserved word or bracket that comes next
---@return shell.Node
function M.read(p, opener) return bash.read(p, opener, READ[opener]) end

return M ---@lazy
