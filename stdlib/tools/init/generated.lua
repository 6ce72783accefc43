-- The files that `luahook init` keeps beside the scripts: editors' types, and what Git ignores.

local editor_types = require("tools.settings.editor_types")
local filesystem = require("base.filesystem")
local repositories = require("base.repository")
local schema = require("tools.settings.schema")
local starter = require("tools.settings.starter")
local tables = require("base.tables")

---A new .gitignore ignores itself too, since `init` writes it again in each clone.
---@param plan tools.Plan
---@param folder string
local function ignore(plan, folder)
  local name = folder .. "/.gitignore"
  local old = plan:text(name) or "# Written by luahook init.\n/.gitignore\n"
  local text, newline, listed = old, old:match("\r\n") or "\n", {}
  for line in old:gmatch("[^\r\n]+") do
    listed[line:match("^/?(.-)/?%s*$")] = true
  end
  for _, pattern in ipairs(starter.IGNORED) do
    if not listed[pattern:match("^/(.-)/?$")] then
      text = text .. (text:find("[^\n]$") and newline or "") .. pattern .. newline
    end
  end
  plan:put(name, text)
end

---@param plan tools.Plan
---@param setup tools.Setup
return function(plan, setup)
  plan:create(setup.folder .. "/.luarc.json", starter.LUARC)
  local types = editor_types()
  types["luahook.schema.json"] = schema
  for _, name in ipairs(tables.keys(types)) do
    plan:put(setup.folder .. "/luahook-types/" .. name, types[name])
  end
  if setup.scope == "user" then return end
  ignore(plan, setup.folder)
  if setup.mirror then ignore(plan, setup.mirror.file:match("^(.*)/")) end
  local repository = plan:changed()[1] and repositories.find(setup.project)
  if
    repository
    and (filesystem.read(repository.git_dir .. "/index") or ""):find(
      ".claude/luahook-types/",
      1,
      true
    )
  then
    plan:note(
      "Git tracks the generated editor types. To stop that: git rm -r --cached .claude/luahook-types"
    )
  end
end
