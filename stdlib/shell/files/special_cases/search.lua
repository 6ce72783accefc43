-- The files of programs that search and filter.

local arguments = require("shell.programs.arguments")
local found = require("shell.files.found")
local place = require("shell.eval.place")

---@type table<string, fun(uses: shell.Uses)>
local M = {}

---With no file, a recursive search takes the working directory.
function M.search(uses)
  local reading = uses.reading
  local recursive = reading.record.recursive
  local whole = reading.flags[recursive] or recursive == true and not uses.command.stdin
  if whole and not uses.words[arguments.has(reading, reading.record.instead) and 1 or 2] then
    table.insert(uses.words, place.here())
  end
  uses:operands()
end

function M.sed(uses)
  local reading, words = uses.reading, uses.words
  local suffix = reading.flags["-i"] == true and words[1] and words[1].text:find("^%.?%w*$")
  if suffix and (words[1].text == "" or words[1].text:find("^%.")) then table.remove(words, 1) end -- BSD's
  local script = uses:value("-e") or not reading.flags["-f"] and words[1]
  -- Its commands w, r and e name files and programs of their own.
  local plain = script and script.known and not (script.text .. " "):find("%f[%a][gpI]*[wWrRe]%s")
  if not plain then uses:mark_unknown() end
  local first, backup = #uses.list + 1, reading.flags["-i"]
  uses:operands()
  for i = first, type(backup) == "string" and backup:find("^[%w._~-]+$") and #uses.list or 0 do
    local edit = uses.list[i]
    if edit.action == "edit" and edit.word.known and not edit.word.glob and not edit.selects then
      uses:add("create", edit.word, { path = edit.path .. backup, clobbers = true })
    end
  end
end

---It takes a subcommand or none, and a file in the place of its expression.
function M.yq(uses)
  local words = uses.words
  local first = words[1] and words[1].text
  if first == "e" or first == "eval" or first == "ea" or first == "eval-all" then
    table.remove(words, 1)
  end
  if #words == 1 and words[1].text:find("^[^.].*%.%a+$") then
    return uses:add(uses:action(), words[1])
  end
  uses:operands()
end

function M.find(uses)
  if uses.reading.flags["-delete"] then found.add_search(uses, "remove", uses.command, true) end
end

return M ---@lazy
