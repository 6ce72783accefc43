-- The files of programs that send and fetch, and that make keys.

local arguments = require("shell.programs.arguments")
local values = require("shell.eval.values")

---@type table<string, fun(uses: shell.Uses)>
local M = {}

function M.curl(uses)
  for _, name in ipairs({ "-d", "-F", "-H" }) do
    for _, word in ipairs(arguments.values(uses.reading, name)) do
      local file = word.text:match("^[%w_-]*=?[@<]([^;]+)$")
      if file then uses:add("read", arguments.tail(word, file)) end
    end
  end
  for _, word in ipairs(uses.words) do
    local file = word.text:match("^file://(/.*)")
    if file then uses:add("read", arguments.tail(word, file)) end
  end
  if uses.reading.flags["-O"] then uses:mark_unknown("writes") end
end

---`@file`, `name@file` and `name=@file` come after the address.
function M.httpie(uses)
  for i = 2, #uses.words do
    local file = uses.words[i].text:match("^[%w_-]*:?=?@([^;]+)")
    if file then uses:add("read", arguments.tail(uses.words[i], file)) end
  end
end

---A field's value may be `@file`.
function M.api(uses)
  for _, word in ipairs(arguments.values(uses.reading, "-F")) do
    local file = word.text:match("^[^=]*=@(.+)")
    if file then uses:add("read", arguments.tail(word, file)) end
  end
end

---It makes a key, unless it is told to look at one.
function M.keygen(uses)
  local makes = not arguments.has(uses.reading, { "-l", "-y", "-e", "-F", "-H", "-R", "-Y" })
  uses:add(makes and "write" or "test", uses:value("-f"))
end

function M.env_pull(uses)
  local file = uses:value("--path") or uses.words[1]
  uses:add("write", file or values.word(uses.reading.record.default_file or ""))
end

return M ---@lazy
