-- Which families of rules can meet which commands and tools, so that a call loads no others.

local index = {
  families = { "code", "databases", "devices", "files", "git", "infrastructure", "system" },
  programs = {}, ---@type table<string, table<string, string>> # by family: the words of which each needs one
  tools = {}, ---@type table<string, string> # by family: their names, as in a pattern
}

---@param list string?
---@param more string
---@return string
local function either(list, more)
  if list == "*" or more == "*" then return "*" end
  return list and list .. "|" .. more or more
end

---@param programs table<string, string>
---@param pattern string
local function add(programs, pattern)
  local word = pattern:match(" ([%a/]%S*)") or "*"
  for name in pattern:match("%S+"):lower():gmatch("[^|]+") do
    name = name:match("^(%a+)%A*%*$") or name -- mkfs.* goes under mkfs
    programs[name] = either(programs[name], word)
  end
end

for _, family in ipairs(index.families) do
  index.programs[family] = {}
  for _, rule in ipairs(require("guard-shell.rules." .. family).rules) do
    index.tools[family] = rule.tool and either(index.tools[family], rule.tool)
      or index.tools[family]
    for _, pattern in ipairs(type(rule.match) == "table" and rule.match or { rule.match }) do
      add(index.programs[family], pattern)
    end
  end
end

return index
