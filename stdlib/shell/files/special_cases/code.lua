-- The files of shells and interpreters, and of the programs that set up their variables.

local arguments = require("shell.programs.arguments")
local values = require("shell.eval.values")

---@type table<string, fun(uses: shell.Uses)>
local M = {}

---A shell's code is listed as commands of its own. A script's is not.
function M.script(uses)
  if uses.command.code then return end
  uses:mark_unknown()
  uses:operands()
end

---The modules that show the file which they are given.
local SHOWS = { ["json.tool"] = true, base64 = true }

function M.python(uses)
  if not uses.reading.flags["-m"] then return uses:operands() end
  if SHOWS[uses.reading.operands[1]] then uses:add("read", uses.words[2]) end
end

---Its options name the files, before the subcommand or after it.
function M.dotenv(uses)
  local reading = uses.reading
  local words = arguments.values(reading.outer or reading, "-f")
  if not words[1] then words = arguments.values(reading, "-f") end
  for _, word in ipairs(words[1] and words or { values.word(".env") }) do
    uses:add(uses:action(), word)
  end
end

return M ---@lazy
