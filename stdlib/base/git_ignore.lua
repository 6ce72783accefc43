-- Which files Git ignores, as gitignore(5) has it.

local git_settings = require("base.git_settings")
local glob = require("base.glob")
local pathname = require("base.pathname")

---@class base.IgnoreRule
---@field matches fun(path: string, name: string): boolean
---@field folders_only boolean
---@field ignores boolean false after a `!`

---@class base.Ignores
---@field root string
---@field read fun(path: string): string?
---@field rules table<string, base.IgnoreRule[]> those in force in each folder, the weakest first
local Ignores = {}
Ignores.__index = Ignores

---@param pattern string
---@param folder string where it starts
---@return fun(path: string, name: string): boolean
local function matcher(pattern, folder)
  if not pattern:find("/", 1, true) then
    local test = glob.matcher(pattern)
    return function(_, name) return test(name) end
  end
  local last = pathname.basename(pattern)
  local test = last ~= "**" and glob.matcher(last)
  return function(path, name)
    if test and not test(name) then return false end
    local heights = glob.heights(path, "/" .. pattern:gsub("^/", ""), { folder })
    return heights[0] or not test and next(heights) ~= nil -- `/**` takes in every depth
  end
end

---@param rules base.IgnoreRule[] to add to
---@param text string?
---@param folder string
local function add_rules(rules, text, folder)
  for line in (text or ""):gsub("^\u{FEFF}", ""):gmatch("[^\r\n]+") do
    local sign, pattern, slash = line:gsub("([^\\]) +$", "%1"):match("^(!?)(.-)(/?)$")
    if not line:find("^#") and pattern ~= "" then
      table.insert(
        rules,
        { matches = matcher(pattern, folder), folders_only = slash ~= "", ignores = sign == "" }
      )
    end
  end
end

---@param root string
---@param repository base.Repository? nil if there is none yet
---@param read fun(path: string): string? gives a file's text
---@return base.Ignores
function Ignores.new(root, repository, read)
  local rules, named = {}, git_settings.read(repository)["core.excludesfile"]
  local own = named and pathname.from_home(named[#named]) or git_settings.user_folder() .. "/ignore"
  add_rules(rules, read(pathname.absolute(own, root)), root)
  add_rules(
    rules,
    read((repository and repository.common_dir or root .. "/.git") .. "/info/exclude"),
    root
  )
  return setmetatable(
    { root = root, read = read, rules = { [pathname.dirname(root)] = rules } },
    Ignores
  )
end

---@param folder string the root, or one below it
---@return base.IgnoreRule[]
function Ignores:rules_in(folder)
  if not self.rules[folder] then
    local outer, text = self:rules_in(pathname.dirname(folder)), self.read(folder .. "/.gitignore")
    self.rules[folder] = text and table.move(outer, 1, #outer, 1, {}) or outer
    add_rules(self.rules[folder], text, folder)
  end
  return self.rules[folder]
end

---Whether a rule ignores this very path. The folders above it are not looked at.
---@param path string below the root
---@param is_folder boolean
---@return boolean
function Ignores:names(path, is_folder)
  local rules, name = self:rules_in(pathname.dirname(path)), pathname.basename(path)
  for i = #rules, 1, -1 do
    local rule = rules[i]
    if (is_folder or not rule.folders_only) and rule.matches(path, name) then
      return rule.ignores
    end
  end
  return false
end

---Whether a path is ignored, or lies in a folder that is.
---@param path string
---@param is_folder boolean
---@return boolean
function Ignores:covers(path, is_folder)
  if path == self.root or not pathname.below(path, self.root) then return false end
  return self:covers(pathname.dirname(path), true) or self:names(path, is_folder)
end

return Ignores ---@lazy
