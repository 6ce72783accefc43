-- As much of TOML as finds Codex's trust in its config.toml: the values that stand on one line.

local json = require("base.json")

local M = {}

---The name under which `values` has a nested key.
---@param ... string
---@return string
function M.key(...) return "\0" .. table.concat({ ... }, "\0") end

---A string, or else a bare word.
---@param line string
---@param at integer
---@return string?
---@return integer after
local function word(line, at)
  local text, after = line:match("^%s*'([^']*)'%s*()", at)
  if text then return text, after end
  text, after = line:match('^%s*(".-[^\\]")%s*()', at)
  if text then return json.decode(text) or text, after end
  text, after = line:match("^%s*([%w_-]+)%s*()", at)
  return text, after or at
end

---A key with dots in it.
---@param line string
---@param at integer
---@return string
---@return integer after
local function dotted(line, at)
  local part, after = word(line, at)
  local rest = ""
  if line:find("^%.", after) then
    rest, after = dotted(line, after + 1)
  end
  return M.key(part or "") .. rest, after
end

---Reads `key = value`, and the same in a table that is the value.
---@param values table<string, string>
---@param prefix string
---@param line string
---@param at integer
---@return integer after
local function assignment(values, prefix, line, at)
  local key, after = dotted(line, at)
  if not line:find("^=", after) then return after end
  local inside = line:match("^=%s*{()", after)
  if not inside then
    values[prefix .. key], after = word(line, after + 1)
  end
  while inside do
    after = assignment(values, prefix .. key, line, inside)
    inside, after = line:match("^,()", after), line:match("^}%s*()", after) or after
  end
  return after
end

---@param text string
---@return table<string, string> # by M.key
function M.values(text)
  local values, prefix = {}, ""
  for line in text:gsub("^\u{FEFF}", ""):gmatch("[^\r\n]+") do
    local header = line:match("^%s*%[+()")
    if header then
      prefix = dotted(line, header)
    else
      assignment(values, prefix, line, 1)
    end
  end
  return values
end

return M ---@lazy
