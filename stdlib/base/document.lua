-- A JSON file that people edit, such as an agent's settings.

local file = require("host.file")
local filesystem = require("base.filesystem")
local json = require("base.json")

local M = {}

---The text with spaces in place of its comments, so that all else keeps its position.
---@param text string
---@return string
function M.uncommented(text)
  local parts, from, at = {}, 1, text:find('["/]')
  while at do
    local comment = text:match("^//[^\r\n]*", at) or text:match("^/%*.-%*/", at)
    local stop = at + (comment and #comment or 1)
    if comment then
      parts[#parts + 1], from = text:sub(from, at - 1) .. comment:gsub("[^\r\n]", " "), stop
    elseif text:sub(at, at) == '"' then
      repeat
        local mark, after = text:match('(["\\])()', stop)
        stop = (after or #text + 1) + (mark == "\\" and 1 or 0)
      until mark ~= "\\"
    end
    at = text:find('["/]', stop)
  end
  return table.concat(parts) .. text:sub(from)
end

---What a file holds. One that is missing or blank is an empty object.
---@param name string
---@param text string?
---@return table? value
---@return string text or the problem
function M.decode(name, text)
  if not text or not text:gsub("^\u{FEFF}", ""):find("%S") then return {}, "{}\n" end
  local value, problem = json.decode(text)
  if json.type(value) == "object" then return value, text end
  return nil,
    ("%s: %s"):format(name, problem and "not valid JSON: " .. problem or "not a JSON object")
end

---A file's text. It opens nothing but a regular file: a FIFO would wait for a writer.
---@param name string
---@return string? text
---@return string? problem none if it is just missing
function M.text(name)
  local status = filesystem.stat(name)
  if status and status.type ~= "file" then return nil, name .. ": not a regular file" end
  local text, problem, errno = filesystem.read(name)
  return text, problem and errno ~= file.ENOENT and "cannot read " .. problem or nil
end

---@param name string
---@return table? value
---@return string text or the problem
function M.read(name)
  local text, problem = M.text(name)
  if problem then return nil, problem end
  return M.decode(name, text)
end

---The value at a path. Raises if something on the way has the wrong type.
---@param value any
---@param path (string|integer)[]
---@param wanted "object"|"array"
---@return table?
function M.get(value, path, wanted)
  for i, key in ipairs(path) do
    value = value[key]
    if value == nil then return nil end
    local needed = not path[i + 1] and wanted
      or type(path[i + 1]) == "string" and "object"
      or "array"
    if json.type(value) ~= needed then
      error(
        ("%s must be an %s, not %s"):format(table.concat(path, ".", 1, i), needed, json.type(value)),
        0
      )
    end
  end
  return value
end

return M ---@lazy
