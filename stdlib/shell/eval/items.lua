-- The wrappers that run a command for each of many items: xargs, parallel, find and fd.
-- An item that is not known keeps, in `commands`, the commands that it comes from.

local arguments = require("shell.programs.arguments")
local code = require("shell.eval.code")
local quote = require("shell.parse.quote")
local scope = require("shell.eval.scope")
local tables = require("base.tables")
local values = require("shell.eval.values")

local M = {}

local MAX_ITEMS = 100 -- that are followed one by one

---@param shape string
---@param commands shell.Command[]?
---@return shell.Word
local function unknown(shape, commands)
  local word = values.word(shape)
  word.commands, word.spreads = commands, true
  return word
end

---The items on a command's stdin.
---@param w shell.Walk
---@param command shell.Command
---@param pattern string what an item looks like
---@param from_file any whether they come from a file instead
---@return shell.Word[]
local function items_of(w, command, pattern, from_file)
  local stdin, items = not from_file and command.stdin or nil, {}
  local body = stdin and stdin.body
  for item in
    (body and body.known and not body.text:find("['\"\\]") and body.text or ""):gmatch(pattern)
  do
    items[#items + 1] = values.word(item)
  end
  if items[1] and #items <= MAX_ITEMS then return items end
  local item = unknown("\0", stdin and stdin.commands)
  item.globs = (values.rare("listings").of_stdin(w, stdin, pattern) or {}).globs
  return { item }
end

---The words with an item in place of each marker.
---@param w shell.Walk
---@param words shell.Word[]
---@param marker string a Lua pattern
---@param item shell.Word
---@return shell.Word[] filled
---@return boolean marked whether there was a marker
local function fill(w, words, marker, item)
  local filled, marked = {}, false
  for i, word in ipairs(words) do
    local shape, count = (word.shape or word.text):gsub(marker, function(found)
      w:spend(1 + #item.text / 64)
      return (found == "{}" or not found:find("^{.*}$") or found:find("^{%w+}$"))
          and (item.shape or item.text)
        or "\0"
    end)
    filled[i], marked = word, marked or count > 0
    if count > 0 then
      filled[i] = values.word(shape)
      filled[i].text = filled[i].known and shape or word.text
      filled[i].commands, filled[i].glob = word.commands, item.glob
      if not item.known then values.rare("patterns").fill(w, filled[i], item) end
    end
  end
  return filled, marked
end

---@param inside shell.Walk
---@param reading shell.Reading
function M.xargs(inside, reading)
  local command, flags, first = reading.command, reading.flags, reading.at[1]
  local words = first and tables.slice(command.words, first) or { values.word("echo") }
  local marker = flags["-I"] or flags["-J"] or flags["-i"]
  local by_line = marker or flags["-0"]
  local items = items_of(inside, command, by_line and "[^\n]+" or "%S+", flags["-a"] or flags["-d"])
  inside.stdin = flags["-a"] and inside.stdin or false
  if not marker or marker == "" then
    inside:run(table.move(items, 1, #items, #words + 1, words))
    return
  end
  marker = (type(marker) == "string" and marker or "{}"):gsub("%p", "%%%0")
  for _, item in ipairs(items) do
    inside:run((fill(inside, words, marker, item)))
  end
end

---parallel joins its words into shell code, and quotes each item that it puts there.
---@param inside shell.Walk
---@param reading shell.Reading
function M.parallel(inside, reading)
  local command, words, items, sources = reading.command, {}, {}, 0
  for _, word in ipairs(arguments.words(reading)) do
    local separator = word.text:match("^(::::?)%+?$")
    if separator then
      sources = sources + (separator == ":::" and 1 or 2)
    else
      table.insert(sources > 0 and items or words, word)
    end
  end
  if sources == 0 then items = items_of(inside, command, "[^\n]+", reading.flags["-a"]) end
  if sources > 1 or #items > MAX_ITEMS or not items[1] then
    local any = scope.any(scope.list(items, 1)) or {}
    items = { unknown("\0") }
    items[1].globs = any.globs
  end
  if not words[1] and sources == 0 and not command.stdin then return end
  inside.stdin = false
  local custom = reading.flags["-I"]
  local marker = type(custom) == "string" and custom ~= "" and custom:gsub("%p", "%%%0")
    or "{[%d./#%%]*}"
  local plain = true
  for _, word in ipairs(words) do
    plain = plain and not word.text:find("[%s;&|<>()$`'\"\\=]")
  end
  for _, item in ipairs(items) do
    local shape = item.shape or item.text
    local piece = plain and item or values.word(item.known and quote.words(shape) or shape)
    local filled, marked = fill(inside, words, marker, piece)
    if not marked then filled[#filled + 1] = piece end
    if plain and words[1] then
      inside:run(filled)
    else
      code.run(code.new_shell(inside), command, code.joined(filled, 1))
    end
  end
end

---The words of the command that an option takes.
---@param reading shell.Reading
---@param given shell.Given
---@return shell.Word[]
local function action(reading, given)
  return tables.slice(reading.command.words, given.at + 1, given.last or given.at)
end

---@param inside shell.Walk
---@param reading shell.Reading
function M.find(inside, reading)
  local roots = arguments.words(reading)
  local only = roots[1] or { text = "." }
  local root = not roots[2] and not only.glob and (only.shape or only.text)
  for _, given in ipairs(reading.given) do
    local mark, words, there = #inside.trail, action(reading, given), given.name == "-execdir"
    local item = unknown(there and "./\0" or root and root .. "/\0" or "\0", { reading.command })
    if there then scope.move(inside, nil) end
    if words[1] then inside:run((fill(inside, words, "{}", item))) end
    scope.undo(inside, mark)
  end
end

---@param inside shell.Walk
---@param reading shell.Reading
function M.fd(inside, reading)
  for _, given in ipairs(reading.given) do
    local item = unknown("\0", { reading.command })
    local words, marked = fill(inside, action(reading, given), "{[./]*}", item)
    if words[1] and not marked then words[#words + 1] = item end
    if words[1] then inside:run(words) end
  end
end

return M ---@lazy
