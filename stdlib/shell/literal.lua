-- Text that means exactly what it says: writing it, and recognising it.

local run = require("runtime.run")

local M = {}

local RESERVED =
  " case coproc do done elif else esac fi for function if in select then time until while "

---@param value any
---@return string
function M.quote(value)
  if type(value) == "table" then
    local words = {}
    for i, word in ipairs(value) do
      words[i] = M.quote(run.expect(word, "string", "shell.quote: a word"))
    end
    return table.concat(words, " ")
  end
  if run.expect(value, "string", "shell.quote: the word"):find("\0", 1, true) then
    run.misuse("shell.quote: no shell word can hold a NUL byte")
  end
  if value:find("^[%w_@%%+:,./-]+$") and not RESERVED:find(" " .. value .. " ", 1, true) then
    return value
  end
  return "'" .. value:gsub("'", [['\'']]) .. "'"
end

---@param token shell.Token
---@return string?
local function literal(token)
  local pieces = {}
  for i, part in ipairs(token.bare and { { kind = "text", text = token.bare } } or token) do
    if part.kind ~= "text" then return nil end
    local expands = part.text:find("[*?[{($]") or part.text:find("^~") or part.text:find("[=:]~")
    if expands and not part.quoted then return nil end
    pieces[i] = part.text
  end
  return not token.name and table.concat(pieces) or nil
end

---@param text string
---@return string[]?
function M.argv(text)
  local valid, list = pcall(require("shell.syntax").parse, text, 0)
  if not valid or #list ~= 1 or text:find("\0", 1, true) then return nil end
  local chain, pipeline, node = list[1], list[1][1], list[1][1][1]
  local alone = #chain == 1
    and #pipeline == 1
    and not (chain.background or pipeline.negated or pipeline.timed)
  if not alone or node.kind ~= "simple" or node.assignments or node.redirects then return nil end
  local argv = {}
  for i, token in ipairs(node) do
    argv[i] = literal(token)
    if not argv[i] then return nil end
  end
  return argv[1]:find("^[^/]+$") and argv or nil
end

---The message for what the parser or the walk raised.
---@param text string
---@param problem any
---@return string
function M.explain(text, problem)
  if type(problem) ~= "table" then error(problem, 0) end
  if not problem.at then return problem.message end
  local before = text:sub(1, problem.at - 1)
  local _, breaks = before:gsub("\n", "")
  local _, column = (before:match("^.*\n(.*)") or before):gsub("[^\x80-\xBF]", "")
  return ("line %d, column %d: %s"):format(breaks + 1, column + 1, problem.message)
end

return M
