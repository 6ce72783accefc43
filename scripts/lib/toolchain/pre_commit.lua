-- The files that a project's pre-commit hooks leave out. It reads YAML's block style only.

local choice = require("toolchain.choice")
local path = require("path")
local re = require("re")
local signs = require("toolchain.config_patterns")

local pre_commit = {}

---A key, and the rest of its line.
local FIELD = [[(?m)^(?<indent> *)(?<dash>- +)?(?<key>\w+):(?<value>.*)]]
local WANTED = { id = true, entry = true, files = true, exclude = true }

---@param text string what follows a key's colon
---@param anchors table<string, string>
---@return string
local function scalar(text, anchors)
  local anchor, rest = text:match("^%s*&(%S+)(.*)")
  text = (rest or text):match("^%s*(.-)%s*$")
  local single, double =
    re.match(text, [[^'((?:[^']|'')*)']]), re.match(text, [[^"((?:[^"\\]|\\.)*)"]])
  local value = single and single[1]:gsub("''", "'")
    or double and double[1]:gsub('\\([\\"])', "%1")
    or text:match("^[|>][^\n]*\n%s*(.*)")
    or anchors[text:match("^%*(%S+)")]
    or text:gsub("%s+#[^\n]*", "")
  if anchor then anchors[anchor] = value end
  return value
end

---@param text string
---@return table<string, string> top the settings for all hooks
---@return table<string, string>[] items the hooks, among the other items of lists
local function read(text)
  local top, items, anchors = {}, { {} }, {}
  local field, _, last = re.match(text, FIELD)
  while field do
    local depth = #field.indent + #(field.dash or "")
    if (field.dash or "") ~= "" then items[#items + 1] = {} end
    if WANTED[field.key] then
      local more = re.match(text:sub(last + 1), ([[\A(?:\n+ {%d}.*)*]]):format(depth + 1))[0]
      local owner = depth == 0 and top or items[#items]
      owner[field.key], last = scalar(field.value .. more, anchors), last + #more
    end
    field, _, last = re.match(text, FIELD, last + 1)
  end
  return top, items
end

---A pattern that PCRE2 cannot read leaves nothing out.
---@param settings table<string, string>
---@param name string
---@return boolean
local function omits(settings, name)
  local valid, omitted = pcall(
    function()
      return not re.test(name, settings.files or "") or re.test(name, settings.exclude or "^$")
    end
  )
  return valid and omitted
end

---Whether the tool has hooks, and none of them would get the file.
---@param tool toolchain.Tool
---@param file string
---@return boolean
function pre_commit.excludes(tool, file)
  local root = choice.root_of(file)
  local top, items = read((choice.text(root .. "/" .. signs.PRE_COMMIT):gsub("\r", "")))
  local own = "(?<![a-z])(?:" .. (tool.hook or re.escape(tool.name or tool[1])) .. ")(?![a-z])"
  local name, has_hook = path.relative(file, root), false
  for _, item in ipairs(items) do
    if item.id and re.test(item.id .. "\n" .. (item.entry or ""), own) then
      if not (omits(top, name) or omits(item, name)) then return false end
      has_hook = true
    end
  end
  return has_hook
end

return pre_commit
