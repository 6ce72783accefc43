-- The project of a run: where relative paths start, and which folders count as its own.

local adapters = require("agents.adapters")
local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local repositories = require("base.repository")
local run = require("runtime.run")

local M = {}

---The project that a folder lies in: the nearest with a .claude of its own, up to the root of the
---repository; else that root, or the folder itself.
---@param start string absolute
---@return string
function M.around(start)
  local repository, home = repositories.find(start), pathname.in_variable("HOME")
  local folder = pathname.resolve(start) or start
  home = home and pathname.resolve(home)
  while folder ~= "/" and folder ~= home and folder ~= (repository and repository.root) do
    if filesystem.stat(folder .. "/.claude") then return folder end
    folder = pathname.dirname(folder)
  end
  return repository and repository.root or start
end

---The folder that the agent names, else the working directory. An agent that has no variable
---for it reads its settings at the root of the repository.
---@param agent agents.Adapter
---@return string
local function agents_folder(agent)
  local variable = agent.environment.project
  if variable then
    return pathname.in_variable(variable)
      or pathname.absolute(os.getenv(variable) or "", pathname.cwd())
  end
  local repository = repositories.find(pathname.cwd())
  return repository and repository.root or M.around(pathname.cwd())
end

---The project of a command line.
---@param options runtime.Options
---@return string
function M.of(options)
  local given = options.project and pathname.from_home(options.project)
  if given and given:sub(1, 1) == "/" then return pathname.absolute(given, "/") end
  local folder = agents_folder(options.agent and adapters.named(options.agent) or run.agent)
  return given and pathname.absolute(given, folder) or folder
end

---@return string # the project of this run
function M.folder() return M.of(run.options or {}) end

---A leading `~` is the home folder. It leaves `..` in place: only the file system knows where that
---leads.
---@param p string
---@param base string? default: the project
---@return string
function M.absolute(p, base)
  p = pathname.from_home(p)
  return pathname.absolute(p, p:sub(1, 1) == "/" and "/" or base or M.folder())
end

---One name for a script, however its folder is reached. The script itself may be a link.
---@param p string absolute
---@return string
function M.locate(p)
  local folder, name = p:match("^(.*/)(.*)")
  return pathname.join(pathname.resolve(folder) or folder, name)
end

---@return string # the name or path of the shell that runs the agent's commands
function M.shell()
  for _, variable in ipairs(run.agent.environment.shell) do
    local shell = os.getenv(variable)
    if shell and shell ~= "" then return shell end
  end
  return "bash"
end

---The agent's working directory, or the project if the event names none.
---@return string
function M.cwd() return M.absolute(type(run.event.cwd) == "string" and run.event.cwd or ".") end

---The project, resolved, and its counterpart in the worktree of the same repository that holds the
---event's `cwd`. The list is shared: leave it as it is.
---@type fun(): string[]
M.roots = run.once(function()
  local folder, cwd = M.folder(), M.cwd()
  local root = pathname.resolve(folder) or folder
  if cwd == folder or cwd == root then return { root } end
  return { root, repositories.counterpart(root, cwd) }
end)

return M ---@lazy
