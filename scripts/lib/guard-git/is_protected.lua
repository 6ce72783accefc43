-- Whether a branch is protected. One that is only partly known may be, unless its beginning rules that out.

local git = require("git")
local re = require("re")
local shell = require("shell")

---@param globs string[]
---@param branch string a shape
---@return boolean
local function is_among(globs, branch)
  local head = branch:match("^([^\0]*)\0")
  for _, glob in ipairs(globs) do
    local plain = glob:match("^[^*]*")
    if head and (plain:sub(1, #head) == head or plain ~= glob and head:sub(1, #plain) == plain) then
      return true
    end
    if re.test(branch, "^" .. re.escape(glob):gsub("\\%*", ".*") .. "$") then return true end
  end
  return false
end

---@param options table
---@param folder string a shape
---@param branch string a shape
---@return boolean
return function(options, folder, branch)
  if options.protected then return is_among(options.protected, branch) end
  local defaults = git.default_branches(shell.is_known(folder) and folder or nil) or {}
  return is_among({ "main", "master", table.unpack(defaults) }, branch)
end
