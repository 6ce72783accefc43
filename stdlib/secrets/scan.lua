-- Finds the credentials in a list of texts, for secrets.lua: by their format, by the name in front
-- of them, and by their value. The texts are searched as one, so many short ones cost no more.

local heuristics = require("secrets.heuristics")
local regex = require("base.regex")
local tables = require("base.tables")

local M = {}

local LARGE = 64 * 1024 -- bytes from which PCRE2's vector search beats string.find
local KEY_LINE = 60 -- characters that a line of a private key has at least
local NAMED = "password or token"

-- The end of a name, and a value after it: in a file of settings, JSON, XML, a header, an option (also
-- in a list of arguments), or a pair of `name` and `value`.
local ASSIGNED = [=[(?xi) (?<lead>
    (?<name> (?:pass|pwd|secret|token|(?<=[\w-])key|credential|auth) [\w-]{0,24}+ )
    (?<sign> \\?["']? \]? [ \t]{0,32}+ (?: =>? | :=? | > | ,?\s{0,32}+"?value"?: ) [ \t]{0,8}+
      | (?<argument> [ ](?=\S{0,40}\d) | ",\s{0,32}+(?=") | \n[ ]{0,32}+-[ ] ) )
    (?<quote> \\?["'`] )? (?: (?:bearer|basic|token)[ ] )? )
  \K (?(quote) [!#-&(-\[\]-_a-~]{8,}+ (?=\\?["'`])
    | (?=\S{8}) (?: [\w!#$%*+./:=?@^~-]++ | &(?!\w+=|&) )++ (*SKIP) (?![(\[]) ) ]=]

local NAME_ENDS = { "pass", "pwd", "secret", "token", "key", "credential", "auth" } -- as in ASSIGNED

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

---@param text string
---@param known secrets.Known
---@param add secrets.Add
local function by_value(text, known, add)
  for value, name in pairs(known) do
    local from, to = text:find(value, 1, true)
    while from and to do
      add("value of " .. name:gsub("[^%w_]", "_"), from, to, name)
      from, to = text:find(value, to + 1, true)
    end
  end
end

---What heuristics.secret_name says of each name, or false. Rows repeat their names.
local naming = setmetatable({}, {
  __index = function(said, name)
    said[name] = heuristics.secret_name(name) or false
    return said[name]
  end,
})

---Whether a value is a secret, given the name that it stands under.
---@param name string
---@param value string
---@param listed boolean? it stands as `env` or Compose prints it, where no code does
---@return boolean
local function is_named(name, value, listed)
  local variable, named = not name:find("%l"), naming[name]
  if named ~= "surely" and not (named and variable and name:find("_")) then return false end
  value = value:sub(1, 256)
  local composed = listed and variable and heuristics.composed(value)
  if #value < 12 and not name:lower():find("p[aw][sd]") then return false end
  return (composed or heuristics.random(value)) and not heuristics.ordinary(value)
end

---Whether a value without quotes is a constant's name or a field's, as in code.
---@param value string
---@return boolean
local function is_reference(value)
  if value:find("^%l+%.%a[%w_.]*$") and not value:find(("%w"):rep(16)) then return true end
  if value:find("^%u[%u%d]*_[%u%d]+_[%u%d_]+$") then return true end
  local shaped = value:find("^[%a_$*][%w_$]*[.:?!-][%a_:.][%w_.:$!?]*$")
    or value:find("^[%u_][%w_]*_[%w_]+$")
  return shaped ~= nil and heuristics.wordy(value, 0.3)
end

---@param text string
---@param add secrets.Add
local function by_name(text, add)
  if #text < LARGE and not may_hold(text:lower(), NAME_ENDS) then return end
  local assigned = regex.compile(ASSIGNED)
  local match, from, to = regex.find(assigned, text, 1)
  while match and from and to do
    local start, value, bare = from - #match.lead, match[0], not match.quote
    local before = text:sub(math.max(1, start - 64), start - 1)
    local name = before:reverse():match("^[%w_-]*"):reverse() .. match.name
    local listed = bare and (match.sign == "=" or match.sign == ": " and value:find("[^%w_.$]"))
    local secret = (not match.argument or name:find("^%-%-"))
      and is_named(name, value, listed and true)
      and not (bare and is_reference(value:sub(1, 256)))
    if secret then add(NAMED, from, to, name) end
    local inside = not secret and #value < 256 -- as in "key": "PASSWORD=..."
    match, from, to = regex.find(assigned, text, inside and from or to + 1)
  end
end

---The texts that stand under a secret's name in a table.
---@param texts string[]
---@param keys any[]
---@param add secrets.Add
local function by_key(texts, keys, add)
  local offset = 0
  for i, text in ipairs(texts) do
    local name = keys[i]
    offset = offset + #text + 1
    if type(name) == "string" and naming[name] then
      local value = text:match("^B%l+ (%S+)$") or text -- Bearer or Basic
      if is_named(name, value) then add(NAMED, offset - #value, offset - 1, name) end
    end
  end
end

---@param exempt string[] texts, and names of variables
---@param known secrets.Known
---@return fun(found: string, name: string?): boolean
local function exemption(exempt, known)
  local names, texts = tables.set(exempt), table.concat(exempt, "\0")
  return function(found, name)
    if names[name] or names[known[found]] or texts:find(found, 1, true) then return true end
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
---@field keys any[]? the key that each text stands under; without them no name counts
---@field known secrets.Known
---@field exempt string[]?

---@param search secrets.Search
---@return secrets.Finding[] findings in order, without overlaps
---@return integer[] places for each, that of its text
function M.find(search)
  local texts, spans = search.texts, {}
  local joined = #texts == 1 and texts[1] or table.concat(texts, "\0")
  local is_exempt = search.exempt and exemption(search.exempt, search.known)
  local function add(kind, from, to, name)
    if is_exempt and is_exempt(joined:sub(from, to), name) then return end
    spans[#spans + 1] = { kind = kind, from = from, to = to, rank = #spans }
  end
  if search.formats then by_format(joined, add) end
  by_value(joined, search.known, add)
  if search.keys then
    by_name(joined, add)
    by_key(texts, search.keys, add)
  end
  return placed(merged(spans), texts)
end

return M ---@lazy
