-- Turns an error into a cause that the user can act on: the absolute file, the line,
-- and what is wrong.

local bundle = require("runtime.bundle")
local check = require("base.check")
local run = require("runtime.run")
local suggest = require("base.suggest")
local verdicts = require("runtime.verdict")

local M = {}

local MAX_MESSAGE = 2000

---Lua keeps only the tail of a long file name, behind "...".
---@param short string
---@param name string
---@return boolean
local function abbreviates(short, name)
  return short == name or short:sub(1, 3) == "..." and name:sub(3 - #short) == short:sub(4)
end

---An error that Lua raised in luahook's own code says where. Only a debug build has the line.
---@param message string
---@return string
function M.internal(message)
  local folder, file, line, rest = message:match("^(%l+)(/[%w_/-]+%.lua):([-%d?]+): (.*)$")
  if folder ~= "stdlib" and folder ~= "scripts" then return message end
  return ("%s (in luahook's %s)"):format(
    rest,
    folder .. file .. (line:find("^%d") and ":" .. line or "")
  )
end

---A message handler: runs where the error was raised.
---@param problem any
---@return string
function M.locate(problem)
  local ok, message = pcall(tostring, problem)
  if not ok or type(problem) == "table" and message:find("^table: ") then
    message = ("an error was raised with a %s instead of a message"):format(type(problem))
  end
  message = M.internal(message:sub(1, MAX_MESSAGE))
  local script = run.script --[[@as runtime.Script]]
  local name, line = verdicts.where()
  name = name or script.name
  local short, stated, rest = message:match("^([^\n]-):(%d+): (.*)$")
  if short and abbreviates(short, name) then
    line, message = stated, rest
  elseif short and abbreviates(short, script.name) then
    name, line, message = script.name, stated, rest
  end
  local via = script.builtin and script.builtin .. ": " or ""
  return ("%s%s: %s%s"):format(name, line and ":" .. line or "", via, (message:gsub("%.$", "")))
end

---The script and line at the head of a cause.
---@param cause string
---@return table
function M.origin(cause)
  local script, line = cause:match("^([^\n]-):(%d+): ")
  local running = run.script or {}
  return { script = script or running.name, line = tonumber(line), via = running.builtin }
end

---Habits from other languages and editors, by what Lua says of them.
local SLIPS = {
  { "near '<\\[12]%d%d>'", "a typographic quote or space?" },
  { "near '!'$", "use `~=` instead of `!=`, and `not` instead of `!`" },
  { "symbol near '&'$", "use `and` instead of `&&`" },
  { "symbol near '|'$", "use `or` instead of `||`" },
  { "near '//'$", "a comment begins with --" },
  { "symbol near '#'$", "a comment begins with --" },
  { "^'}' expected.* near '[=:]'$", 'write a key as ["key"] = value' },
  { "symbol near '%['$", "write a list in braces" },
  { "^'then' expected near '='$", "compare with ==" },
}

---@param name string
---@param text string
---@param problem string from load()
---@return string
function M.syntax(name, text, problem)
  if text:sub(1, 1) == "\27" then
    return name .. ": this is bytecode; a script must be Lua source"
  end
  if text:find("^\xFF\xFE") or text:find("^\xFE\xFF") or text:sub(1, 2):find("\0", 1, true) then
    return name .. ":1: the file is UTF-16; save it as UTF-8"
  end
  local before = ("\n" .. text):match("^(.-\n)<<<<<<<")
  if before then
    return ("%s:%d: unresolved merge conflict markers"):format(
      name,
      select(2, before:gsub("\n", ""))
    )
  end
  local line, rest = problem:match(":(%d+): (.*)$")
  if not line then return name .. ": " .. problem end
  local message = ("%s:%s: syntax error: %s"):format(name, line, rest)
  for _, slip in ipairs(SLIPS) do
    if rest:find(slip[1]) then return ("%s (%s)"):format(message, slip[2]) end
  end
  return message
end

local WITHHELD = {
  io = "use the fs module for files, and proc for programs",
  coroutine = "see docs/sandbox.md",
  debug = "see docs/sandbox.md",
  package = "require searches the standard library, then lib/ next to the script",
  load = "see docs/sandbox.md",
  loadfile = "use() runs another script",
  dofile = "use() runs another script",
}

---Raises.
---@param name any
---@param globals table
function M.undefined(name, globals)
  name = tostring(name)
  local names = {}
  for key in pairs(globals) do
    names[tostring(key)] = true
  end
  local help = WITHHELD[name] and (" (not in the sandbox: %s)"):format(WITHHELD[name])
    or bundle.has_module(name) and (' (it needs require("%s"))'):format(name)
    or suggest.hint(name, names)
  check.misuse("undefined global '%s'%s", name, help)
end

return M ---@lazy
