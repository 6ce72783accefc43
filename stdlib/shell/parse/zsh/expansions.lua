-- Grammar: zsh's expansions, where they differ from Bash's. A parameter may have flags, signs
-- (`=` splits, `~` globs, `#` counts), another expansion for its name, a subscript and modifiers.

local bash = require("shell.parse.expansions")
local pieces = require("shell.parse.pieces")
local scanner = require("shell.parse.scanner")

local M = { subscript = bash.subscript }

local CLOSERS = { ["("] = ")", ["["] = "]", ["{"] = "}", ["<"] = ">" }

---Reads `(flags)`. Some take arguments, between delimiters of the writer's choice.
---@param p shell.Parser
---@param part table
local function flags(p, part)
  local text, start = p.text, p.at
  p.at, part.flags = start + 1, {}
  while text:sub(p.at, p.at) ~= ")" do
    scanner.count(p)
    local flag, opener = text:match("^(.)(.)", p.at)
    if not flag then scanner.unclosed("(", start) end
    p.at, part.flags[flag] = p.at + 1, ""
    while flag:find("[gIjlrsZ_]") and text:sub(p.at, p.at) == opener do
      local close = text:find(CLOSERS[opener] or opener, p.at + 1, true)
      part.flags[flag] = text:sub(p.at + 1, (close or scanner.unclosed("(", start)) - 1)
      p.at = close + 1
      if part.flags[flag]:find("[$`]") then part.flags.e = "" end -- it may be expanded
      if flag ~= "l" and flag ~= "r" then break end
    end
  end
  p.at = p.at + 1
end

---Reads the signs before a name, and the name.
---@param p shell.Parser
---@return string signs
---@return string? name
local function signed_name(p)
  local text = p.text
  local signs, at = text:match('^([=~^]*[#+]?)()[%w_@*{$"]', p.at)
  at = at or p.at
  local name = text:match("^[%a_][%w_]*", at)
    or text:match("^%d+", at)
    or not text:find("^%$[{(]", at) and text:match("^[@*#?$!-]", at)
    or nil
  p.at = at + #(name or "")
  return signs or "", name
end

---Reads `[subscript]`. A plain one is the part's `index`.
---@param p shell.Parser
---@param part table
local function subscript(p, part)
  local index = not (part.index or part.subscript)
    and (p.text:match("^%[([@*])%]", p.at) or p.text:match("^%[(%-?%d+)%]", p.at))
  if index then
    part.index, p.at = index, p.at + #index + 2
  else
    part.subscript = part.subscript or {}
    pieces.bracketed(p, part.subscript, "[]")
  end
end

---@param p shell.Parser
---@param quoted boolean?
---@return table
local function braced(p, quoted)
  local text, start = p.text, p.at - 1
  local part = { kind = "parameter", inner = {} }
  p.at = p.at + 1
  if text:sub(p.at, p.at) == "(" then flags(p, part) end
  part.signs, part.name = signed_name(p)
  local c = text:sub(p.at, p.at)
  if not part.name and (c == "$" or c == '"') then
    part.nested = {}
    pieces.special(p, part.nested, c)
  end
  while text:sub(p.at, p.at) == "[" do
    subscript(p, part)
  end
  return bash.operation(p, part, start, quoted)
end

---Reads a parameter that has no braces. Its modifiers become an operation, as in `${name:h}`.
---@param p shell.Parser
---@return table?
local function unbraced(p)
  local text, start = p.text, p.at
  local part = { kind = "parameter", operator = "", inner = {} }
  if text:find("^#[^%a_@*]", start) then
    part.signs, part.name, p.at = "", "#", start + 1
  else
    part.signs, part.name = signed_name(p)
  end
  if not part.name then
    p.at = start
    return nil
  end
  if text:find("^%[[^%]%s\"';&|]*%]", p.at) then
    subscript(p, part)
  elseif text:sub(p.at, p.at) == "[" then
    part.subscript = { { kind = "text", text = "unread" } }
  end
  start = p.at
  repeat
    local after = text:match("^:[gwf]*[aAcehlPqQrtu&]()", p.at)
      or text:match("^:[gwf]*s[^%s|&;()<>\\'\"$`]+()", p.at)
    p.at = after or p.at
  until not after
  if p.at > start then
    part.operator, part.inner[1] = ":", { kind = "text", text = text:sub(start + 1, p.at - 1) }
  end
  return part
end

---Reads what follows a dollar sign.
---@param p shell.Parser
---@param quoted boolean?
---@return table? part nil if the sign is only text
local function dollar(p, quoted)
  -- Whatever a run of signs names, zsh may evaluate the brackets after it.
  local odd = p.text:match("^([=~^#+][%w_=~^#+?!@*$\\\n-]*)%[", p.at)
  if odd and not odd:find("^[=~^]*[#+]?[%w_]+$") then
    p.at = p.at + #odd
    local unread = { { kind = "text", text = "unread" } }
    return {
      kind = "parameter",
      operator = "",
      inner = {},
      signs = "",
      name = "?",
      subscript = unread,
    }
  end
  if p.text:find("^[([]", p.at) or p.text:find("^{[ \t\n|]", p.at) then
    return bash.dollar(p, quoted)
  end
  return p.text:sub(p.at, p.at) == "{" and braced(p, quoted) or unbraced(p)
end

---Reads one expansion, from its first character. Besides Bash's, that may be `=(commands)`, the
---`=` of `=program`, a range such as `<1-9>`, or a glob's `(group)`.
---@param p shell.Parser
---@param parts shell.Part[]
---@param quoted boolean?
function M.read(p, parts, quoted)
  local text, from = p.text, p.at
  local range = text:match("^<%d*%-%d*>()", from)
  if range then
    parts[#parts + 1], p.at = { kind = "text", text = "[0-9]*" }, range
  elseif text:find("^=[^(]", from) then
    parts[#parts + 1], p.at = { kind = "program", text = "=" }, from + 1
  elseif text:sub(from, from) == "(" then
    local inner = {}
    pieces.bracketed(p, inner, "()", true)
    parts[#parts + 1] = { kind = "group", inner = inner, text = text:sub(from, p.at - 1) }
  else
    bash.read(p, parts, quoted, dollar)
  end
end

return M ---@lazy
