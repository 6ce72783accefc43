-- The files of Git's subcommands.

local arguments = require("shell.programs.arguments")
local place = require("shell.eval.place")

---@type table<string, fun(uses: shell.Uses)>
local M = {}

---Operands that are revisions, REVISION:PATH, or paths. A revision is no file on the disk.
function M.revisions(uses)
  local reading = uses.reading
  local patches = reading.flags["-p"]
  if reading.subcommand[1] == "log" and not patches then return end
  local action = not patches and arguments.has(reading, { "-s", "--stat" }) and "test" or "read"
  for i, word in ipairs(uses.words) do
    local inside = word.text:match("^[^:]*:([^(!^].*)")
    local is_path = i > (reading.dashes or i)
      or not word.known
      or ("/" .. word.text):find("/%.%a") -- no part of a revision begins with a dot
      or place.type_of(uses:path(word))
    if inside then
      uses:add("read", arguments.tail(word, inside))
    elseif is_path and not word.text:find("^:") then
      uses:operand(action, word)
    end
  end
end

---One that begins with a colon has magic, as `:!name` leaves a file out.
function M.pathspecs(uses)
  for _, word in ipairs(uses.words) do
    if not word.text:find("^:") then uses:operand(uses:action(), word) end
  end
end

return M ---@lazy
