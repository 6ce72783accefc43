-- The files of programs that fill a folder with a new project.

local arguments = require("shell.programs.arguments")
local filesystem = require("base.filesystem")
local is_known = require("base.is_known")
local place = require("shell.eval.place")

---@type table<string, fun(uses: shell.Uses)>
local M = {}

---With one of its options it deletes all that is there but `.git`.
---@param uses shell.Uses
---@param word shell.Word? the folder
local function empty(uses, word)
  if not arguments.has(uses.reading, uses.reading.record.empties) then return end
  word = word or place.here()
  local folder = uses:path(word)
  if not is_known(folder) then uses:add("remove", word, { tree = true }) end
  for _, name in ipairs(is_known(folder) and filesystem.list(folder) or {}) do
    if name ~= ".git" then
      uses:add("remove", word, { path = folder .. "/" .. name, tree = true })
    end
  end
end

function M.scaffold(uses) empty(uses, uses.words[1]) end

---The folder comes after the template.
function M.template(uses) empty(uses, uses.words[2]) end

return M ---@lazy
