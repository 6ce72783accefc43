-- The `globs` of a word: patterns for the files that it may name, in one notation for every shell
-- and option. A backslash quotes, `**/` is any number of folders, and a NUL is an unknown part.

local scope = require("shell.eval.scope")

local M = {}

local escape = scope.escape

---Marks for the brackets and bars of Bash's extended globs, while they are taken apart.
local MARKS = { ["("] = "\1", ["|"] = "\2", [")"] = "\3" }
local UNMARKED = { ["\1"] = "(", ["\2"] = "|", ["\3"] = ")" }

---Appends the plain globs that cover an extended one.
---@param w shell.Walk
---@param glob string
---@param globs string[]
local function add_plain(w, glob, globs)
  local pending = { glob }
  for _, text in ipairs(pending) do
    w:spend(1 + #text / 16)
    local from, to, kind, inner = text:find("([@?*+!])\1([^\1\3]*)\3")
    if not from then
      globs[#globs + 1] = text:gsub("[\1-\3]", UNMARKED)
    else
      inner = kind == "!" and "*" or kind == "@" and inner or inner .. "\2"
      for choice in (inner .. "\2"):gmatch("([^\2]*)\2") do
        local more = choice ~= "" and (kind == "*" or kind == "+") and "*" or ""
        pending[#pending + 1] = text:sub(1, from - 1) .. choice .. more .. text:sub(to + 1)
      end
    end
  end
end

---The pieces of the word in hand, each as a pattern.
---@param b shell.Builder
---@return string[]
local function pieces_of(b)
  local pieces, live = {}, b.word.glob and b.live or {}
  local deep = b.w.zsh or b.w.variables["!globstar"]
  for i, shape in ipairs(b.shape) do
    if not live[i] then
      pieces[i] = escape(shape)
    else
      local stars = deep and shape:gsub("%*%*%*+", "**") or shape:gsub("%*%*+", "*")
      pieces[i] = (b.w.zsh and stars:gsub("%*%*$", "*") or stars):gsub("[(|)]", MARKS)
    end
  end
  return pieces
end

---Appends, for each glob whose last part begins with a star, the one for hidden files.
---@param globs string[]
local function add_hidden(globs)
  for i = 1, #globs do
    local folder, name = ("/" .. globs[i]):match("^(.*/)(%*[^/]*)$")
    if folder then globs[#globs + 1] = folder:sub(2) .. "." .. name end
    if folder and name:find("^%*%.") then globs[#globs + 1] = folder:sub(2) .. name:sub(2) end
  end
end

---Appends each relative glob as it reads from the folders that a `cd` may have gone to.
---@param w shell.Walk
---@param globs string[]
local function add_placed(w, globs)
  local places = w.variables[":places"] or {}
  w:spend(#places * #globs)
  for i = 1, #globs do
    for _, place in ipairs(globs[i]:find("^[/\0]") and {} or places) do
      globs[#globs + 1] = place .. "/" .. globs[i]
    end
  end
end

---@param b shell.Builder
---@return shell.Guess? # the one piece that is guessed, for when the word is taken as code
local function only_guess(b)
  local i, globs = next(b.guesses or {})
  if not i or next(b.guesses, i) then return nil end
  return { shape = b.shape[i], globs = globs, commands = b.word.commands }
end

---Gives the word in hand its globs. Where several pieces are guesses, each is tried on its own.
---@param b shell.Builder
---@param word shell.Word
function M.finish(b, word)
  local w, qualified, globs = b.w, b.qualified, {}
  local pieces = pieces_of(b)
  if not b.guesses then add_plain(w, table.concat(pieces), globs) end
  for i = 1, b.guesses and #pieces or 0 do
    local guess = b.guesses[i]
    if guess then
      local head, tail = table.concat(pieces, "", 1, i - 1), table.concat(pieces, "", i + 1)
      for _, glob in ipairs(guess) do
        add_plain(w, head .. glob .. tail, globs)
      end
    end
  end
  local hidden = w.variables["!dotglob"] or qualified and qualified.hidden
  if hidden and word.glob then add_hidden(globs) end
  add_placed(w, globs)
  word.globs, word.item = globs, only_guess(b)
  if not qualified then return end
  word.glob = not qualified.changed or nil
  if qualified.changed then
    word.known, word.shape, word.spreads = false, "\0", true
  end
end

---Where a word has an item's shape in it, it has that item: one that xargs put there, say.
---@param w shell.Walk
---@param word shell.Word
---@param item shell.Guess|shell.Word
function M.fill(w, word, item)
  local from, to = (word.shape or ""):find(item.shape, 1, true)
  if not from then return end
  local head, tail = escape(word.shape:sub(1, from - 1)), escape(word.shape:sub(to + 1))
  word.item, word.commands, word.globs = item, item.commands or word.commands, {}
  for i, pattern in ipairs(item.globs or {}) do
    w:spend(1 + #word.shape / 16)
    word.globs[i] = head .. pattern .. tail
  end
end

return M ---@lazy
