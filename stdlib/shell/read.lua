-- The way in: from a text to all that the walk finds in it.

local scanner = require("shell.parse.scanner")
local walk = require("shell.eval.walk")

---@class shell.Script
---@field commands shell.Command[]
---@field hidden string? the first thing in it that may run a command which is not in the list

---@param text string
---@param start shell.Start
---@param shell string its name or path
---@return shell.Script? script nil if the text is invalid or exceeds a limit
---@return string? message with the position
---@return boolean? invalid whether the shell itself would reject it
return function(text, start, shell)
  start.zsh = shell:find("zsh[^/]*$") ~= nil
  local ok, job = pcall(walk, text, start)
  if not ok then return nil, scanner.explain(text, job) end
  return { commands = job.commands, hidden = job.hidden }
end
