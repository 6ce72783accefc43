-- Globs: whether a name or a path matches one. glob/expand.lua finds the files that do.

local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local tables = require("base.tables")

local M = {}

local CHARACTER = ".[\x80-\xBF]*"
local CLASSES = {
  alnum = "%w",
  alpha = "%a",
  digit = "%d",
  lower = "%l",
  upper = "%u",
  space = "%s",
  blank = "[ \t]",
  xdigit = "%x",
  graph = "%g",
  print = "%C",
  cntrl = "%c",
}

---@param text string
---@param pattern string
---@return string[]
local function split(text, pattern)
  local list = {}
  for item in text:gmatch(pattern) do
    list[#list + 1] = item
  end
  return list
end

---@param set string between the brackets
---@param character string
---@return boolean
local function in_set(set, character)
  local negated, found = set:find("^[!^]") ~= nil, false
  set = set:sub(negated and 2 or 1):gsub("%[:(%l+):%]", function(class)
    found = found or character:find(CLASSES[class] or "%p") ~= nil
    return ""
  end)
  local members, i = split(set, CHARACTER), 1
  while members[i] do
    local ranged = members[i + 1] == "-" and members[i + 2]
    found = found or members[i] <= character and character <= (ranged or members[i])
    i = i + (ranged and 3 or 1)
  end
  return found ~= negated
end

---What appears between a glob's stars: for each character, itself or a test of it.
---@alias glob.Piece (string|fun(character: string): boolean)[]

---@param glob string
---@return glob.Piece[]
local function pieces_of(glob)
  local pieces, at = { {} }, 1
  while at <= #glob do
    local set = glob:match("^%[[!^]?%[:%l+:%][^%]]*%]", at) or glob:match("^%[[!^]?.[^%]]*%]", at)
    local token, piece = set or glob:match("^\\?" .. CHARACTER, at), pieces[#pieces]
    if token == "*" then
      pieces[#pieces + 1] = {}
    elseif token == "?" then
      piece[#piece + 1] = function() return true end
    elseif set then
      local known = {}
      piece[#piece + 1] = function(character)
        if known[character] == nil then known[character] = in_set(set:sub(2, -2), character) end
        return known[character]
      end
    else
      piece[#piece + 1] = token:match("^\\(.+)") or token
    end
    at = at + #token
  end
  return pieces
end

---@param piece glob.Piece
---@param name string
---@param at integer
---@return integer? after where the piece ends, if it matches at that byte
local function match_at(piece, name, at)
  for i = 1, #piece do
    local wanted, character = piece[i], name:match("^.[\x80-\xBF]*", at)
    if not character then return nil end
    if wanted ~= character and (type(wanted) == "string" or not wanted(character)) then
      return nil
    end
    at = at + #character
  end
  return at
end

---Each piece takes the first place that it can, so nothing is ever tried twice.
---@param pieces glob.Piece[]
---@param name string
---@return boolean
local function match_pieces(pieces, name)
  local at = match_at(pieces[1], name, 1)
  for i = 2, #pieces do
    local piece, from = pieces[i], at
    if not from or i == #pieces and not piece[1] then return from ~= nil end
    local lead = type(piece[1]) == "string" and piece[1] or "" --[[@as string]]
    repeat
      from = name:find(lead, from, true)
      if not from then return false end
      at, from = match_at(piece, name, from), from + #(name:match(CHARACTER, from) or " ")
    until at and (i < #pieces or at > #name)
  end
  return at == #name + 1
end

---@param glob string
---@return fun(name: string): boolean
local function exact_matcher(glob)
  local head, tail = glob:match("^([^*?[\\]*)%*([^*?[\\]*)$")
  if head then
    return function(name)
      return #name >= #head + #tail
        and name:sub(1, #head) == head
        and name:sub(#name - #tail + 1) == tail
    end
  end
  local pieces = glob:find("[*?[\\]") and pieces_of(glob)
  return function(name) return name == glob or pieces and match_pieces(pieces, name) or false end
end

---@type table<string, fun(name: string): boolean>
local matchers = setmetatable({}, {
  __index = function(known, glob)
    known[glob] = exact_matcher(glob)
    return known[glob]
  end,
})

---A test of file names against a glob: `*`, `?`, `[set]`, and `\` before a literal. A name matches
---its own spelling too, so `[id]` is also the folder of that name.
---@param glob string
---@return fun(name: string): boolean
function M.matcher(glob)
  local exact = matchers[glob]
  if pathname.platform() ~= "macos" then return exact end
  local folded = matchers[pathname.fold(glob)]
  return function(name) return exact(name) or folded(pathname.fold(name)) end
end

---@param glob string
---@param name string
---@return boolean
function M.name_matches(glob, name) return M.matcher(glob)(name) end

---Escapes text, so that as a glob it matches only itself.
---@param text string
---@return string
function M.escape(text) return (text:gsub("[*?[\\{]", "\\%0")) end

---The globs that one with braces stands for: `*.{ts,tsx}` is `*.ts` and `*.tsx`.
---@param glob string
---@return string[]
function M.alternatives(glob)
  if not glob:find("{", 1, true) then return { glob } end
  local plain = glob:gsub("\\.", "__")
  for position in plain:gmatch("(){") do
    local open = position --[[@as integer]]
    local body = plain:match("^%b{}", open)
    local outer = body
      and body:sub(2, -2):gsub("%b{}", function(inner) return ("_"):rep(#inner) end)
    if outer and outer:find(",", 1, true) then
      local list, head, tail = {}, glob:sub(1, open - 1), glob:sub(open + #body)
      for first, comma in (outer .. ","):gmatch("()[^,]*(),") do
        local choice = glob:sub(open + first, open + comma - 1)
        tables.extend(list, M.alternatives(head .. choice .. tail))
      end
      return list
    end
  end
  return { glob }
end

---The folders that a glob starts from, and the glob without its anchor.
---@param glob string
---@param roots string[]
---@return string[] bases
---@return string glob
local function anchor(glob, roots)
  if glob:sub(1, 2) == "//" then return { "/" }, glob end
  if glob:sub(1, 3) == "**/" or not glob:find("/.") then
    return tables.extend({ "/" }, roots), "**/" .. glob -- the folders above the project do not count
  end
  if glob:sub(1, 2) ~= "~/" then return roots, (glob:gsub("^%./", "")) end
  local home = pathname.in_variable("HOME")
  return { home, home and pathname.resolve(home) }, glob:sub(2)
end

---@param names string[] the parts of a path
---@param glob string
---@param heights table<integer, true> gets, for each match, how many parts lie below it
local function match_parts(names, glob, heights)
  local reached = { [0] = true } -- how many of the names the glob so far can stand for
  for part in glob:gmatch("[^/]+") do
    local further, matches = {}, part ~= "**" and M.matcher(part)
    for count = 0, #names do
      if matches then
        further[count] = reached[count - 1] and matches(names[count]) or nil
      else
        further[count] = reached[count] or further[count - 1]
      end
    end
    if not next(further) then return end
    reached = further
  end
  for count in pairs(reached) do
    heights[#names - count] = true
  end
end

---Where a gitignore-style glob matches a path: 0 for the path itself, 1 for its folder, and so on.
---@param p string absolute and normalised
---@param glob string without braces
---@param roots string[] the project's folders
---@return table<integer, true>
function M.heights(p, glob, roots)
  local bases, rest = anchor(glob, roots)
  local heights, below = {}, nil
  for _, base in ipairs(bases) do
    local way = pathname.below(p, base)
    if way and (not below or #way < #below) then below = way end
  end
  if not below then return heights end
  if rest:sub(-3) == "/**" then rest = rest:sub(1, -2) end
  match_parts(split(below, "[^/]+"), rest, heights)
  if #below == #p - 1 and pathname.platform() == "macos" then -- the root has several spellings
    match_parts(split(pathname.fold(p), "[^/]+"), pathname.fold(rest:gsub("^/+", "/")), heights)
  end
  if heights[0] and glob:sub(-1) == "/" then
    local status = filesystem.stat(p)
    if status and status.type ~= "directory" then heights[0] = nil end
  end
  return heights
end

return M ---@lazy
