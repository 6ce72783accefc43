-- What a script may reach. Grants come from the command line and the configuration file that it
-- names, and paths are compared with their symlinks resolved.

local check = require("base.check")
local packs = require("runtime.config.packs")
local pathname = require("base.pathname")
local project = require("runtime.project")
local run = require("runtime.run")
local state_home = require("base.state_home")
local tables = require("base.tables")

local M = {}

---They name only the user and some places.
-- stylua: ignore
local OPEN_VARIABLES = tables.set({
  "HOME", "USER", "TMPDIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME",
  "CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "CURSOR_CONFIG_DIR", "GEMINI_CLI_HOME",
})

---The script that the command line started. What it uses runs on its grants, and on no others.
---@return runtime.Script?
local function outermost()
  local script = run.script
  while script and script.caller do
    script = script.caller
  end
  return script
end

---The grants of one kind that a script has: the run's, and its own in the configuration file.
---A pack's script has only those that were accepted for the pack.
---@param options runtime.Options
---@param kind string
---@param script string? its absolute path
---@return string[]
function M.of(options, kind, script)
  local pack = script and options.packs and packs.holding(options.packs, project.locate(script))
  if pack then return tables.copy(pack.grants[kind] or {}) end
  local list = tables.slice(options.grants[kind] or {}, 1)
  if not script then return list end
  for _, entry in ipairs(options.entries or {}) do
    local own = entry.grants[kind]
    local place = own and pathname.resolve(entry.path)
    if
      place and (pathname.below(project.locate(script), place) or pathname.resolve(script) == place)
    then
      tables.extend(list, own)
    end
  end
  return list
end

---@return string? # the path of the script whose grants apply, if it is a file
local function running_file()
  local script = outermost()
  return script and script.folder and not script.builtin and script.name or nil
end

---@param kind string
---@return string[] # the running script's
local function held(kind) return M.of(run.options, kind, running_file()) end

---@return runtime.Pack? # the one whose script is running
local function running_pack()
  local script = run.options.packs and outermost()
  return script and script.folder and packs.holding(run.options.packs, script.name) or nil
end

---Raises, naming the flag that is missing.
---@param kind string
---@param what string
local function refuse(kind, what)
  local flag, config = ("--allow-%s=%s"):format(kind, what), run.options.config
  run.record("missing", flag)
  local pack = running_pack()
  if pack then
    local form =
      "missing grant %s: the pack %s must request it, and the user must accept it with luahook \z
        pack update"
    check.misuse(form, flag, pack.name)
  end
  if not config then check.misuse("missing grant: the hook's command line needs %s", flag) end
  local script = running_file()
  local section = script and " for " .. pathname.basename(script) or ""
  local item = ('"%s"'):format(what)
  if kind == "write" or kind == "read" then
    local inside = pathname.below(what, project.roots()[1])
    item = ('"%s", or a folder above it,'):format(inside == "" and "." or inside or what)
  end
  check.misuse('missing grant %s: add %s to "allow-%s"%s in %s', flag, item, kind, section, config)
end

---@param kind "env"|"export"
---@param name string
function M.check_name(kind, name)
  for _, granted in ipairs(held(kind)) do
    if granted == "*" or granted == name then return end
  end
  refuse(kind, name)
end

---Raises unless the script may send a request there. A grant with no port is for any.
---@param host string in lower case; in brackets for IPv6
---@param port integer
---@param has_port boolean whether the address names it
function M.check_host(host, port, has_port)
  for _, granted in ipairs(held("net")) do
    local name, only = granted:lower():match("^(.*):(%d+)$")
    name = name or granted:lower()
    local domain = name:match("^%*(%..+)")
    local is_named = name == "*" or name == host or domain and host:sub(-#domain) == domain
    if is_named and (tonumber(only) or port) == port then return end
  end
  refuse("net", has_port and host .. ":" .. port or host)
end

---@param name any
---@return string?
function M.getenv(name)
  check.expect(name, "string", "os.getenv: the name")
  local own = run.agent.environment
  local open = OPEN_VARIABLES[name]
    or name:find("^TERM")
    or own.open[name]
    or name:find("^" .. own.open_prefix)
  if not open or name:find("[%z=]") then M.check_name("env", name) end
  return os.getenv(name)
end

---The places that a granted path stands for: a relative one, in each root of the project.
---@param granted string
---@return string[]
local function places(granted)
  granted = pathname.from_home(granted)
  if granted:sub(1, 1) == "/" then return { granted } end
  local list = {}
  for i, root in ipairs(project.roots()) do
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
    local resolved = pathname.resolve(place)
    if resolved and pathname.below(target, resolved) then return true end
  end
  return false
end

---Whether the script may read or write there.
---@param kind "read"|"write"
---@param target string resolved
---@return boolean
function M.allows_path(kind, target)
  for _, root in
    ipairs(kind == "read" and run.agent.name == "cursor" and run.event.workspace_roots or {})
  do
    if pathname.below(target, pathname.resolve(root) or root) then return true end
  end
  if kind == "read" and covers(".", target) then return true end
  for _, granted in ipairs(held(kind)) do
    if covers(granted, target) then return true end
  end
  if kind == "write" then return false end
  for _, field in ipairs({ "transcript_path", "agent_transcript_path" }) do
    local named = run.event[field]
    if type(named) == "string" and pathname.resolve(project.absolute(named)) == target then
      return true
    end
  end
  return false
end

---Raises unless the script may read or write there.
---@param kind "read"|"write"
---@param target string resolved
function M.check_path(kind, target)
  if not M.allows_path(kind, target) then refuse(kind, target) end
  local pack = kind == "write" and running_pack()
  if not pack or pathname.below(target, pack.folder) then return end
  for _, place in ipairs({
    run.options.config,
    pathname.dirname(run.options.config),
    (state_home()),
  }) do
    if pathname.below(target, pathname.resolve(place) or place) then -- it could grant itself more
      check.misuse("the pack %s may not write %s, which configures the hooks", pack.name, target)
    end
  end
end

---Raises unless the script may run the program.
---@param name string as the script gave it
---@param program string? its absolute path, if it was found
---@param which fun(name: string): string? looks on the hook's own PATH
function M.check_program(name, program, which)
  local resolved = program and pathname.resolve(program)
  for _, granted in ipairs(held("run")) do
    local bare = not granted:find("/", 1, true)
    if granted == "*" or bare and granted == name then return end
    for _, place in ipairs(bare and { which(granted) } or places(granted)) do
      -- One file can be many programs, told apart by name, so that must agree too.
      local same_name = pathname.basename(place) == pathname.basename(name)
      if same_name and resolved and pathname.resolve(place) == resolved then return end
    end
    local globbed = not bare and granted:find("[*?[]")
    if globbed and program and require("runtime.sandbox.program_glob")(granted, program) then
      return
    end
  end
  local own = program and name:find("/", 1, true) and pathname.relative(program, project.folder())
  refuse("run", own and not own:find("^%.%./") and (own:find("/") and own or "./" .. own) or name)
end

return M ---@lazy
