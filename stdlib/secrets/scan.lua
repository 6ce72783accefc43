-- Finds the credentials in a list of texts, for secrets.lua: by their format, by the name in front
-- of them, and by their value. The texts are searched as one, so many short ones cost no more.

local answers = require("secrets.answers")
local heuristics = require("secrets.heuristics")
local names = require("secrets.names")
local regex = require("base.regex")
local tables = require("base.tables")

local M = {}

local LARGE = 64 * 1024 -- bytes from which PCRE2's vector search beats string.find
local KEY_LINE = 60 -- characters that a line of a private key has at least
local COLOUR = [[(?:\x1b|\\(?:u001[bB]|x1[bB]|033|e))\[[0-9;]*+[mK]|\x1b\(B]] -- raw, or escaped
local COLOUR_SIGNS = { "\27", "\\u001", "\\x1", "\\033[", "\\e[" }
local NAME_ENDS = { "pass", "pwd", "secret", "token", "key", "credential", "auth" } -- as in names.lua

---@alias secrets.Span { kind: string, from: integer, to: integer, rank: integer } in the joined texts
---@alias secrets.Add fun(kind: string, from: integer, to: integer, name: string?)

---Whether any of a format's literal texts is present. Compiling its pattern costs far more.
---@param text string
---@param literals string[]
---@return boolean
local function may_hold(text, literals)
  local large = #text >= LARGE
  for _, literal in ipairs(literals) do
    if large and regex.test(text, regex.escape(literal)) then return true end
    if not large and text:find(literal, 1, true) then return true end
  end
  return false
end

---@param kind string
---@param match re.Match
---@return boolean
local function is_real(kind, match)
  local text = match[0]
  if match.host then return heuristics.real_password(text, match.user, match.host) end
  if match.user then return heuristics.random(text) and not heuristics.stand_in(text) end
  if kind == "private key" then return not text:find("^[^%w]*[xX]+[^%w]*$") end
  local identifier = not text:find("%d", 8) and heuristics.wordy(text:sub(4, 256), 0.8)
  return not identifier and not heuristics.placeholder(text)
end

---@param text string
---@param add secrets.Add
local function by_format(text, add)
  for _, format in ipairs(require("secrets.formats")) do
    if may_hold(text, format[2]) then
      for match, from, to in regex.matches(regex.compile(format[3]), text) do
        if is_real(format[1], match) then add(format[1], from, to) end
      end
    end
  end
end

---Colour codes may be anywhere, even inside a key that grep has matched a part of.
---@param text string
---@param add secrets.Add
---@return string plain without them
---@return secrets.Add add for places in that
local function without_colours(text, add)
  if not may_hold(text, COLOUR_SIGNS) then return text, add end
  local pieces, starts, shifts, at, size = {}, { 1 }, { 0 }, 1, 0
  for _, from, to in regex.matches(regex.compile(COLOUR), text) do
    pieces[#pieces + 1], size = text:sub(at, from - 1), size + from - at
    starts[#starts + 1], shifts[#shifts + 1], at = size + 1, to - size, to + 1
  end
  local function place(byte)
    local low, high = 1, #starts
    while low < high do
      local middle = (low + high + 1) // 2
      if starts[middle] <= byte then
        low = middle
      else
        high = middle - 1
      end
    end
    return byte + shifts[low]
  end
  return table.concat(pieces) .. text:sub(at),
    function(kind, from, to, name) add(kind, place(from), place(to), name) end
end

---@param search secrets.Search
---@return string # the joined texts, with NULs in the place of a table's keys and of error output
local function values_alone(search)
  local texts = {}
  for i, text in ipairs(search.texts) do
    local key = not search.keys or search.keys[i]
    texts[i] = key and key ~= "stderr" and text or ("\0"):rep(#text)
  end
  return table.concat(texts, "\0")
end

---@param exempt string[] texts, and names of variables
---@param known secrets.Known?
---@return fun(found: string, name: string?): boolean
local function exemption(exempt, known)
  local exempted, texts = tables.set(exempt), table.concat(exempt, "\0")
  return function(found, name)
    if exempted[name] or known and exempted[known:name_of(found)] or texts:find(found, 1, true) then
      return true
    end
    local any = false
    for line in found:gmatch("[%w+/]+") do -- of a key, whose lines may have been numbered
      if #line >= KEY_LINE and not texts:find(line, 1, true) then return false end
      any = any or #line >= KEY_LINE and found:find("\n") ~= nil
    end
    return any
  end
end

---Sorts the spans, and makes one of those that overlap. The first that was found names it.
---@param spans secrets.Span[]
---@return secrets.Span[]
local function merged(spans)
  table.sort(
    spans,
    function(a, b) return a.from < b.from or a.from == b.from and a.rank < b.rank end
  )
  local list = {}
  for _, span in ipairs(spans) do
    local last = list[#list]
    if last and span.from <= last.to then
      last.to = math.max(last.to, span.to)
    else
      list[#list + 1] = span
    end
  end
  return list
end

---Gives each span its place in its own text.
---@param spans secrets.Span[] in order
---@param texts string[]
---@return secrets.Finding[] findings
---@return integer[] places
local function placed(spans, texts)
  local findings, places, place, offset = {}, {}, 1, 0
  for i, span in ipairs(spans) do
    while span.from > offset + #texts[place] do
      offset, place = offset + #texts[place] + 1, place + 1
    end
    local last = places[i - 1] == place and findings[i - 1] or { from = 1, line = 1 }
    local from, to = span.from - offset, span.to - offset
    local _, breaks = texts[place]:sub(last.from, from - 1):gsub("\n", "")
    findings[i], places[i] =
      { kind = span.kind, from = from, to = to, line = last.line + breaks }, place
  end
  return findings, places
end

---@class secrets.Search
---@field texts string[]
---@field formats boolean whether the texts could hold a known format
---@field keys any[]? the key that each text is stored under; without them no name counts
---@field known secrets.Known?
---@field is_answer boolean? they come from a secret store
---@field exempt string[]?

---@param search secrets.Search
---@return secrets.Finding[] findings in order, without overlaps
---@return integer[] places for each, that of its text
function M.find(search)
  local texts, spans = search.texts, {}
  local joined = #texts == 1 and texts[1] or table.concat(texts, "\0")
  local is_exempt = search.exempt and exemption(search.exempt, search.known)
  local function add_joined(kind, from, to, name)
    if is_exempt and is_exempt(joined:sub(from, to), name) then return end
    spans[#spans + 1] = { kind = kind, from = from, to = to, rank = #spans }
  end
  local text, add = without_colours(joined, add_joined)

  if search.formats then by_format(text, add) end
  if search.known then
    search.known:each(
      text,
      function(name, from, to) add("value of " .. name:gsub("[^%w_]", "_"), from, to, name) end
    )
  end
  if search.keys and (#text >= LARGE or may_hold(text:lower(), NAME_ENDS)) then
    names.by_name(text, add)
    names.by_table(text, add)
  end
  if search.keys then names.by_key(texts, search.keys, add_joined) end
  if search.is_answer then answers.find(without_colours(values_alone(search), add_joined)) end
  return placed(merged(spans), texts)
end

return M ---@lazy
