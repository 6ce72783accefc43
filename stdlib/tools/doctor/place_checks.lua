-- The checks that `luahook doctor` makes on a hook entry's paths: that they mean the same files
-- wherever the agent starts.

local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local upgrade = require("tools.init.upgrade")

---@param given table
---@return string? # a path on the hook entry that is taken from the project
local function relative_path(given)
  local paths = { given.config }
  for _, script in ipairs(given.scripts) do
    paths[#paths + 1] = script.path
  end
  for _, path in ipairs(paths) do
    if not pathname.from_home(path):find("^/") then return path end
  end
end

---The agent reads local settings from subfolders and worktrees too, and names those as the project.
---@param visit tools.Visit
---@param handler tools.Handler
---@param complain tools.Complaint
---@return boolean # whether the entry works from here
local function check_local(visit, handler, complain)
  local line = handler.line --[[@as tools.HookCommand]]
  local given = line.given
  if given.config and not (given.scripts[1] or given.project) then return true end -- it is looked for above
  local named = table.concat(line.written or {}, " "):find("CLAUDE_PROJECT_DIR", 1, true)
  local own = handler.source.settings.file("local", line.options.project) --[[@as string]]
  local fault
  if not filesystem.stat(line.options.project) then
    fault = ("the hook cannot start: its project %s no longer exists"):format(line.options.project)
  elseif line.given.project and pathname.resolve(handler.source.file) ~= pathname.resolve(own) then
    fault = ("the hook entry runs the policy of another project, %s"):format(line.options.project)
  elseif named or relative_path(line.given) and not (line.given.project or ""):find("^[/~]") then
    fault =
      "if the agent starts in a subfolder or a worktree, the script is not found, and the hook \z
        fails"
  end
  if not fault then return true end
  if upgrade.is_from_init(handler) or not given.scripts[1] then
    complain(fault, "run luahook init" .. visit:needs_init(handler))
    visit.outdated["local"] = handler.source.root
  else
    complain(
      fault,
      "set --project to the project's absolute path, and make the script's path relative to it"
    )
  end
  return false
end

---@param visit tools.Visit
---@param handler tools.Handler
---@param complain tools.Complaint
---@return boolean # whether they do
return function(visit, handler, complain)
  local given, scope = handler.line.given, handler.source.scope
  if scope == "local" then return check_local(visit, handler, complain) end
  local path = scope ~= "project"
    and not (given.project or ""):find("^[/~]")
    and relative_path(given)
  if not path then return true end
  local fault = ("%s is relative, so it is looked up in each project, and the hook fails where it \z
    is missing"):format(path)
  complain(fault, "use its absolute path")
  return false
end
