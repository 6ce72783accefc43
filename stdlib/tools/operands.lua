-- What a subcommand makes of an argument that is no flag, and of their absence.

local bundle = require("runtime.bundle")
local fakes = require("tools.testing.fakes")
local filesystem = require("base.filesystem")
local options = require("runtime.options")
local pathname = require("base.pathname")
local project = require("runtime.project")
local project_file = require("tools.settings.project_file")

local M = {}

---For the user at a shell, a script is where the shell would find it, or ready-made.
---@param given runtime.Options
---@param argument string
---@return string? problem
function M.script(given, argument)
  if not options.is_word(argument) then
    table.insert(given.scripts, { path = project.absolute(argument, pathname.cwd()) })
  elseif bundle.script(argument) then
    table.insert(given.scripts, { code = ("use(%q)"):format(argument) })
  else
    return bundle.no_script(argument) .. "; a script path must end in .lua or contain a /"
  end
end

---Adds to `operands`.
---@param given runtime.Options
---@param argument string
function M.word(given, argument)
  given.operands = given.operands or {}
  table.insert(given.operands, argument)
end

---Whether a script can only work in the background, since it reads the verdict.
---@param text string?
---@param path string? the script's
---@return boolean
function M.needs_background(text, path)
  local has_own = path and filesystem.stat(pathname.dirname(path) .. "/lib/verdict.lua")
  if not text or has_own or text:find("%.later%s*%(") then return false end
  return text:gsub("%-%-[^\n]*", ""):find("require[%s(]*[\"']verdict[\"']") ~= nil
end

---Marks such scripts among those that are named, so that they need no section yet.
---@param given runtime.Options
function M.find_background(given)
  for _, script in ipairs(given.listed and {} or given.scripts) do
    script.background = M.needs_background(script.code or filesystem.read(script.path), script.path)
      or nil
  end
end

---Enters the project that the user is in, and completes the options from its configuration file.
---With no script there either, the script is the project's policy.
---@param given runtime.Options
---@return runtime.Options
function M.in_project(given)
  local named = given.line.project and pathname.from_home(given.line.project)
  local root = named and pathname.absolute(named, pathname.cwd()) or project_file.root()
  fakes.enter(root)
  given.line.project = nil
  for _, script in ipairs(given.line.scripts) do -- a pack's own file only asks for grants
    local host = script.path and project.locate(script.path):match("^(.*/%.claude)/packs/")
    given.line.config = given.line.config or host and host .. "/" .. project_file.SHARED
  end
  given = project_file.apply(given)
  local policy = root .. "/.claude/policy.lua"
  if not (given.scripts[1] or given.listed) and filesystem.stat(policy) then
    given.scripts = { { path = policy } }
  end
  M.find_background(given)
  return given
end

return M ---@lazy
