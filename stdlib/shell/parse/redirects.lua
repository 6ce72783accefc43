-- Grammar: redirections.

local scanner = require("shell.parse.scanner")
local words = require("shell.parse.words")

local M = {}

local OPERATORS = { "<<<", "<<-", "&>>", "<<", ">>", "&>", "<&", ">&", "<>", ">|", "<", ">" }

---zsh's ways to write: `!` or `|` overrides noclobber, and `>>&` is `&>>`.
---@param text string
---@param at integer
---@return string? written
---@return string? operator Bash's for the same
local function zsh_operator(text, at)
  local both, arrows, also, forced = text:match("^(&?)(>>?)(&?)([!|]?)", at)
  if not both or forced == "" and arrows .. also ~= ">>&" then return nil end
  local operator = both .. also ~= "" and "&" .. arrows or arrows == ">" and ">|" or arrows
  return both .. arrows .. also .. forced, operator
end

---@param text string
---@param at integer
---@param operator string
---@return string? # the operator as it is written there, perhaps on a continued line
local function as_written(text, at, operator)
  local after = at
  for i = 1, #operator do
    while i > 1 and text:find("^\\\n", after) do
      after = after + 2
    end
    if text:byte(after) ~= operator:byte(i) then return nil end
    after = after + 1
  end
  return text:sub(at, after - 1)
end

---@param p shell.Parser
---@param at integer
---@return string? written
---@return string? operator
local function operator_at(p, at)
  if not p.text:find("^[<>&]", at) then return nil end
  if p.zsh then
    if p.text:find("^<<%(", at) then return "<", "<" end -- from a process substitution
    local written, operator = zsh_operator(p.text, at)
    if written or p.text:find("^<%d*%-%d*>", at) then return written, operator end
  end
  for _, operator in ipairs(OPERATORS) do
    local written = as_written(p.text, at, operator)
    if written then return written, operator end
  end
end

---Reads a redirection into `node.redirects`, if one comes next.
---@param p shell.Parser
---@param node shell.Node
---@return boolean
function M.read(p, node)
  local text = p.text
  local fd = text:match("^{[%a_][%w_]*}", p.at) or text:match("^%d*", p.at)
  local at = p.at + #fd
  if text:find("^[<>]%(", at) or fd ~= "" and text:sub(at, at) == "&" then return false end
  local written, operator = operator_at(p, at)
  if not written then return false end
  p.at = at + #written
  scanner.blank(p)
  local target = words.word(p) or scanner.unexpected(p, "a file name")
  local redirect = { op = operator, fd = tonumber(fd) or fd ~= "" and fd or nil, target = target }
  node.redirects = node.redirects or {}
  table.insert(node.redirects, redirect)
  if operator == "<<" or operator == "<<-" then
    p.pending = p.pending or {}
    table.insert(p.pending, redirect)
  end
  return true
end

---Reads a redirection whose variable was taken for a word: `{fds[i]}>file`, or one on a continued line.
---@param p shell.Parser
---@param node shell.Node
---@param word shell.Token the one that has just been read
---@return boolean # whether that word was the array's element
function M.read_after_element(p, node, word)
  local written = p.text:find("^[<>]", p.at) and p.text:sub(word.from, word.to):gsub("\\\n", "")
  local name = written
    and (
      written:match("^{([%a_][%w_]*)}$") or not p.zsh and written:match("^{([%a_][%w_]*)%[.*%]}$")
    )
  if not (name and M.read(p, node)) then return false end
  local redirect = node.redirects[#node.redirects]
  redirect.fd, redirect.element = "{" .. name .. "}", word
  return true
end

return M ---@lazy
