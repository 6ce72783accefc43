-- Text that a shell reads as exactly these words.

local check = require("base.check")
local scanner = require("shell.parse.scanner")

local M = {}

---@param word string
---@return string
local function quote_word(word)
  if word:find("\0", 1, true) then
    check.misuse("shell.quote: a shell word cannot contain a NUL byte")
  end
  if word:find("^[%w_@%%+:,./-]+$") and not scanner.KEYWORDS[word] then return word end
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

---@param value any a word, or a list of them
---@return string
function M.words(value)
  if type(value) ~= "table" then
    return quote_word(check.expect(value, "string", "shell.quote: the word"))
  end
  local words = {}
  for i, word in ipairs(value) do
    words[i] = quote_word(check.expect(word, "string", "shell.quote: a word"))
  end
  return table.concat(words, " ")
end

return M ---@lazy
