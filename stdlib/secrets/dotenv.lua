-- The assignments in a dotenv file. Its readers differ on quotes, escapes, comments and `$`, so each
-- reading of a value is given.

local tables = require("base.tables")

---Words that may come before a name. After some of them, a space takes the place of `=`.
-- stylua: ignore
local KEYWORDS = tables.set({
  "export", "set", "setenv", "declare", "typeset", "readonly", "local", "env", "ENV", "SET",
})
local NEEDS_NO_SIGN = tables.set({ "set", "setenv", "ENV" })
local ESCAPES = { n = "\n", r = "\r", t = "\t", ["\n"] = "" }

---@param text string
---@return string
local function unescaped(text)
  return (text:gsub("\\(.)", function(c) return ESCAPES[c] or c end))
end

---The word that a shell reads, which may be made of several quoted parts.
---@param text string
---@param at integer
---@return string
local function shell_word(text, at)
  local pieces = {}
  while true do
    local piece, after = text:match("^([^%s;'\"\\]+)()", at)
    for _, pattern in ipairs({ "^'([^']*)'()", '^"([^"]*)"()', "^\\\n()()", "^\\(.)()" }) do
      if piece then break end
      piece, after = text:match(pattern, at)
    end
    if not piece then return table.concat(pieces) end
    pieces[#pieces + 1], at = type(piece) == "string" and piece or "", after
  end
end

---@param text string
---@param at integer where a value starts
---@return string[]
local function readings(text, at)
  local long = text:match('^"""\n?(.-)\n?"""', at) or text:match("^'''\n?(.-)\n?'''", at)
  if long then return { long } end
  local quote, from = text:match("^%$?([\"'`])()", at)
  local word = shell_word(text, at)
  if not quote then
    local line = text:match("^[^\n]*", at)
    local whole = line:gsub("%s#.*", ""):match(".*%S") or ""
    return { whole, word, (whole:gsub("\\(.)", "%1")), line:match('^[^#%s"]*') }
  end
  local close = text:find("[^\\]" .. quote, from - 1)
  if not close then return { text:match("^[^\n]*", from) } end
  local value = text:sub(from, close)
  return { value, word, unescaped(value) }
end

---What the readers that expand variables make of a value.
---@param value string
---@param earlier table<string, string> the file's variables so far
---@return string[]
local function expansions(value, earlier)
  local function filled(name, default) return earlier[name] or default end
  local expanded = value
    :gsub("%$%$", "\0")
    :gsub("%${([%w_]+):?[-=]?([^}]*)}", filled)
    :gsub("%$([%a_][%w_]*)()", function(name) return filled(name, "") end)
  return { (expanded:gsub("\0", "$")), (value:gsub("%$%$", "$")) }
end

---The name that a line assigns to, and where its value starts.
---@param text string
---@param at integer the line's first letter
---@param is_comment boolean?
---@return string? name
---@return integer at
local function assignment(text, at, is_comment)
  local keyword, after = text:match("^(%a+)[ \t]+()[^=:]", at)
  if KEYWORDS[keyword] then
    at = text:match("^%-[%a-]+[ \t]+()", after) or after
    at = text:match("^%-[%a-]+[ \t]+()", at) or at
  end
  at = text:match("^[Ee]nv:()%a", at) or text:match("^[\"']()", at) or at
  local name, sign, value = text:match("^([%w_.-]+)[\"']?[ \t]*([:?+]?=?)[ \t]*()", at)
  local is_prose = sign == ":" and is_comment and name:find("%l")
  local assigns = sign == ":" or (sign or ""):find("=") or NEEDS_NO_SIGN[keyword]
  return assigns and not is_prose and name or nil, value
end

---@param text string
---@param take fun(name: string, value: string) also gets those that are commented out
return function(text, take)
  text = "\n" .. text:gsub("\0", ""):gsub("\r\n?", "\n") .. "\n" -- UTF-16 has the NULs
  local earlier = {}
  local function take_readings(name, at)
    local values = readings(text, at)
    for _, value in ipairs(values) do
      take(name, value)
      for _, expanded in ipairs(value:find("$", 1, true) and expansions(value, earlier) or {}) do
        take(name, expanded)
      end
    end
    earlier[name] = values[1]
  end

  for margin, start in text:gmatch("\n([^\n%w_]*)()") do
    local name, plain = text:match("^([%w_]+)=([%w_.+/=@:-]*)\n", start)
    if name then
      earlier[name] = plain
      take(name, plain)
    else
      local at
      name, at = assignment(text, start, margin:find("#") ~= nil)
      if name then
        take_readings(name, at)
        for other, from in text:match("^[^\n]*", at):gmatch("[%s;]([%u_][%w_]*)=()") do
          take_readings(other, at + from - 1) -- as in `export A=1 B=2`
        end
      end
    end
  end
end
