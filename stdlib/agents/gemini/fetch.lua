-- Gemini CLI's `web_fetch` finds its URLs among the words of a prompt. Where a setting makes it
-- fetch directly, it has `url` in place of that.

local json = require("base.json")
local tables = require("base.tables")

local M = {}

---What parts words there, beyond ASCII.
-- stylua: ignore
local WIDE = tables.set({
  "\u{A0}", "\u{1680}", "\u{2028}", "\u{2029}", "\u{202F}", "\u{205F}", "\u{3000}", "\u{FEFF}",
})

---@param prompt string
---@param visit fun(url: string): string? may give another in its place
---@return string
local function each_url(prompt, visit)
  local plain = prompt:gsub("[\xC2-\xEF][\x80-\xBF]+", function(character)
    return (WIDE[character] or character:find("^\xE2\x80[\x80-\x8A]$")) and " " -- U+2000 to U+200A
  end)
  return (plain:gsub("%S+", function(word) return word:find("://", 1, true) and visit(word) end))
end

---@param input table
---@return string[]
local function urls_in(input)
  local urls = json.array({})
  if type(input.prompt) == "string" then
    each_url(input.prompt, function(url) urls[#urls + 1] = url end)
  end
  if type(input.url) == "string" then urls[#urls + 1] = input.url end
  return urls
end

---Gives the input the dialect's `url` and `urls`.
---@param input table
---@return string? lack
function M.read(input)
  if type(input.prompt or input.url) ~= "string" then
    return "web_fetch needs prompt, as a string"
  end
  input.urls = urls_in(input)
  input.url = input.urls[1]
end

---Puts the URLs that a script has changed where the tool looks for them.
---@param input table rewritten
---@param original table the input as it came
---@return table
function M.own_input(input, original)
  local old, new, own = urls_in(original), {}, tables.copy(input)
  for i, url in ipairs(old) do
    local given = i == 1 and input.url ~= url and input.url
      or type(input.urls) == "table" and (input.urls[i] or "")
    if type(given) == "string" and given ~= url then new[url] = given end
  end
  if type(own.prompt) == "string" then
    own.prompt = each_url(own.prompt, function(url) return new[url] end)
  end
  own.url, own.urls = new[original.url] or original.url, nil
  return own
end

return M ---@lazy
