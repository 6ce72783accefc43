-- A glob in --allow-run. It stands for programs in the project, and for no others.

local glob = require("base.glob")
local pathname = require("base.pathname")
local project = require("runtime.project")

---Whether all of a relative path matches. `**` is any number of folders.
---@param pattern string each part ends in a slash
---@param p string the same
---@return boolean
local function matches(pattern, p)
  local wanted, rest = pattern:match("^(.-)/(.*)")
  local name, deeper = p:match("^(.-)/(.*)")
  if wanted == "**" then return matches(rest, p) or name ~= nil and matches(pattern, deeper) end
  if not wanted or not name then return wanted == name end
  return glob.name_matches(wanted, name) and matches(rest, deeper)
end

---The program itself may be a link to anywhere, as in a Python environment; its folder may not.
---@param granted string
---@param program string absolute
---@return boolean
return function(granted, program)
  local folder, located = project.folder(), project.locate(program)
  local pattern = pathname.normalise(pathname.from_home(granted))
  pattern = (pathname.below(pattern, folder) or pattern) .. "/"
  local plain = program == pathname.normalise(program)
  for _, root in ipairs(project.roots()) do
    local real = pathname.below(located, root)
    local spelt = plain and (pathname.below(program, root) or pathname.below(program, folder))
    if real and (matches(pattern, real .. "/") or spelt and matches(pattern, spelt .. "/")) then
      return true
    end
  end
  return false
end
