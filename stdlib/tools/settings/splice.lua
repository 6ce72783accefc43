-- Edits a JSON text in place: all but the change keeps its bytes, and the change follows the
-- layout around it. The text must be valid, but for comments.

local document = require("base.document")
local json = require("base.json")
local tables = require("base.tables")

local M = {}

---Has an object's keys written in this order, and then the others by name.
---@param object table
---@param order string[]
---@return table
function M.ordered(object, order) return setmetatable(object, { order = order }) end

---Has a list written on one line.
---@param list any[]
---@return table
function M.inline(list) return setmetatable(tables.slice(list, 1), { inline = true }) end

---A path that goes on from another.
---@param path (string|integer)[]
---@param ... string|integer
---@return (string|integer)[]
function M.within(path, ...) return tables.extend(tables.slice(path, 1), { ... }) end

---@param text string
---@param at integer the first byte of a value
---@return integer # the byte after it
local function skip(text, at)
  if not text:find('^["[{]', at) then return text:match("^[^%s,%]}]*()", at) end
  local depth, quoted = 0, false
  repeat
    local c
    c, at = text:match(quoted and '(["\\])()' or '(["[%]{}])()', at)
    if c == "\\" then
      at = at + 1
    elseif c == '"' then
      quoted = not quoted
    else
      depth = depth + ((c == "[" or c == "{") and 1 or -1)
    end
  until depth == 0 and not quoted
  return at
end

---@param text string
---@param at integer the opening bracket
---@return { key: string|integer, start: integer, value: integer, stop: integer }[]
local function members(text, at)
  local list, keyed = {}, text:sub(at, at) == "{"
  at = text:match("^.%s*()", at)
  while not text:find("^[%]}]", at) do
    local member = { key = #list + 1, start = at, value = at }
    if keyed then
      local after = skip(text, at)
      member.key, member.value =
        json.decode(text:sub(at, after - 1)), text:match("^%s*:%s*()", after)
    end
    member.stop = skip(text, member.value)
    list[#list + 1], at = member, text:match("^%s*,?%s*()", member.stop)
  end
  return list
end

---A key that appears twice in one object.
---@param text string
---@param at integer? the opening bracket of the value to look through; default: the first
---@return string?
function M.repeated(text, at)
  local seen = {}
  for _, member in ipairs(members(text, at or assert(text:find("[[{]")))) do
    if seen[member.key] then return tostring(member.key) end
    local inner = text:find("^[[{]", member.value) and M.repeated(text, member.value)
    if inner then return inner end
    seen[member.key] = true
  end
end

---@param value any
---@param newline string? what begins a line at this level; nil keeps to one line
---@param unit string of indentation
---@return string
local function render(value, newline, unit)
  if type(value) ~= "table" then return json.encode(value) end
  local style = type(getmetatable(value)) == "table" and getmetatable(value) or {}
  newline = not style.inline and newline or nil
  local items, inner, open, close = {}, newline and newline .. unit, "[", "]"
  for i, item in ipairs(value) do
    items[i] = render(item, inner, unit)
  end
  if json.type(value) == "object" and not style.inline then
    local left = tables.copy(value)
    for _, key in ipairs(tables.extend(tables.slice(style.order or {}, 1), tables.keys(value))) do
      if left[key] ~= nil then
        items[#items + 1], left[key] =
          json.encode(key) .. ": " .. render(value[key], inner, unit), nil
      end
    end
    open, close = "{", "}"
  end
  if not items[1] then return open .. close end
  return open
    .. (inner or "")
    .. table.concat(items, "," .. (inner or " "))
    .. (newline or "")
    .. close
end

---A whole file.
---@param value table
---@return string
function M.document(value) return render(value, "\n", "  ") .. "\n" end

---Follows a path as far as it leads.
---@param text string
---@param path (string|integer)[]
---@return integer at the value that it came to
---@return integer depth of the first key that is missing
---@return table[] members among which it looked last
---@return integer? index of the one that it found there
local function follow(text, path)
  local at, depth, list, found = assert(text:find("[[{]")), 1, {}, nil
  while path[depth] do
    list, found = members(text, at), nil
    for i, member in ipairs(list) do
      found = member.key == path[depth] and i or found -- the last of a repeated key counts
    end
    if not found then break end
    at, depth = list[found].value, depth + 1
  end
  return at, depth, list, found
end

---The comments in a stretch of the text, which must outlast it.
---@param text string
---@param code string the same without them
---@param from integer
---@param to integer
---@return string
local function comments(text, code, from, to)
  local stretch = text:sub(from, to)
  return stretch ~= code:sub(from, to) and stretch or ""
end

---Takes out the member at a path, with what `set` would have put around it. One that holds
---nothing but a comment stays.
---@param text string
---@param path (string|integer)[]
---@return string
function M.remove(text, path)
  local code = document.uncommented(text)
  local _, _, list, i = follow(code, path)
  if not i then return text end
  local open, member = follow(code, tables.slice(path, 1, #path - 1)), list[i]
  local empty = code:sub(member.value, member.stop - 1):find("^[[{]%s*[%]}]$")
  if empty and comments(text, code, member.value, member.stop - 1) ~= "" then return text end
  local from = i > 1 and list[i - 1].stop or list[2] and member.start or open + 1
  local to = i > 1 and member.stop or list[2] and list[2].start or skip(code, open) - 1
  local comma = list[2] and code:find(",", i > 1 and from or member.stop, true)
  if comma then -- what stays of the gap must not have it
    text, code =
      text:sub(1, comma - 1) .. " " .. text:sub(comma + 1),
      code:sub(1, comma - 1) .. " " .. code:sub(comma + 1)
  end
  return text:sub(1, from - 1)
    .. comments(text, code, from, member.start - 1)
    .. comments(text, code, member.stop, to - 1)
    .. text:sub(to)
end

---Sets the value at a path, making the objects and arrays on the way. An index past the end of
---an array appends.
---@param text string
---@param path (string|integer)[]
---@param value any
---@return string
function M.set(text, path, value)
  local eol, unit = text:match("\r?\n") or "\n", text:match("\n([ \t]+)%S") or "  "
  local function line_of(at) return eol .. (text:sub(1, at):match("^.*\n([ \t]*)") or "") end

  local code = document.uncommented(text)
  local at, depth, list = follow(code, path)
  if not path[depth] then
    local stop = skip(code, at)
    local newline = text:sub(at, stop - 1):find("\n") and line_of(at) or nil
    return text:sub(1, at - 1) .. render(value, newline, unit) .. text:sub(stop)
  end

  for i = #path, depth + 1, -1 do
    value = type(path[i]) == "string" and { [path[i]] = value } or { value }
  end
  local key = type(path[depth]) == "string" and json.encode(path[depth]) .. ": " or ""
  local last = list[#list]
  if not last then
    local newline = line_of(at)
    local inside = newline .. unit .. key .. render(value, newline .. unit, unit) .. newline
    local close = skip(code, at) - 1
    return text:sub(1, at) .. comments(text, code, at + 1, close - 1) .. inside .. text:sub(close)
  end
  local newline = text:sub(at, last.start):find("\n") and line_of(last.start) or nil
  return text:sub(1, last.stop - 1)
    .. ","
    .. (newline or " ")
    .. key
    .. render(value, newline, unit)
    .. text:sub(last.stop)
end

return M ---@lazy
