-- Finds secrets by the names beside them: in an assignment, in a table's row or column, or as a key.

local heuristics = require("secrets.heuristics")
local regex = require("base.regex")

local M = {}

local NAMED = "password or token"

-- The end of a name, and a value after it: in a file of settings, JSON, XML, a header, an option (also
-- in a list of arguments), or a pair of `name` and `value`.
local ASSIGNED = [=[(?xi) (?<lead>
    (?<name> (?:pass|pwd|secret|token|(?<=[\w-])key|credential|auth) [\w-]{0,24}+ )
    (?<sign> \\?["']? \]? [ \t]{0,32}+ (?: =>? | :=? | > | ,?\s{0,32}+"?value"?: ) [ \t]{0,8}+
      | (?<argument> [ ](?=\S{0,40}\d) | ",\s{0,32}+(?=") | \n[ ]{0,32}+-[ ] ) )
    (?<quote> \\?["'`] )? (?: (?:bearer|basic|token)[ ] )? )
  \K (?(quote) [!#-&(-\[\]-_a-~]{8,}+ (?=\\?["'`])
    | (?=\S{8}) (?: [\w!#$%*+./:=?@^~-]++ | &(?!\w+=|&) )++ (*SKIP) (?![(\[]) ) ]=]

-- The end of a name that is a cell of a table.
local CELL = [=[(?xim) (?:pass|pwd|secret|token|key|credential) [\w-]{0,24}+
  (?= "? (?: [ ]*+ (?:[|,\t]|│|\r?$) | [ ]{2} ) ) ]=]
local MAX_LINE = 2000 -- of a table

---What heuristics.secret_name says of each name, or false. Rows repeat their names.
local naming = setmetatable({}, {
  __index = function(said, name)
    said[name] = heuristics.secret_name(name) or false
    return said[name]
  end,
})

---Whether a value is a secret, given the name that it appears under.
---@param name string
---@param value string
---@param listed boolean? it appears as `env` or Compose prints it, where no code does
---@return boolean
local function is_named(name, value, listed)
  local variable, named = not name:find("%l"), naming[name]
  if named ~= "surely" and not (named and variable and name:find("_")) then return false end
  value = value:sub(1, 256)
  local composed = listed and variable and heuristics.composed(value)
  if #value < 12 and not name:lower():find("p[aw][sd]") then return false end
  return (composed or heuristics.random(value)) and not heuristics.ordinary(value)
end

---Whether a value without quotes is a constant's name or a field's, as in code.
---@param value string
---@return boolean
local function is_reference(value)
  if value:find("^%l+%.%a[%w_.]*$") and not value:find(("%w"):rep(16)) then return true end
  if value:find("^%u[%u%d]*_[%u%d]+_[%u%d_]+$") then return true end
  local shaped = value:find("^[%a_$*][%w_$]*[.:?!-][%a_:.][%w_.:$!?]*$")
    or value:find("^[%u_][%w_]*_[%w_]+$")
  return shaped ~= nil and heuristics.wordy(value, 0.3)
end

---@param text string
---@param add secrets.Add
function M.by_name(text, add)
  local assigned = regex.compile(ASSIGNED)
  local match, from, to = regex.find(assigned, text, 1)
  while match and from and to do
    local start, value, bare = from - #match.lead, match[0], not match.quote
    local before = text:sub(math.max(1, start - 64), start - 1)
    local name = before:reverse():match("^[%w_-]*"):reverse() .. match.name
    if before:sub(-#name + #match.name - 1):find("^\\[nrt]") then name = name:sub(2) end -- an escape
    local listed = bare and (match.sign == "=" or match.sign == ": " and value:find("[^%w_.$]"))
    local is_type = before:find("::[%w_]*$") and match.sign:find(":")
    local secret = (not match.argument or name:find("^%-%-"))
      and not is_type
      and is_named(name, value, listed and true)
      and not (bare and is_reference(value:sub(1, 256)))
    if secret then add(NAMED, from, to, name) end
    local inside = not secret and #value < 256 -- as in "key": "PASSWORD=..."
    match, from, to = regex.find(assigned, text, inside and from or to + 1)
  end
end

---The texts that appear under a secret's name in a table.
---@param texts string[]
---@param keys any[]
---@param add secrets.Add
function M.by_key(texts, keys, add)
  local offset = 0
  for i, text in ipairs(texts) do
    local name = keys[i]
    offset = offset + #text + 1
    if type(name) == "string" and naming[name] then
      local value = text:match("^B%l+ (%S+)$") or text -- Bearer or Basic
      if is_named(name, value) then add(NAMED, offset - #value, offset - 1, name) end
    end
  end
end

---@alias secrets.Cell { text: string, from: integer }

---@param line string
---@param offset integer of the line in the whole text
---@param separator string a pattern
---@return secrets.Cell[]
local function cells_of(line, offset, separator)
  local cells, at = {}, 1
  repeat
    local stop, after = line:find(separator, at)
    local from, text = line:sub(at, (stop or 0) - 1):match('^[%s"]*()(.-)[%s"]*$')
    cells[#cells + 1], at = { text = text, from = offset + at + from - 1 }, (after or 0) + 1
  until not stop
  return cells
end

---@param line string
---@return string # a pattern for what is between its cells
local function separator_of(line)
  return line:match("│") or line:match("[|\t]") or line:find("%S  +%S") and "  +" or ","
end

---@param name string
---@param cell secrets.Cell?
---@param add secrets.Add
---@return boolean # whether the cell holds a secret
local function add_cell(name, cell, add)
  local value = cell and cell.text:match("^[!-~]+$")
  if not cell or not value or value:find("[(;]") or is_reference(value) then return false end
  if not is_named(name, value) then return false end
  add(NAMED, cell.from, cell.from + #value - 1, name)
  return true
end

---Takes a line as a table's heading, and looks at the rows below it.
---@param text string
---@param at integer the end of that line
---@param heading secrets.Cell[]
---@param separator string
---@param add secrets.Add
---@return integer # the end of the last row
local function add_columns(text, at, heading, separator, add)
  while true do
    local line = text:match("^\n([^\n\0]+)", at + 1)
    local cells = line and #line <= MAX_LINE and cells_of(line, at + 1, separator) or {}
    if #cells ~= #heading and (not line or line:find("%w")) then return at end
    for i, title in ipairs(heading) do
      if naming[title.text] then add_cell(title.text, cells[i], add) end
    end
    at = at + 1 + #line
  end
end

---A list of secrets may show a digest in the place of each value.
---@param text string
---@param add secrets.Add
---@return secrets.Add
local function without_digests(text, add)
  return function(kind, from, to, name)
    if text:sub(from, to):find("%X") then add(kind, from, to, name) end
  end
end

---@param text string
---@param add secrets.Add
function M.by_table(text, add)
  local pattern, at = regex.compile(CELL), 1
  if text:find("DIGEST", 1, true) then add = without_digests(text, add) end
  while true do
    local _, from = regex.find(pattern, text, at)
    if not from then return end
    local before = text:sub(math.max(from - MAX_LINE, at), from - 1):reverse():match("^[^\n\0]*")
    local start = from - #before
    local line = text:match("^[^\n\0]*", start)
    local separator, last = separator_of(line), start + #line - 1
    local cells = #line <= MAX_LINE and cells_of(line, start - 1, separator) or {}
    local is_code = separator == "," and (line:find("^%s") or line:find(", ") or line:find(",\r?$"))
    local is_heading, is_named_somewhere = cells[2] ~= nil and not is_code, false
    for i, cell in ipairs(cells) do
      local is_name = cell.text:find("^%a[%w_. -]*$") and #cell.text <= 64
      local is_secrets = is_name and naming[cell.text]
      if is_secrets then is_named_somewhere = true end
      local has_value = is_secrets and separator ~= "," and add_cell(cell.text, cells[i + 1], add)
      is_heading = is_heading and not has_value and (is_name or cell.text == "") and true
    end
    if is_heading and is_named_somewhere then
      -- It may as well have been a row, so those below it are read again as rows.
      local rows_end = add_columns(text, last, cells, separator, add)
      if #cells > 4 or separator == "," then last = rows_end end
    end
    at = math.max(last, from) + 1
  end
end

return M ---@lazy
