-- Expansion: from a token to the words that the shell would make of it, as far as the
-- text tells. What it does not tell is marked unknown, never guessed.

local is_known = require("base.is_known")
local syntax = require("shell.parse.syntax")

local M = {}

---A part of expansion that most words do without.
---@param name "arithmetic"|"braces"|"groups"|"listings"|"modifiers"|"operators"|"patterns"
---@return any
local function rare(name) return (require("shell.expand." .. name)) end
M.rare = rare

---Collects the pieces of the words that one token gives.
---@class shell.Builder
---@field w shell.Walk
---@field words shell.Word[]
---@field whole boolean? nothing is split or taken as a glob, as in an assignment
---@field shape string[]? of the word in hand
---@field text string[]?
---@field word table?
---@field live table<integer, true>? its pieces that may hold a wildcard
---@field guesses table<integer, string[]>? what its unknown pieces may be, as globs
---@field qualified { hidden: boolean?, changed: boolean? }? what zsh's glob qualifiers do to it

---@param b shell.Builder
---@param shape string
---@param text string? how to show it, if it is not known
---@return table word
function M.put(b, shape, text)
  if not b.word then
    b.word, b.shape, b.text = {}, {}, {}
  end
  b.w:spend(#shape / 64)
  local count = #b.shape + 1
  b.shape[count] = shape
  b.text[count] = is_known(shape) and shape or text or shape:gsub("\0", "…")
  return b.word
end

---Ends the word in hand, if there is one.
---@param b shell.Builder
function M.split(b)
  local word = b.word
  if not word then return end
  b.w:spend(1)
  local shape = table.concat(b.shape)
  word.known = is_known(shape)
  word.text = word.known and shape or table.concat(b.text)
  word.shape = not word.known and shape or nil
  word.glob = word.glob == true or word.glob and shape:find("]", 1, true) and true or nil
  if word.glob or b.guesses or b.qualified then rare("patterns").finish(b, word) end
  b.words[#b.words + 1], b.word, b.live, b.guesses = word, nil, nil, nil
end

---Text that was not quoted, and so may be a glob.
---@param b shell.Builder
---@param shape string
---@param text string?
---@return table word
function M.put_unquoted(b, shape, text)
  local word = M.put(b, shape, text)
  if b.whole or not shape:find(word.glob and "[*?[(|)]" or "[*?[(]") then return word end
  word.glob = (word.glob == true or shape:find("[*?(]")) and true or "if it closes"
  b.live = b.live or {}
  b.live[#b.shape] = true
  return word
end

local TILDES = { [""] = "HOME", ["+"] = "PWD", ["-"] = "OLDPWD" }

---Puts a word's first text, which may begin with a tilde, or have one after `name=`.
---@param b shell.Builder
---@param text string
---@param more boolean whether other parts follow
local function put_first(b, text, more)
  local as_bash = b.whole or not b.w.zsh
  local head = as_bash and text:match("^[%a_][%w_]*=") or ""
  local user, rest = text:match("^~([%w_.+-]*)(.*)", #head + 1)
  local ends = user and (rest:find(as_bash and "^[/:]" or "^/") or rest == "" and not more)
  if ends or rest == "" and b.w.zsh then -- there the name may go on in an expansion
    local home = ends and b.w.variables[TILDES[user]]
    M.put(b, head)
    M.put(b, type(home) == "string" and home or "\0", "~" .. user)
    text = rest
  end
  M.put_unquoted(b, text)
end

---@param b shell.Builder
---@param parts shell.Part[]
function M.put_parts(b, parts)
  for i, part in ipairs(parts) do
    if part.kind ~= "text" then
      b.w:substitute(b, part)
    elseif part.quoted then
      M.put(b, part.text)
    elseif i == 1 then
      put_first(b, part.text, parts[2] ~= nil)
    else
      M.put_unquoted(b, part.text)
    end
  end
end

---@param token shell.Token
---@return shell.Part[]
local function parts_of(token)
  return token.bare and { { kind = "text", text = token.bare } } or token
end

---Notes where in the whole text a word appears.
---@param w shell.Walk
---@param word shell.Word
---@param from integer?
---@param to integer?
---@return shell.Word
function M.placed(w, word, from, to)
  if w.offset and from then
    word.from, word.to = from + w.offset, to + w.offset
  end
  return word
end

---Appends the words that a token expands to.
---@param w shell.Walk
---@param token shell.Token
---@param words shell.Word[]
function M.fields(w, token, words)
  local first = #words + 1
  local b, written = { w = w, words = words }, parts_of(token)
  for _, part in ipairs(written) do
    local excludes = w.variables["!extended"] and part.kind == "text" and part.text:find("[~^]")
    if part.kind == "group" or excludes then
      written, b.qualified = rare("groups")(w, written)
      break
    end
  end
  local choices = { written }
  for _, part in ipairs(written) do
    if part.kind == "text" and not part.quoted and part.text:find("{", 1, true) then
      choices = rare("braces")(w, written)
      break
    end
  end
  for _, parts in ipairs(choices) do
    M.put_parts(b, parts)
    M.split(b)
  end
  for i = first, #words do
    M.placed(w, words[i], token.from, token.to)
    local own = w.item and words[i].shape and words[i].text:find("…", 1, true)
    if own and not words[i].globs then rare("patterns").fill(w, words[i], w.item) end
  end
end

---The one word that a token gives where Bash neither splits nor globs.
---@param w shell.Walk
---@param token shell.Token|shell.Part[]
---@param suffix string?
---@return shell.Word
function M.single(w, token, suffix)
  local b = { w = w, words = {}, whole = true }
  M.put_parts(b, parts_of(token))
  M.put(b, suffix or "")
  M.split(b)
  return M.placed(w, b.words[1], token.from, token.to)
end

---@param shape string
---@return shell.Word
function M.word(shape)
  if is_known(shape) then return { text = shape, known = true } end
  return { text = shape:gsub("\0", "…"), known = false, shape = shape }
end

---A here-document's body. Bash looks into it only when it runs the command.
---@param w shell.Walk
---@param redirect table
---@return shell.Word
function M.document(w, redirect)
  local body, offset = redirect.body or "", redirect.offset
  local inside = w:derive({ offset = offset and w.offset and w.offset + offset or false })
  w:spend(#body / 64)
  local plain = not (body:find("$", 1, true) or body:find("`", 1, true) or body:find("\\", 1, true))
  if redirect.quoted or plain then return M.placed(inside, M.word(body), 1, #body) end
  local parts, valid = syntax.document(body, w)
  if not valid then
    parts[#parts + 1] = { kind = "command", code = "\0", text = "…", quoted = true }
  end
  return M.single(inside, parts)
end

return M ---@lazy
