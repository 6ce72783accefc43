-- Turns an error into a cause that a person can act on: the absolute file, the line,
-- and what is wrong.

local host = require("host.answer")
local run = require("runtime.run")
local suggest = require("runtime.suggest")

local M = {}

local MAX_MESSAGE = 2000

---Lua keeps only the tail of a long file name, behind "...".
---@param short string
---@param name string
---@return boolean
local function abbreviates(short, name)
  return short == name or short:sub(1, 3) == "..." and name:sub(3 - #short) == short:sub(4)
end

---A message handler: runs where the error was raised.
---@param problem any
---@return string
function M.locate(problem)
  local ok, message = pcall(tostring, problem)
  if not ok or type(problem) == "table" and message:find("^table: ") then
    message = ("an error was raised with a %s in place of a message"):format(type(problem))
  end
  message = message:sub(1, MAX_MESSAGE):gsub("^%?:%-?[%d?]*: ", "") -- what is compiled in has no lines
  local script = run.script --[[@as runtime.Script]]
  local name, line = host.where()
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
  local stray = rest:find("near '<\\[12]%d%d>'") and " (a typographic quote or space?)" or ""
  return ("%s:%s: syntax error: %s%s"):format(name, line, rest, stray)
end

---@param text string
---@param problem string from cjson
---@return string
function M.json(text, problem)
  if not text:find("%S") then return "it is empty" end
  local what, at = problem:match("^(.-) at character (%d+)$")
  if not at then return problem end
  local _, breaks = text:sub(1, math.min(tonumber(at) - 1, #text - 1)):gsub("\n", "")
  what = what:find("T_END$") and "it is cut short"
    or what:find("end of string$") and "it is cut short, or a string is not closed,"
    or what:lower():gsub("t_", ""):gsub("obj_", "object "):gsub("arr_", "array ")
  return ("%s on line %d"):format(what, breaks + 1)
end

local WITHHELD = {
  io = "the modules fs and proc do files and programs",
  coroutine = "see docs/sandbox.md",
  debug = "see docs/sandbox.md",
  package = "require finds the stdlib, then lib/ beside the script",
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
    or embedded("stdlib/" .. name .. ".lua", true) and (' (it needs require("%s"))'):format(name)
    or suggest.hint(name, names)
  run.misuse("undefined global '%s'%s", name, help)
end

return M
