-- TOML's strings, numbers, booleans and dates.

local M = {}

---@class toml.Reader
---@field text string
---@field at integer the next byte

local ESCAPES = { b = "\b", t = "\t", n = "\n", f = "\f", r = "\r", ['"'] = '"', ["\\"] = "\\" }
local WORDS = { ["true"] = true, ["false"] = false, inf = math.huge, nan = 0 / 0 }
local BASES = { x = 16, o = 8, b = 2 }
local DAYS = { 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 }

---Raises a table, which tells a fault in the text from one in luahook.
---@param reader toml.Reader
---@param problem string
function M.fail(reader, problem) error({ at = reader.at, problem = problem }) end

---Reads past what matches the pattern here.
---@param reader toml.Reader
---@param pattern string
---@return string?
function M.take(reader, pattern)
  local piece = reader.text:match("^" .. pattern, reader.at)
  reader.at = reader.at + #(piece or "")
  return piece
end

local fail, take = M.fail, M.take

---@param reader toml.Reader after a backslash
---@param is_long boolean
---@return string
local function escape(reader, is_long)
  if is_long and take(reader, "[ \t]*\n[ \t\n]*") then return "" end
  local code = take(reader, "u%x%x%x%x") or take(reader, "U%x%x%x%x%x%x%x%x")
  if not code then return ESCAPES[take(reader, "[^\n]")] or fail(reader, "an unknown escape") end
  local number = tonumber(code:sub(2), 16)
  if number > 0x10FFFF or number >= 0xD800 and number <= 0xDFFF then
    fail(reader, "an escape that is not a Unicode character")
  end
  return utf8.char(number)
end

---@param reader toml.Reader at a quote
---@param may_be_long boolean
---@return string
function M.string(reader, may_be_long)
  local start, quote = reader.at, reader.text:sub(reader.at, reader.at)
  local is_long = may_be_long and take(reader, quote:rep(3) .. "\n?") ~= nil
  local plain = "[^" .. quote .. (quote == '"' and "\\" or "") .. (is_long and "" or "\n") .. "]*"
  local pieces = {}
  reader.at = reader.at + (is_long and 0 or 1)
  while true do
    pieces[#pieces + 1] = take(reader, plain)
    local quotes = take(reader, quote .. (is_long and "+" or ""))
    if quotes and (not is_long or #quotes >= 3 and #quotes <= 5) then
      return table.concat(pieces) .. quotes:sub(4)
    elseif quotes and #quotes < 3 then
      pieces[#pieces + 1] = quotes
    elseif not quotes and take(reader, "\\") then
      pieces[#pieces + 1] = escape(reader, is_long)
    else
      reader.at = start
      fail(reader, "a string is not closed")
    end
  end
end

---@param text string
---@return boolean
local function is_date(text)
  local year, month, day = text:match("^(%d%d%d%d)%-(%d%d)%-(%d%d)$")
  year, month, day = tonumber(year), tonumber(month), tonumber(day)
  if not (DAYS[month] and day >= 1 and day <= DAYS[month]) then return false end
  return month ~= 2 or day < 29 or year % 4 == 0 and (year % 100 ~= 0 or year % 400 == 0)
end

---@param text string
---@return boolean
local function is_time(text)
  local hour, minute, second = text:gsub("%.%d+$", ""):match("^(%d%d):(%d%d):(%d%d)$")
  return hour ~= nil and hour < "24" and minute < "60" and second <= "60"
end

---@param word string
---@return boolean
local function is_moment(word)
  local date, time = word:match("^(..........)[Tt ](.*)$")
  if not date then return is_date(word) or is_time(word) end
  local before, offset = time:match("^(.*)[+-](%d%d:%d%d)$")
  if offset and not is_time(offset .. ":00") then return false end
  return is_date(date) and is_time(before or (time:gsub("[Zz]$", "")))
end

---@param digits string
---@param base integer
---@return integer? # nil if it does not fit in 64 bits
local function unsigned(digits, base)
  local number = 0
  for digit in digits:gmatch(".") do
    local value = tonumber(digit, base)
    if not value or number > (math.maxinteger - value) // base then return nil end
    number = number * base + value
  end
  return number
end

---@param word string
---@return number?
local function number(word)
  local base = BASES[word:match("^0(%l)%x")]
  local digit = base == 16 and "%x" or "%d"
  for at in word:gmatch("()_") do
    if not word:sub(at - 1, at + 1):find(digit .. "_" .. digit) then return nil end
  end
  word = word:gsub("_", "")
  if base then return unsigned(word:sub(3), base) end
  local whole, rest = word:match("^[+-]?(%d+)(.*)$")
  if not whole or whole:find("^0.") then return nil end
  local value = tonumber(word)
  if rest == "" then return math.type(value) == "integer" and value or nil end
  return rest:gsub("^%.%d+", ""):gsub("^[eE][+-]?%d+$", "") == "" and value or nil
end

---A value that has no quotes or brackets. A date or a time is given as it is written.
---@param reader toml.Reader
---@return any
function M.bare(reader)
  local word = take(reader, "%d%d%d%d%-%d%d%-%d%d %d%d:[%w:.+-]+") or take(reader, "[%w_:.+-]+")
  if not word then return fail(reader, "a value is missing") end
  local sign, name = word:match("^([+-]?)(.*)")
  if type(WORDS[name]) == "number" then return sign == "-" and -WORDS[name] or WORDS[name] end
  if WORDS[word] ~= nil then return WORDS[word] end
  return number(word)
    or is_moment(word) and word
    or fail(reader, ("'%.40s' is not a valid value"):format(word))
end

return M ---@lazy
