-- JSON's strings and numbers, where they take more than quotes. The usual answer has none.

local M = {}

local ESCAPES = setmetatable({ ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }, {
  __index = function(_, c) return ("\\u%04x"):format(c:byte()) end,
})

---@param text string
---@return string
function M.quote(text)
  text = text:gsub('[\0-\31"\\]', ESCAPES)
  return '"' .. require("runtime.text").utf8(text) .. '"'
end

---The fewest digits, from 15, that read back as the same double.
---@param number number
---@return string
function M.numeral(number)
  if math.type(number) == "integer" or 1 / number == -1 / 0 then return tostring(number) end
  if number - number ~= 0 then error("JSON cannot hold " .. number, 0) end
  local text
  for digits = 15, 17 do
    text = ("%." .. digits .. "g"):format(number)
    if tonumber(text) + 0.0 == number then break end
  end
  return text
end

return M
