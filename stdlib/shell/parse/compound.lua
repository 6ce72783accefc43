-- Grammar: compound commands and function definitions.

local expansions = require("shell.parse.expansions")
local pieces = require("shell.parse.pieces")
local redirects = require("shell.parse.redirects")
local scanner = require("shell.parse.scanner")
local words = require("shell.parse.words")

local M = {}

---Steps over a reserved word or a bracket, if it comes next.
---@param p shell.Parser
---@param token string
---@return boolean
local function accept(p, token)
  local c = scanner.blank(p)
  if (token:find("^[();|]$") and c or scanner.keyword(p)) ~= token then return false end
  p.at = p.at + #token
  return true
end

---@param p shell.Parser
---@param token string
local function expect(p, token)
  if not accept(p, token) then scanner.unexpected(p, "'" .. token .. "'") end
end

---@param p shell.Parser
---@return shell.Token
local function word(p)
  scanner.blank(p)
  return words.word(p) or scanner.unexpected(p, "a word") --[[@as shell.Token]]
end

---A list of at least one command.
---@param p shell.Parser
---@param closer string?
---@return shell.Node
local function body(p, closer)
  local list = p:list()
  if not list[1] then scanner.unexpected(p, "a command") end
  if closer then expect(p, closer) end
  return list
end

---One command or chain, as a list.
---@param p shell.Parser
---@param read fun(p: shell.Parser): shell.Node
---@return shell.Node
function M.alone(p, read)
  scanner.descend(p)
  local node = read(p)
  p.depth = p.depth - 1
  return { node.kind and { { node } } or node }
end

M.accept, M.expect, M.word = accept, expect, word

---Each reads the rest of a command, from after its first word.
---@type table<string, fun(p: shell.Parser): shell.Node>
local READ = {}
M.READ = READ

READ["{"] = function(p) return { kind = "group", body = body(p, "}") } end

READ["("] = function(p) return { kind = "subshell", body = body(p, ")") } end

READ["if"] = function(p)
  local node = { kind = "if" }
  repeat
    node[#node + 1] = { condition = body(p, "then"), body = body(p) }
  until not accept(p, "elif")
  if accept(p, "else") then node[#node + 1] = { condition = {}, body = body(p) } end
  expect(p, "fi")
  return node
end

READ["while"] = function(p)
  return { kind = "while", condition = body(p, "do"), body = body(p, "done") }
end
READ["until"] = READ["while"]

READ["for"] = function(p)
  scanner.blank(p)
  local node = { kind = "for", arithmetic = expansions.arithmetic(p) }
  if not node.arithmetic then
    node.variables = { word(p).bare or "" }
    scanner.lines(p)
    if accept(p, "in") then
      node.values = {}
      while not scanner.blank(p):find("^[;\n]?$") do
        table.insert(node.values, word(p))
      end
    end
  end
  accept(p, ";")
  scanner.lines(p)
  local braced = accept(p, "{")
  if not braced then expect(p, "do") end
  node.body = body(p, braced and "}" or "done")
  return node
end
READ.select = READ["for"]

function READ.case(p)
  local node = { kind = "case", subject = word(p) }
  scanner.lines(p)
  expect(p, "in")
  while scanner.lines(p) ~= "" and scanner.keyword(p) ~= "esac" do
    local patterns = {}
    accept(p, "(")
    repeat
      patterns[#patterns + 1] = word(p)
    until not accept(p, "|")
    expect(p, ")")
    node[#node + 1] = { patterns = patterns, body = p:list() }
    local terminator = p.text:match("^;;&?", p.at) or p.text:match("^;&", p.at)
    if not terminator then break end
    p.at = p.at + #terminator
  end
  expect(p, "esac")
  return node
end

READ["[["] = function(p)
  local node, open, terms = { kind = "test" }, 0, 0
  while scanner.lines(p) == "" or scanner.keyword(p) ~= "]]" do
    local joins = p.text:match("^&&", p.at) or p.text:match("^||", p.at)
    local operator = joins or not p.text:find("^[<>]%(", p.at) and p.text:match("^[()<>]", p.at)
    local compares = terms == 2 and node[#node].bare or ""
    local regex = compares == "=~"
    if operator and not (regex or p.zsh and not joins and compares:find("^[=!]?=$")) then
      if terms == 0 and operator ~= "(" or operator == ")" and open == 0 then
        scanner.unexpected(p)
      end
      node.has_operators = true
      open = open + (operator == "(" and 1 or operator == ")" and -1 or 0)
      terms = (joins or operator == "(") and 0 or operator == ")" and 3 or terms + 1
      p.at = p.at + #operator
    else
      local token = terms < 3 and pieces.word(p, regex) or scanner.unexpected(p, "']]'") --[[@as shell.Token]]
      node[#node + 1], terms = token, terms + (terms == 0 and token.bare == "!" and 0 or 1)
    end
  end
  if open > 0 or terms == 0 and node[1] and node[#node].bare ~= "!" then scanner.unexpected(p) end
  expect(p, "]]")
  return node
end

READ["function"] = function(p)
  local name = word(p)
  scanner.blank(p)
  return M.definition(p, { name }, not p.text:find("^%([ \t]*%)", p.at))
end

function READ.coproc(p)
  if not scanner.at_compound(p) then
    local start = p.at
    p.at = p.text:match("^[%w_]*()", start) -- a name, if a compound command follows
    if not scanner.at_compound(p) then p.at = start end
  end
  return { kind = "coproc", body = M.alone(p, p.command) }
end

---Reads a function's definition, from after its name.
---@param p shell.Parser
---@param names shell.Token[] Bash has just one
---@param no_brackets boolean?
---@return shell.Node
function M.definition(p, names, no_brackets)
  if not no_brackets then
    expect(p, "(")
    expect(p, ")")
  end
  scanner.lines(p)
  if not scanner.at_compound(p) or scanner.keyword(p) == "function" then
    scanner.unexpected(p, "'{'")
  end
  return { kind = "function", names = { names[1].bare or "" }, body = p:command() }
end

---Reads any `!` and `time` before a pipeline. Before a simple command `time` is left to be
---read as the wrapper that it is in other shells.
---@param p shell.Parser
---@param pipeline shell.Node
---@return boolean # whether nothing follows them
function M.prefixes(p, pipeline)
  while true do
    if accept(p, "!") then
      pipeline.negated, pipeline.inverts = true, not pipeline.inverts
    elseif scanner.keyword(p) == "nocorrect" then
      p.at = p.at + #"nocorrect"
    elseif scanner.keyword(p) == "time" then
      local start = p.at
      p.at = p.text:match("^time[ \t]+%-p%f[%s]()", start) or start + #"time"
      p.at = p.text:match("^[ \t]+%-%-%f[%s]()", p.at) or p.at
      if
        not scanner.at_compound(p)
        and not scanner.keyword(p)
        and not p.text:find("^[%w_]+[ \t]*%(", p.at)
      then
        p.at = start
        return false
      end
      pipeline.timed = { kind = "simple", { from = start, to = start + 3, bare = "time" } }
    else
      return scanner.blank(p):find("^[;\n)]?$") ~= nil
    end
  end
end

---@param p shell.Parser
---@param opener string the reserved word or bracket that comes next
---@param read (fun(p: shell.Parser): shell.Node)? reads what follows it; default: as Bash does
---@return shell.Node
function M.read(p, opener, read)
  local inner = expansions.arithmetic(p)
  local node
  if inner then
    node = { kind = "test", { { kind = "arithmetic", text = "", inner = inner } } }
  else
    p.at = p.at + #opener
    node = (read or READ[opener])(p)
  end
  repeat
    scanner.blank(p)
  until not redirects.read(p, node)
  return node
end

return M ---@lazy
