-- Recognises text that is one command, and means exactly what it says.

local syntax = require("shell.parse.syntax")

local M = {}

---@param token shell.Token
---@return string?
local function literal(token)
  local pieces = {}
  for i, part in ipairs(token.bare and { { kind = "text", text = token.bare } } or token) do
    if part.kind ~= "text" then return nil end
    local expands = part.text:find("[*?[{($]")
      or part.text:find("^~")
      or part.text:find("[=:]~")
      or i == 1 and part.text:find("^=[^=]") -- in zsh, a program's path
    if expands and not part.quoted then return nil end
    pieces[i] = part.text
  end
  return not token.name and table.concat(pieces) or nil
end

---@param text string
---@return string[]?
function M.argv(text)
  local valid, list = pcall(syntax.parse, text, { depth = 0 })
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

return M ---@lazy
