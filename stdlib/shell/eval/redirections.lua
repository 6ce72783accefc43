-- What its redirections give a command.

local scope = require("shell.eval.scope")
local tables = require("base.tables")
local values = require("shell.eval.values")

local M = {}

---@param w shell.Walk
---@param node table
---@param list shell.Redirect[] takes it; in zsh, one for each file that its word expands to
local function evaluate(w, node, list)
  local op, words = node.op, {}
  local fd = node.fd or op:sub(1, 1) == "<" and 0 or 1
  if op:find("^<<") then
    local body = op == "<<<" and values.single(w, node.target, "\n") or values.document(w, node)
    return table.insert(list, { op = op, fd = fd, body = body })
  end
  w:expand(node.target, words)
  for i = 1, w.zsh and math.max(#words, 1) or 1 do
    local target = words[i] or { text = "", known = true }
    if op:sub(2) == "&" and (op == "<&" or target.text:find("^%d*%-?$")) then
      list[#list + 1] = { op = op, fd = fd, duplicates = target.text }
    else
      list[#list + 1] = { op = op, fd = fd, file = target, writes = op ~= "<" }
    end
  end
end

---The walk for a command that has these redirections, on top of those it inherits.
---@param w shell.Walk
---@param nodes table[]
---@return shell.Walk
function M.apply(w, nodes)
  local list, stdin, output = tables.slice(w.redirects, 1), w.stdin, w.output
  w:spend(#list)
  for _, node in ipairs(nodes) do
    evaluate(w, node, list)
    local redirect = list[#list]
    if node.element then values.rare("arithmetic").follow(w, node.element) end
    if type(redirect.fd) == "string" then scope.set(w, redirect.fd:sub(2, -2), nil) end
    if redirect.fd == 1 then
      output = redirect.file and { to = "file", target = redirect.file.text } or { to = "agent" }
    end
    local body, file = redirect.body, redirect.file
    if redirect.fd == 0 and body then
      stdin = { kind = "text", body = body, commands = body.commands or {} }
    elseif redirect.fd == 0 and file and file.process then
      stdin = w:pipe(file.commands)
    elseif redirect.fd == 0 and file then
      stdin = { kind = "file", file = file, commands = {} }
    end
  end
  return w:derive({ redirects = list, stdin = stdin, output = output })
end

return M ---@lazy
