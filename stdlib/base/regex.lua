-- PCRE2 patterns: compiling them once, and finding their matches. stdlib/re.lua builds on this.

local check = require("base.check")
local host = require("host.regex")

local M = {}

---@alias base.Regex { code: userdata, names: table<integer, string> }

local JIT_WORTHWHILE = 2048 -- bytes of subject that repay compiling to machine code
local CACHE_SIZE = 256
local cache, cached = {}, 0

---Raises on a bad pattern.
---@param pattern string
---@return base.Regex
function M.compile(pattern)
  if cache[pattern] then return cache[pattern] end
  local code, names = host.compile(pattern)
  if not code then check.misuse("re: bad pattern '%s': %s", pattern, names) end
  if cached == CACHE_SIZE then
    cache, cached = {}, 0
  end
  cache[pattern], cached = { code = code, names = names }, cached + 1
  return cache[pattern]
end

---@param regex base.Regex
---@param subject string
---@param init integer
---@param not_empty boolean? an empty match at `init` does not count
---@return re.Match?, integer?, integer?
function M.find(regex, subject, init, not_empty)
  -- The interpreter of PCRE2 10.42 takes an invalid byte for the subject's end. Its JIT does not.
  local jit = #subject >= JIT_WORTHWHILE or not utf8.len(subject)
  local match, first, last = host.find(regex.code, subject, init, not_empty, jit)
  if not match then return nil end
  for number, name in pairs(regex.names) do
    match[name] = match[name] or match[number]
  end
  return match, first, last
end

---@param subject string
---@param pattern string
---@return boolean
function M.test(subject, pattern) return M.find(M.compile(pattern), subject, 1) ~= nil end

---@param regex base.Regex
---@param subject string
---@return fun(): re.Match?, integer?, integer?
function M.matches(regex, subject)
  local at, was_empty = 1, false
  return function()
    local match, first, last = M.find(regex, subject, at, was_empty)
    if match then
      at, was_empty = last + 1, last < first
    end
    return match, first, last
  end
end

---@param text string
---@return string
function M.escape(text) return (text:gsub("[%p%s]", "\\%0")) end

return M ---@lazy
