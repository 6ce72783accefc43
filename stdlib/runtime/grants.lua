-- What a script may reach. Grants come from the command line alone, and paths are
-- compared with their symlinks resolved.

local path = require("path")
local run = require("runtime.run")

local M = {}

local OPEN_VARIABLES = {
  HOME = true,
  USER = true,
  TMPDIR = true,
  CLAUDECODE = true,
  CLAUDE_CODE_CHILD_SESSION = true,
  CLAUDE_CODE_REMOTE = true,
  CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS = true,
  CLAUDE_CODE_SESSION_ID = true,
  CLAUDE_CODE_STOP_HOOK_BLOCK_CAP = true,
  CLAUDE_EFFORT = true,
  CLAUDE_ENV_FILE = true,
  CLAUDE_PID = true,
  CLAUDE_PLUGIN_DATA = true,
  CLAUDE_PLUGIN_ROOT = true,
  CLAUDE_PROJECT_DIR = true,
}

---Raises, naming the flag that is missing.
---@param kind string
---@param what string
local function refuse(kind, what)
  local flag = ("--allow-%s=%s"):format(kind, what)
  run.note("missing", flag)
  run.misuse("missing grant: the hook's command line needs %s", flag)
end

---@param kind "env"|"export"
---@param name string
function M.check_name(kind, name)
  for _, granted in ipairs(run.options.grants[kind] or {}) do
    if granted == "*" or granted == name then return end
  end
  refuse(kind, name)
end

---@param name any
---@return string?
function M.getenv(name)
  run.expect(name, "string", "os.getenv: the name")
  local open = OPEN_VARIABLES[name] or name:find("^TERM") or name:find("^CLAUDE_PLUGIN_OPTION_")
  if not open or name:find("[%z=]") then M.check_name("env", name) end
  return os.getenv(name)
end

---The places that a granted path stands for: a relative one, in each root of the project.
---@param granted string
---@return string[]
local function places(granted)
  granted = require("shell.place").from_home(granted)
  if granted:sub(1, 1) == "/" then return { granted } end
  local list = path.roots()
  for i, root in ipairs(list) do
    list[i] = root .. "/" .. granted
  end
  return list
end

---@param target string resolved
---@param granted string
---@return boolean
local function covers(granted, target)
  if granted == "*" then return true end
  for _, place in ipairs(places(granted)) do
    local resolved = path.resolve(place)
    if resolved and path.relative(target, resolved):gsub("/.*", "") ~= ".." then return true end
  end
  return false
end

---Raises unless the script may read or write there.
---@param kind "read"|"write"
---@param target string resolved
function M.check_path(kind, target)
  for _, granted in ipairs(run.options.grants[kind] or {}) do
    if covers(granted, target) then return end
  end
  if kind == "read" then
    if covers(".", target) then return end
    for _, field in ipairs({ "transcript_path", "agent_transcript_path" }) do
      local named = run.event[field]
      if type(named) == "string" and path.resolve(named) == target then return end
    end
  end
  refuse(kind, target)
end

---Raises unless the script may run the program.
---@param name string as the script gave it
---@param program string? its absolute path, if it was found
---@param which fun(name: string): string? looks on the hook's own PATH
function M.check_program(name, program, which)
  local resolved = program and path.resolve(program)
  for _, granted in ipairs(run.options.grants.run or {}) do
    local bare = not granted:find("/", 1, true)
    if granted == "*" or bare and granted == name then return end
    for _, place in ipairs(bare and { which(granted) } or places(granted)) do
      -- One file can be many programs, told apart by name, so that must agree too.
      local same_name = path.basename(place) == path.basename(name)
      if same_name and resolved and path.resolve(place) == resolved then return end
    end
  end
  local project = path.project()
  local own = program and name:find("/", 1, true) and path.relative(program, project)
  refuse("run", own and not own:find("^%.%./") and (own:find("/") and own or "./" .. own) or name)
end

return M
