-- The strings in a program of another language. Each is taken out of the text, and a token stands
-- in its place. Expressions that only join strings, or make a path of them, fold into one token.

local tables = require("base.tables")

---@class shell.Language
---@field comment string? a pattern for what begins one
---@field backquotes "string"|"command"|nil
---@field hole string? a pattern for a value inside a string
---@field substitutes boolean? `s/a/b/` is text, and no code
---@field joins string a pattern for the operator that joins strings

---@class shell.Literals
---@field language shell.Language
---@field strings string[] shapes
---@field variables table<string, string> the token, or the list of them, that each holds
local Literals = {}
Literals.__index = Literals

local TOKEN = "\1(%d+)\2"
local VALUE = "[%a_$][%w_$.]*"
local ESCAPES = { n = "\n", t = "\t", ["\n"] = "" }

-- stylua: ignore start
local PATHS = tables.set({
  "Path", "PosixPath", "Pathname", "str", "expanduser", "expand_path", "abspath", "realpath", "resolve", "join",
})
local PLACES = {
  ["Path.home"] = "~", ["pathlib.Path.home"] = "~", ["Dir.home"] = "~", ["os.homedir"] = "~", homedir = "~",
  [".homedir"] = "~", ["process.env.HOME"] = "~",
  ["Path.cwd"] = ".", ["pathlib.Path.cwd"] = ".", ["Dir.pwd"] = ".", ["os.getcwd"] = ".", getcwd = ".",
  ["process.cwd"] = ".", __dirname = ".",
}
-- stylua: ignore end

---@param language shell.Language
---@return shell.Literals
function Literals.new(language)
  return setmetatable({ language = language, strings = {}, variables = {} }, Literals)
end

---@param shape string
---@return string
function Literals:token(shape)
  self.strings[#self.strings + 1] = shape
  return "\1" .. #self.strings .. "\2"
end

---The strings of the tokens in some code.
---@param code string
---@return string[]
function Literals:of(code)
  local strings = {}
  for number in code:gmatch(TOKEN) do
    strings[#strings + 1] = self.strings[tonumber(number)]
  end
  return strings
end

---The contents of the string that opens at `at`, if it closes, and where the text goes on.
---@param text string
---@param at integer
---@return string? contents
---@return integer after
local function quoted(text, at)
  local mark = text:sub(at, at)
  local fence = text:find("^(['\"])%1%1", at) and mark:rep(3) or mark
  local i = at + #fence ---@type integer?
  while i do
    i = text:find("[\\" .. mark .. "]", i)
    if i and text:sub(i, i + #fence - 1) == fence then
      local contents = text:sub(at + #fence, i - 1)
      return contents:gsub("\\(.)", function(c) return ESCAPES[c] or c end), i + #fence
    end
    i = i and i + (text:sub(i, i) == "\\" and 2 or 1)
  end
  return nil, at + 1
end

---What stands for the string or the comment that a mark may open.
---@param text string
---@param at integer
---@return string code
---@return integer after
function Literals:read(text, at)
  local language, mark = self.language, text:sub(at, at)
  local before = text:sub(math.max(at - 3, 1), at - 1)
  if language.substitutes and mark:find("[/#|]") and before:find("%f[%w$]s$") then
    local _, middle = quoted(text, at)
    return " ", select(2, quoted(text, middle - 1))
  end
  local opens_line = before == "" or before:find("%s$")
  if language.comment and opens_line and text:find("^" .. language.comment, at) then
    return "", text:find("\n", at, true) or #text + 1
  end
  local runs = language.backquotes == "command"
    and mark == "`"
    and (opens_line or before:find("[=;({]$"))
  local opens = runs or mark:find("['\"]") or mark == "`" and language.backquotes == "string"
  local shape, after = nil, at + 1
  if opens then
    shape, after = quoted(text, at)
  end
  if not shape then return mark, after end
  local hole = before:find("%f[%w]r?fr?$") and "%b{}" or mark ~= "'" and language.hole
  local token = self:token(hole and shape:gsub(hole, "\0") or shape)
  return runs and " system(" .. token .. ")" or token, after
end

---The text with a token for each string, and no comments.
---@param text string
---@return string
function Literals:skeleton(text)
  text = text:gsub("[\1\2]", " ")
  if self.language.backquotes == "command" then
    text = text:gsub("%f[%w%%][q%%]x[({]([^)}`\n]*)[)}]", " `%1`")
  end
  local pieces, i = {}, 1
  repeat
    local at = text:find("['\"`#/|-]", i)
    pieces[#pieces + 1] = text:sub(i, at and at - 1)
    if at then
      pieces[#pieces + 1], i = self:read(text, at)
    end
  until not at
  return (table.concat(pieces):gsub("%f[%w][rbf][rbf]?\1", "\1"))
end

---One round of folding.
---@param code string
---@return string
function Literals:fold(code)
  local token, joins = "(\1%d+\2)", "%s*(" .. self.language.joins .. ")%s*"
  local function shape(operand) return self:of(operand)[1] or "\0" end
  local function join(left, operator, right)
    return self:token(shape(left) .. (operator == "/" and "/" or "") .. shape(right))
  end
  local function filled(left) return self:token((shape(left):gsub("%%%a", "\0"):gsub("%b{}", "\0"))) end
  code = code:gsub("%f[%w_.]([%w_.]+)%(([\1\2%w_$.,%s]+)%)", function(name, inside)
    if not PATHS[name:match("[%w_]*$")] or name:find("^%.") or not inside:find("\1") then
      return nil
    end
    local parts = {}
    for part in inside:gmatch("[^,]+") do
      parts[#parts + 1] = shape(part)
    end
    return self:token(table.concat(parts, "/"))
  end)
  code = (" " .. code):gsub("([^%w_)%]\2])%(" .. token .. "%)", "%1%2"):sub(2)
  code = code:gsub(token .. joins .. token, join)
  code = code:gsub(token .. joins .. "(" .. VALUE .. ")%f[^%w_$.(]", join)
  if self.language.joins ~= "" then
    code = code:gsub("%f[%w_$.](" .. VALUE .. ")" .. joins .. token, join)
  end
  return (code:gsub(token .. "%s*%%", filled):gsub(token .. "%.format%f[(]", filled))
end

---A statement, with a token for each expression whose value is known in part.
---@param statement string
---@return string
function Literals:evaluate(statement)
  local variable, value = statement:match("^%s*%l*%s*%f[%w_$]([%w_$]+)%s*=([^=].*)$")
  local function place(name) return PLACES[name] and self:token(PLACES[name]) end
  local code = (value or statement):gsub("%$ENV{HOME}", "Dir.home")
  code = code:gsub("%f[%w_.]([%w_.]+)%(%)", place):gsub("%f[%w_.][%w_.]+", place)
  code = code:gsub(
    "%f[%w_.$][%w_.$]+[[({](\1%d+\2)[])}]",
    function(name) return self:of(name)[1] == "HOME" and self:token("~") or nil end
  )
  code = code:gsub("%f[%w_$.][%w_$]+", self.variables)
  for _ = 1, 8 do
    local before = code
    code = self:fold(code)
    if code == before then break end
  end
  if variable then
    self.variables[variable] = code:match("^%s*(\1%d+\2)%s*$")
      or code:match("^%s*(%[[\1\2%d,%s]+%])%s*$")
  end
  return code
end

return Literals ---@lazy
