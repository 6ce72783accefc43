-- Reads TOML 1.0: its keys, tables and arrays.

local json = require("base.json")
local values = require("base.toml.values")

local M = {}

local fail, take = values.fail, values.take

local MAX_DEPTH = 200

---How a table came to be, which decides what may add to it. A value's own has no entry.
---@alias toml.Origin "implied"|"header"|"dotted"|"tables"

---@class toml.Document: toml.Reader
---@field origins table<table, toml.Origin>

---@param reader toml.Reader
local function skip_lines(reader)
  repeat
    take(reader, "[ \t\n]*")
  until not take(reader, "#[^\n]*")
end

---@param reader toml.Reader
---@return string[] # its parts
local function read_key(reader)
  local parts = {}
  repeat
    take(reader, "[ \t]*")
    parts[#parts + 1] = take(reader, "[%w_-]+")
      or reader.text:find("^[\"']", reader.at) and values.string(reader, false)
      or fail(reader, "a key is missing")
    take(reader, "[ \t]*")
  until not take(reader, "%.")
  return parts
end

---@param reader toml.Reader
---@param key string[]
local function redefined(reader, key)
  fail(reader, ("'%.80s' is already defined"):format(table.concat(key, ".")))
end

---@type fun(document: toml.Document, depth: integer): any
local read_value

---Reads `key = value`.
---@param document toml.Document
---@param into table
---@param depth integer
local function read_pair(document, into, depth)
  local key = read_key(document)
  if not take(document, "=[ \t]*") then fail(document, "= is missing after a key") end
  for i = 1, #key - 1 do
    if into[key[i]] == nil then
      into[key[i]] = {}
      document.origins[into[key[i]]] = "dotted"
    end
    into = into[key[i]]
    if document.origins[into] ~= "dotted" and document.origins[into] ~= "implied" then
      redefined(document, key)
    end
    document.origins[into] = "dotted"
  end
  if into[key[#key]] ~= nil then redefined(document, key) end
  into[key[#key]] = read_value(document, depth + #key)
end

function read_value(document, depth)
  if depth > MAX_DEPTH then fail(document, "values are nested more than 200 levels deep") end
  if take(document, "%[") then
    local list = json.array({})
    repeat
      skip_lines(document)
      if document.text:find("^%]", document.at) then break end
      list[#list + 1] = read_value(document, depth + 1)
      skip_lines(document)
    until not take(document, ",")
    return take(document, "%]") and list or fail(document, ", or ] is missing in an array")
  elseif take(document, "{[ \t]*") then
    local fields = {}
    if take(document, "}") then return fields end
    repeat
      read_pair(document, fields, depth)
    until not take(document, "[ \t]*,")
    return take(document, "[ \t]*}") and fields or fail(document, ", or } is missing in a table")
  elseif document.text:find("^[\"']", document.at) then
    return values.string(document, true)
  end
  return values.bare(document)
end

---Reads `[key]` or `[[key]]`.
---@param document toml.Document
---@param root table
---@return table # the one that the pairs after it go into
local function read_header(document, root)
  local is_list, origins = #take(document, "%[%[?") == 2, document.origins
  local key, into = read_key(document), root
  if not take(document, is_list and "%]%]" or "%]") then
    fail(document, "a table's name is not closed")
  end
  for i, part in ipairs(key) do
    local is_last = i == #key
    if into[part] == nil then
      into[part] = is_last and is_list and json.array({}) or {}
      origins[into[part]] = is_last and is_list and "tables" or "implied"
    end
    into = into[part]
    local origin = origins[into]
    if not origin or is_last and origin ~= (is_list and "tables" or "implied") then
      redefined(document, key)
    end
    if is_last and is_list then table.insert(into, {}) end
    into = origin == "tables" and into[#into] or into
  end
  origins[into] = "header"
  return into
end

---@param document toml.Document
---@return table
local function read_document(document)
  local root = {}
  local _, invalid = utf8.len(document.text)
  document.at = invalid or document.text:find("[\0-\8\11-\31\127]") or 0
  if document.at > 0 then
    fail(document, invalid and "the text is not UTF-8" or "a control character")
  end
  document.at = 1
  local current = root
  while true do
    skip_lines(document)
    if document.at > #document.text then return root end
    if document.text:find("^%[", document.at) then
      current = read_header(document, root)
    else
      read_pair(document, current, 0)
    end
    if not document.text:find("^[ \t]*[#\n]", document.at) then
      fail(document, "the line should end here")
    end
  end
end

---@param text string
---@return table?
---@return string? problem with its line
function M.decode(text)
  text = text:gsub("^\u{FEFF}", ""):gsub("\r\n", "\n")
  local ok, result = pcall(read_document, { text = text .. "\n", at = 1, origins = {} })
  if ok then return result end
  if type(result) ~= "table" then error(result, 0) end
  local _, breaks = text:sub(1, math.min(result.at, #text) - 1):gsub("\n", "")
  return nil, ("line %d: %s"):format(breaks + 1, result.problem)
end

return M ---@lazy
