-- The tokens of the shell's grammar that every part of it needs, and its errors.

local M = {}

local MAX_DEPTH = 100
local MAX_TOKENS = 200000

---What the parser and the walk raise. Only a `limit` gives up on text inside other text.
---@alias shell.Problem { message: string, at: integer?, limit: boolean?, invalid: boolean? }

-- stylua: ignore
M.KEYWORDS = {
  ["then"] = "closes", ["elif"] = "closes", ["else"] = "closes", fi = "closes", ["do"] = "closes",
  done = "closes", esac = "closes", ["}"] = "closes", ["in"] = "closes", ["]]"] = "closes",
  ["if"] = "opens", ["for"] = "opens", ["while"] = "opens", ["until"] = "opens", case = "opens",
  select = "opens", ["function"] = "opens", coproc = "opens", ["{"] = "opens", ["[["] = "opens",
  ["!"] = "prefix", time = "prefix",
}

local ZSH_KEYWORDS =
  { foreach = "opens", ["repeat"] = "opens", ["end"] = "closes", nocorrect = "prefix" }

---Raises, naming what appears where something else should. zsh has more forms than are read here,
---so there only the text's end is surely a fault.
---@param p shell.Parser
---@param wanted string?
function M.unexpected(p, wanted)
  local token = p.text:match("^[|&;]+", p.at) or p.text:match("^[^%s|&;]+", p.at)
  local found = token and "'" .. token:sub(1, 20) .. "'"
    or p.at > #p.text and "end of text"
    or "newline"
  local expected = wanted and (" where %s should be"):format(wanted) or ""
  local invalid = not p.zsh or p.at > #p.text
  error({ message = "unexpected " .. found .. expected, at = p.at, invalid = invalid })
end

---Raises.
---@param what string
---@param at integer
function M.unclosed(what, at) error({ message = "unclosed " .. what, at = at, invalid = true }) end

---Goes one level deeper. The caller counts back.
---@param level { depth: integer, at: integer? }
function M.descend(level)
  level.depth = level.depth + 1
  if level.depth <= MAX_DEPTH then return end
  error({ message = "nested deeper than the limit of 100 levels", at = level.at, limit = true })
end

---Raises if the caller has no time left. It is asked only now and then, so never for a short text.
---@param context shell.Context
function M.mind_time(context)
  if not (context.late and context.late()) then return end
  error({ message = "too large to check in time", limit = true })
end

---Counts a word, or a part of one, so that text too long to judge in time is given up early.
---@param p shell.Parser
function M.count(p)
  p.tokens = p.tokens + 1
  if p.tokens % 2000 == 0 then M.mind_time(p) end
  if p.tokens <= MAX_TOKENS then return end
  error({ message = "longer than the limit of 200,000 words", at = p.at, limit = true })
end

---Calls a part of the parser on text inside other text, in which bad syntax is no error.
---@param parse function
---@param ... any
---@return boolean valid
---@return any result
function M.valid(parse, ...)
  local ok, result = pcall(parse, ...)
  if not ok and (type(result) ~= "table" or result.limit) then
    if type(result) == "table" then result.at = nil end
    error(result, 0)
  end
  return ok, result
end

---The message for what the parser or the walk raised.
---@param text string
---@param problem any
---@return string message
---@return boolean invalid whether the shell itself would reject the text
function M.explain(text, problem)
  if type(problem) ~= "table" then error(problem, 0) end
  if not problem.at then return problem.message, false end
  local before = text:sub(1, problem.at - 1)
  local _, breaks = before:gsub("\n", "")
  local _, column = (before:match("^.*\n(.*)") or before):gsub("[^\x80-\xBF]", "")
  local message = ("line %d, column %d: %s"):format(breaks + 1, column + 1, problem.message)
  return message, problem.invalid == true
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
    if p.pending then require("shell.parse.heredoc")(p) end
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
  if p.zsh and word and word:find("^{") then return "{", "opens" end -- it needs no blank
  local role = M.KEYWORDS[word] or p.zsh and ZSH_KEYWORDS[word]
  if not role then return nil end
  while p.text:sub(after, after + 1) == "\\\n" do
    after = after + 2
  end
  if not p.text:find("^[^ \t\n|&;()<>]", after) then return word, role end
end

---@param p shell.Parser
---@return boolean # whether a compound command comes next
function M.at_compound(p) return M.blank(p) == "(" or select(2, M.keyword(p)) == "opens" end

return M ---@lazy
