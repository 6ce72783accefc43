-- PCRE2 regular expressions over UTF-8. As in Lua's string library, the subject
-- comes first. Invalid bytes match nothing. A bad pattern raises, and so does a
-- match that hits a limit: it never reads as "no match".

local check = require("base.check")
local regex = require("base.regex")

local re = {}

---`[0]` is the whole match, `[1]`... the groups, and named groups are also under their
---names. A group that did not match is nil.
---@alias re.Match table<integer|string, string>

---A compiled pattern. Its methods are the module's functions without the pattern argument.
---@class re.Regex
---@field test fun(self: re.Regex, subject: string): boolean
---@field match fun(self: re.Regex, subject: string, init: integer?): re.Match?, integer?, integer?
---@field gmatch fun(self: re.Regex, subject: string): fun(): re.Match?, integer?, integer?
---@field gsub fun(self: re.Regex, subject: string, replacement: re.Replacement, limit: integer?): string, integer
---@field split fun(self: re.Regex, subject: string): string[]

---Text with `$1`, `${name}` and `$$`, or a function, which can return nil or false to keep the
---match.
---@alias re.Replacement string|fun(match: re.Match): string|false|nil

local behind = setmetatable({}, { __mode = "k" }) -- what each re.Regex stands for

---@param pattern any
---@return base.Regex
local function compiled(pattern)
  return behind[pattern] or regex.compile(check.expect(pattern, "string", "re: the pattern"))
end

---The first match, at or after byte `init`.
---@param subject string
---@param pattern string|re.Regex
---@param init integer? negative counts from the end
---@return re.Match? match
---@return integer? first byte
---@return integer? last byte
function re.match(subject, pattern, init)
  check.expect(subject, "string", "re: the subject")
  init = check.expect(init, "number?", "re: init") or 1
  if init > #subject + 1 then return nil end
  return regex.find(
    compiled(pattern),
    subject,
    math.max(init < 0 and #subject + init + 1 or init, 1)
  )
end

---@param subject string
---@param pattern string|re.Regex
---@return boolean
function re.test(subject, pattern) return re.match(subject, pattern) ~= nil end

---Iterates over the matches, returning the same values as `match`.
---@param subject string
---@param pattern string|re.Regex
---@return fun(): re.Match?, integer?, integer?
function re.gmatch(subject, pattern)
  check.expect(subject, "string", "re: the subject")
  return regex.matches(compiled(pattern), subject)
end

---@param template string
---@param match re.Match
---@return string
local function fill(template, match)
  if not template:find("$", 1, true) then return template end
  local function value(found)
    local key = found[1] or found[2]
    return key == "$" and key or match[tonumber(key) or key] or ""
  end
  return (re.gsub(template, [[\$(?:([\d$])|\{(\w+)\})]], value))
end

---@param subject string
---@param pattern string|re.Regex
---@param replacement re.Replacement
---@param limit integer? the maximum number of matches to replace
---@return string result
---@return integer count of matches
function re.gsub(subject, pattern, replacement, limit)
  if type(replacement) ~= "function" then
    local template = check.expect(replacement, "string", "re.gsub: the replacement")
    replacement = function(match) return fill(template, match) end
  end
  local parts, at, count = {}, 1, 0
  for match, first, last in re.gmatch(subject, pattern) do
    if limit and count >= limit then break end
    parts[#parts + 1] = subject:sub(at, first - 1)
    parts[#parts + 1] = replacement(match) or match[0]
    at, count = last + 1, count + 1
  end
  if count == 0 then return subject, 0 end
  parts[#parts + 1] = subject:sub(at)
  return table.concat(parts), count
end

---The pieces between matches. An empty match splits only between characters.
---@param subject string
---@param pattern string|re.Regex
---@return string[]
function re.split(subject, pattern)
  local pieces, at = {}, 1
  for _, first, last in re.gmatch(subject, pattern) do
    if last >= first or (first > at and first <= #subject) then
      pieces[#pieces + 1], at = subject:sub(at, first - 1), last + 1
    end
  end
  pieces[#pieces + 1] = subject:sub(at)
  return pieces
end

---A pattern that matches exactly this text.
---@param text string
---@return string
function re.escape(text) return regex.escape(check.expect(text, "string", "re.escape: the text")) end

local REGEX = { __index = {}, __metatable = "regex" }
for _, name in ipairs({ "test", "match", "gmatch", "gsub", "split" }) do
  REGEX.__index[name] = function(self, subject, ...) return re[name](subject, self, ...) end
end

---@param pattern string
---@param flags string? any of `i`, `m`, `s` and `x`, as in `(?i)`
---@return re.Regex
function re.compile(pattern, flags)
  check.expect(pattern, "string", "re: the pattern")
  if flags and not tostring(flags):find("^[imsx]*$") then
    check.misuse("re: flags are i, m, s and x")
  end
  local object = setmetatable({}, REGEX)
  behind[object] = compiled(flags and "(?" .. flags .. ")" .. pattern or pattern)
  return object
end

return re ---@lazy
