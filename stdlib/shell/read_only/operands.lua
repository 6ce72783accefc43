-- What the checks of operands, in operand_checks.lua and the files like it, are made of.

local AllowedPaths = require("shell.read_only.allowed_paths")
local arguments = require("shell.programs.arguments")
local tables = require("base.tables")

local need = AllowedPaths.need

local M = {}

---Ends the proof unless something holds of the arguments.
---@param holds any
---@param reading shell.Reading
function M.usual(holds, reading)
  need(holds, "%s is not known to be read-only with these arguments", reading.command.argv[1])
end

---@param reading shell.Reading
---@param pattern string that each operand must match
---@param most integer?
function M.each_matches(reading, pattern, most)
  M.usual(#reading.operands <= (most or math.huge), reading)
  for _, operand in ipairs(reading.operands) do
    M.usual(operand:find(pattern), reading)
  end
end

---All that an option is given, before the subcommand too.
---@param reading shell.Reading
---@param name string
---@return string[]
function M.values(reading, name)
  local own = tables.map(arguments.values(reading, name), function(word) return word.text end)
  return reading.outer and tables.extend(M.values(reading.outer, name), own) or own
end

return M ---@lazy
