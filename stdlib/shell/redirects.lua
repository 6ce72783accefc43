-- Redirections: their grammar, and what they give a command.

local syntax = require("shell.syntax")

local M = {}

local OPERATORS = { "<<<", "<<-", "&>>", "<<", ">>", "&>", "<&", ">&", "<>", ">|", "<", ">" }

---Reads a redirection into `node.redirects`, if one comes next.
---@param p shell.Parser
---@param node shell.Node
---@return boolean
function M.read(p, node)
  local text = p.text
  local fd = text:match("^{[%a_][%w_]*}", p.at) or text:match("^%d*", p.at)
  local at = p.at + #fd
  if text:find("^[<>]%(", at) or fd ~= "" and text:sub(at, at) == "&" then return false end
  for _, operator in ipairs(OPERATORS) do
    if text:sub(at, at + #operator - 1) == operator then
      p.at = at + #operator
      syntax.blank(p)
      local target = syntax.word(p) or syntax.unexpected(p, "a file name")
      local redirect =
        { op = operator, fd = tonumber(fd) or fd ~= "" and fd or nil, target = target }
      node.redirects = node.redirects or {}
      table.insert(node.redirects, redirect)
      if operator == "<<" or operator == "<<-" then
        p.pending = p.pending or {}
        table.insert(p.pending, redirect)
      end
      return true
    end
  end
  return false
end

---@param w shell.Walk
---@param node table
---@return shell.Redirect
local function evaluate(w, node)
  local op = node.op
  local redirect = { op = op, fd = node.fd or op:sub(1, 1) == "<" and 0 or 1 }
  if op == "<<" or op == "<<-" then
    redirect.body = require("shell.values").document(w, node)
  elseif op == "<<<" then
    redirect.body = require("shell.values").single(w, node.target, "\n")
  else
    local words = {}
    require("shell.walk").expand(w, node.target, words)
    local target = words[1] or { text = "", known = true }
    local duplicates = op:sub(2) == "&" and (op == "<&" or target.text:find("^%d*%-?$"))
    if duplicates then
      redirect.duplicates = target.text
    else
      redirect.file, redirect.writes = target, op ~= "<"
    end
  end
  return redirect
end

---The walk for a command that has these redirections, on top of those it inherits.
---@param w shell.Walk
---@param nodes table[]
---@return shell.Walk
function M.apply(w, nodes)
  local walk = require("shell.walk")
  local list, stdin = table.move(w.redirects, 1, #w.redirects, 1, {}), w.stdin
  walk.spend(w, #list)
  for _, node in ipairs(nodes) do
    local redirect = evaluate(w, node)
    list[#list + 1] = redirect
    if type(redirect.fd) == "string" then
      require("shell.scope").set(w, redirect.fd:sub(2, -2), nil)
    end
    local body, file = redirect.body, redirect.file
    if redirect.fd == 0 and body then
      stdin = { kind = "text", body = body, commands = body.commands or {} }
    elseif redirect.fd == 0 and file and file.process then
      stdin = require("shell.output").pipe(w, file.commands)
    elseif redirect.fd == 0 and file then
      stdin = { kind = "file", file = file, commands = {} }
    end
  end
  return walk.derive(w, { redirects = list, stdin = stdin })
end

return M
