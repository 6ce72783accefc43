-- The entry that `init` writes, on a branch from before the project had luahook. Refusing every
-- call there would also refuse the switch back, so the default guards run instead.

local adapters = require("agents.adapters")
local document = require("base.document")
local file = require("host.file")
local filesystem = require("base.filesystem")
local index = require("runtime.ready_made.index")
local pathname = require("base.pathname")
local project = require("runtime.project")
local repositories = require("base.repository")
local run = require("runtime.run")
local stores = require("runtime.store")
local tables = require("base.tables")
local verdicts = require("runtime.verdict")

local M = {}

M.CONFIG = ".claude/luahook.json"

local TOLD = "luahook.default-guards" -- in the session's store
local MESSAGE = "luahook: this checkout has no %s, so only the default guards are running."

---@param name string a settings file
---@param pattern string
---@return boolean
local function mentions(name, pattern) return (document.text(name) or ""):find(pattern) ~= nil end

---Whether some settings rely on the file: the checkout's shared ones, or the user's or an
---administrator's, which the entry may have come from.
---@param agent agents.Adapter
---@param folder string
---@return boolean
local function is_required_by(agent, folder)
  for _, source in ipairs(adapters.part(agent, "settings").sources(folder)) do
    local pattern = source.scope == "project" and "luahook%.json" or "[= \"']%.claude/luahook%.json"
    if source.scope ~= "local" and mentions(source.file, pattern) then return true end
  end
  return false
end

---Whether a configuration file is missing only because this checkout predates it.
---@param options runtime.Options
---@return boolean
function M.is_expected(options)
  if options.line.config ~= M.CONFIG or options.scripts[1] then return false end
  local folder = project.of(options)
  local checkout = repositories.find(folder)
  if not checkout then return false end
  folder = pathname.resolve(folder) or folder
  local agent = adapters.named(options.agent or adapters.default.name)
  while true do
    local name = pathname.absolute(M.CONFIG, folder)
    local _, _, errno = filesystem.stat(name)
    if errno ~= file.ENOENT or file.readlink(name) or file.readlink(folder .. "/.claude") then
      return false
    end
    if is_required_by(agent, folder) or is_required_by(adapters.default, folder) then
      return false
    end
    if mentions(folder .. "/.mcp.json", "luahook%.json") then return false end
    if folder == checkout.root then return true end
    folder = pathname.dirname(folder)
  end
end

---@return { code: string }[]
function M.default_guards()
  local scripts = {}
  for _, name in ipairs(tables.keys(index)) do
    scripts[#scripts + 1] = index[name].default and { code = ("use(%q)"):format(name) } or nil
  end
  return scripts
end

---Says so once in a session, on the first event that can show a message.
function M.tell_user()
  if not verdicts.carries(run.kind, "tell_user") or not verdicts.native("tell_user") then return end
  local has_session = type(run.event.session_id) == "string"
  if has_session and stores.session.get(TOLD) then return end
  if has_session then stores.session.set(TOLD, true) end
  verdicts.warn(run.verdict, MESSAGE:format(M.CONFIG))
end

return M ---@lazy
