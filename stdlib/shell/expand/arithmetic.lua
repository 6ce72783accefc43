-- Arithmetic. It may assign to any variable that it names, and it takes the value of each as
-- arithmetic in turn, where a subscript may run a command.

local scope = require("shell.eval.scope")
local values = require("shell.eval.values")
local variables = require("shell.eval.variables")

local M = {}

---Lists the commands in text that the shell expands once more.
---@param w shell.Walk
---@param shape string
function M.expand_again(w, shape)
  if not (shape:find("$(", 1, true) or shape:find("`", 1, true)) then return end
  values.document(w, { body = shape })
end

---@param w shell.Walk
---@param shape string an expression, already expanded
function M.evaluate(w, shape)
  local assigns = shape:gsub("[=!]=", ""):find("=")
    or shape:find("++", 1, true)
    or shape:find("--", 1, true)
  local plain = not shape:find("[\0[$`]")
  M.expand_again(w, shape)
  for name in shape:gmatch("%f[%w_][%a_][%w_]*") do
    w:spend(1 / 4)
    local value = scope.shape(w.variables[name])
    plain = plain and value:find("^%-?%d*$") ~= nil
    M.expand_again(w, value)
    if assigns then variables.assign(w, name, nil) end
  end
  if not plain then w:may_hide("it does arithmetic on a value that is not known") end
end

---@param w shell.Walk
---@param parts shell.Part[] an expression as it is written
function M.follow(w, parts)
  local mark = #w.trail
  local word = values.single(w, parts)
  scope.blur(w, mark)
  M.evaluate(w, word.shape or word.text)
end

return M ---@lazy
