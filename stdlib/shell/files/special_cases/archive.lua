-- The files of programs that pack.

---@type table<string, fun(uses: shell.Uses)>
local M = {}

function M.tar(uses)
  local flags = uses.reading.flags
  local packs = flags["-c"] and "write" or flags["-r"] and "append"
  uses:add(packs or "read", uses:value("-f"))
  local folder = uses:value("-C")
  if folder then uses.place = uses:path(folder) end
  if packs then uses:operands() end
  if flags["-x"] then uses:mark_unknown("writes") end
end

---All that follows -x or -i are patterns.
function M.zip(uses)
  local reading, words = uses.reading, uses.words
  for _, given in ipairs(reading.given) do
    while (given.name == "-x" or given.name == "-i") and (reading.at[#words] or 0) > given.at do
      table.remove(words)
    end
  end
  uses:operands()
end

return M ---@lazy
