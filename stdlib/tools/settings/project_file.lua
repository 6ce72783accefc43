-- The configuration file for the user at a shell, who need not name it. A hook never looks for one.

local adapters = require("agents.adapters")
local config = require("runtime.config.file")
local filesystem = require("base.filesystem")
local options = require("runtime.options")
local pathname = require("base.pathname")
local project = require("runtime.project")
local run = require("runtime.run")
local tables = require("base.tables")

local M = {}

M.SHARED, M.LOCAL = "luahook.json", "luahook.local.json"

---The project that the user is in: the one that the agent names, else the one around them.
---@return string
function M.root()
  local variable = run.agent.environment.project
  if variable and os.getenv(variable) then return project.folder() end
  return project.around(pathname.cwd())
end

---Whether a project is a pack's own repository, and has no configuration but the pack's.
---@param root string
---@return boolean
function M.is_pack(root)
  return filesystem.stat(root .. "/" .. M.SHARED) ~= nil
    and not filesystem.stat(root .. "/.claude/" .. M.SHARED)
    and not filesystem.stat(root .. "/.claude/policy.lua")
end

---Whether a file has a section for the script. One that cannot be read may have: its fault shows.
---@param name string
---@param script string
---@return boolean
local function names(name, script)
  if not filesystem.stat(name) then return false end
  local found = config.read(name)
  for _, section in ipairs(found and found.scripts or {}) do
    if pathname.below(project.locate(script), section.path) then return true end
  end
  return not found
end

---The file beside a script, or in the project, that names it; else the project's shared one. With no
---script and no shared file, it is a pack's own, the local one or the user's.
---@param scripts { path: string? }[]
---@param root string
---@return string?
local function find(scripts, root)
  for _, script in ipairs(scripts) do
    local p = pathname.absolute(script.path or "", root)
    for _, folder in ipairs(script.path and { pathname.dirname(p), root .. "/.claude" } or {}) do
      for _, name in ipairs({ M.SHARED, M.LOCAL }) do
        if names(folder .. "/" .. name, p) then return folder .. "/" .. name end
      end
    end
  end
  if M.is_pack(root) and not scripts[1] then return root .. "/" .. M.SHARED end
  local files = { ("%s/.claude/%s"):format(root, M.SHARED) }
  if not (scripts[1] or filesystem.stat(root .. "/.claude/policy.lua")) then
    local claude = adapters.part(adapters.default, "settings")
    files[2], files[3] =
      root .. "/.claude/" .. M.LOCAL, claude.folder("user", root) .. "/" .. M.SHARED
  end
  for _, file in ipairs(files) do
    if filesystem.stat(file) then return file end
  end
end

---A subcommand's options, completed from the project's file unless --config names another. They
---show what the scripts decide, so the file's audit log and dry run are left out.
---@param given runtime.Options
---@return runtime.Options # with a `problem` if the file has one
function M.apply(given)
  local line = tables.copy(given.line)
  local root = line.project and project.of(given) or M.root()
  line.config = line.config and pathname.absolute(pathname.from_home(line.config), pathname.cwd())
    or find(line.scripts, root)
  local completed = options.complete(line)
  completed.audit, completed.dry_run = line.audit, line.dry_run
  return completed
end

return M ---@lazy
