-- JSON in and out, such that what a script leaves alone keeps its value.
-- host/json.c and lua-cjson read the text; this file fixes their result, and writes.

local host = require("host.json")
local unicode = require("base.unicode")

local M = {}

local next, type, getmetatable, setmetatable = next, type, getmetatable, setmetatable

local ARRAY, RAW = { __metatable = "array" }, { __metatable = "raw" }
local EMPTY_MARK = "\xFF"
local MAX_DEPTH = 200
M.MAX_DEPTH = MAX_DEPTH

local cjson = host.cjson
cjson.decode_invalid_numbers(false)

M.null = cjson.null

---Marks a table as an array, which matters once it is empty.
---@generic T: table
---@param list T
---@return T
function M.array(list) return getmetatable(list) == "array" and list or setmetatable(list, ARRAY) end

---Text that is JSON already, for encode() to pass on as it is.
---@param text string
---@return table
function M.raw(text) return setmetatable({ text }, RAW) end

---@param value any
---@return string # null, array, object, or Lua's name for any other type
function M.type(value)
  if value == M.null then return "null" end
  if type(value) ~= "table" then return type(value) end
  return (getmetatable(value) == "array" or rawget(value, 1) ~= nil) and "array" or "object"
end

---Marks the arrays in what cjson made, turns whole numbers into integers, and puts the long
---strings back.
---@param node table
---@param lifted string[]?
local function repair(node, lifted)
  local first = node[1]
  if first ~= nil then setmetatable(node, ARRAY) end
  if first == EMPTY_MARK then node[1] = nil end
  for key, value in next, node do
    local kind = type(value)
    if kind == "table" then
      repair(value, lifted)
    elseif lifted and kind == "string" and value:byte() == 0xFF then
      node[key] = lifted[tonumber(value:sub(2))]
    elseif kind == "number" and value // 1 == value and value >= -2 ^ 63 and value < 2 ^ 63 then
      node[key] = 1 / value == -1 / 0 and value or value | 0 -- no integer is -0
    end
  end
end

---@param text string
---@param problem string from cjson
---@return string
local function explain(text, problem)
  if not text:find("%S") then return "it is empty" end
  local what, at = problem:match("^(.-) at character (%d+)$")
  if not at then return problem end
  local _, breaks = text:sub(1, math.min(tonumber(at) - 1, #text - 1)):gsub("\n", "")
  local rest = text:sub(at, at + 1)
  what = what:find("T_END$") and "it is incomplete"
    or rest:find("^/[/*]") and "a comment, which JSON does not allow,"
    or rest:find("^[%]}]") and text:sub(1, at - 1):find(",%s*$") and "a comma before the closing bracket"
    or what:find("end of string$") and "it is incomplete, or a string is not closed,"
    or what:lower():gsub("t_", ""):gsub("obj_", "object "):gsub("arr_", "array ")
  return ("%s on line %d"):format(what, breaks + 1)
end

---Decodes what host.json's scan() or read() returned.
---@param text string?
---@param problem string? why there is no text
---@param lifted string[] the long strings that it took out
---@return any value
---@return string? problem
local function parse(text, problem, lifted)
  if not text then return nil, problem end
  local ok, value = pcall(cjson.decode, text)
  if ok then
    local box = { value = value }
    repair(box, lifted[1] and lifted)
    return box.value
  end
  return nil, explain(text, value)
end

---@param text string
---@return any value
---@return string? problem
function M.decode(text)
  local lifted = {}
  local scanned, problem = host.scan(text, lifted)
  return parse(scanned, problem, lifted)
end

---Decodes the first value on stdin, and does not wait for more.
---@param show fun(text: string)? gets its text first
---@return any value
---@return string? problem
function M.read(show)
  local lifted = {}
  local scanned, problem = host.read(not show and lifted or nil)
  if scanned and show then show((scanned:gsub('%[%s*"' .. EMPTY_MARK .. '"%s*%]', "[]"))) end
  return parse(scanned, problem, lifted)
end

---A deep copy of a JSON value.
---@generic T
---@param value T
---@return T
function M.copy(value)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in next, value do
    copy[key] = type(item) == "table" and M.copy(item) or item
  end
  return getmetatable(value) == "array" and setmetatable(copy, ARRAY) or copy
end

local ESCAPES = setmetatable({ ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }, {
  __index = function(_, c) return ("\\u%04x"):format(c:byte()) end,
})

---@param text string
---@return string
local function quote(text)
  if text:find("^[a-zA-Z0-9 _.,:/@-]*$") then return '"' .. text .. '"' end
  return '"' .. unicode.utf8((text:gsub('[\0-\31"\\]', ESCAPES))) .. '"'
end

---The fewest digits, from 15, that read back as the same double.
---@param number number
---@return string
local function numeral(number)
  if math.type(number) == "integer" or 1 / number == -1 / 0 then return tostring(number) end
  if number - number ~= 0 then error("JSON cannot represent " .. number, 0) end
  local text
  for digits = 15, 17 do
    text = ("%." .. digits .. "g"):format(number)
    if tonumber(text) + 0.0 == number then break end
  end
  return text
end

---Encodes a value as one line of valid UTF-8, with sorted keys. Raises an error for a value that
---JSON cannot represent.
---@param whole any
---@return string
function M.encode(whole)
  local labels = {} -- rows repeat their keys

  local function encode(value, depth)
    local kind = type(value)
    if kind == "string" then return quote(value) end
    if kind == "number" then return numeral(value) end
    if kind == "boolean" then return tostring(value) end
    if value == M.null then return "null" end
    if kind ~= "table" then error("JSON cannot represent a " .. kind, 0) end
    if getmetatable(value) == "raw" then return value[1] end
    if depth > MAX_DEPTH then
      error("JSON cannot represent a cycle, or over 200 levels of nesting", 0)
    end

    local items, count, is_array = {}, 0, M.type(value) == "array"
    for key in next, value do
      count = count + 1
      local is_valid = is_array and rawget(value, count) ~= nil
        or not is_array and type(key) == "string"
      if not is_valid then
        error("JSON cannot represent a table with gaps, or with mixed keys", 0)
      end
      items[count] = is_array and encode(value[count], depth + 1) or key
    end
    if is_array then return "[" .. table.concat(items, ",") .. "]" end
    table.sort(items)
    for i = 1, count do
      local key = items[i]
      labels[key] = labels[key] or quote(key) .. ":"
      items[i] = labels[key] .. encode(value[key], depth + 1)
    end
    return "{" .. table.concat(items, ",") .. "}"
  end

  return encode(whole, 1)
end

return M ---@lazy
