-- The luahook that a hook entry starts: how `init` names it, and whether it is new enough.

local child = require("base.child")
local config = require("runtime.config.file")
local host_os = require("host.os")
local npm = require("tools.settings.npm")
local pathname = require("base.pathname")
local shell = require("shell")
local starter = require("tools.settings.starter")

local M = {}

local LAUNCHER = npm.LAUNCHER

---The luahook on the agent's PATH. npx adds a folder to ours that the agent's lacks.
---@return string?
function M.on_path()
  for folder in (os.getenv("PATH") or "/usr/local/bin:/usr/bin:/bin"):gmatch("[^:]+") do
    local found = pathname.join(folder, "luahook")
    local usable = found:find("^/") and found:sub(-#LAUNCHER) ~= LAUNCHER
    if usable and child.is_program(found) then return found end
  end
end

---Why another luahook cannot run a hook entry that names a configuration file.
---@param program string
---@return string?
function M.unfit(program)
  if pathname.resolve(program) == host_os.executable() then return nil end
  local result = child.run({
    path = program,
    argv = { program, "--version" },
    environment = { "PATH=" .. (os.getenv("PATH") or ""), "HOME=" .. (os.getenv("HOME") or "") },
    cwd = pathname.cwd(), -- a version manager chooses by these
    stdin = "",
    seconds = 10,
    grace = 1,
  })
  local version = result and result.stdout:match("^luahook (%d+%.%d+%.%d+)")
  if not version then return program .. " does not identify itself as luahook with --version" end
  if config.sortable(version) < config.sortable(starter.REQUIRES) then
    return ("%s is version %s"):format(program, version)
  end
end

---A bare name serves every machine of a team, and so does the launcher of the project's own npm
---package. Where neither would start this luahook, it takes the path.
---@param project string
---@return string program
---@return string? note why it is a path of this machine
function M.choose(project)
  local own, launcher = host_os.executable() or "luahook", pathname.absolute(LAUNCHER, project)
  local modules = pathname.resolve(project .. "/node_modules")
  if modules and pathname.below(own, modules) and child.is_program(launcher) then
    return launcher
  end
  local found = M.on_path()
  local cause = not found and "luahook is not on PATH" or found and M.unfit(found)
  if not cause then return "luahook" end
  return own,
    ("%s, so the hook entries use %s. Put it on PATH and run luahook init again before you \z
    share them."):format(cause, own)
end

---Whether a shared entry starts luahook by a path that is particular to this machine.
---@param handler tools.Handler
---@return boolean
function M.is_personal(handler)
  local line = handler.line
  local path = line.program
  local is_literal = line.head == shell.quote(path) or handler.server ~= nil and not line.head
  return handler.source.scope == "project"
    and is_literal
    and path:find("^/") ~= nil
    and not (path:find("^/usr/") or path:find("^/opt/") or path:find("/node_modules/"))
end

return M ---@lazy
