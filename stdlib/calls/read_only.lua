-- Whether a call provably is read-only, for tool.read_only(). shell/read_only/ has the proof for commands.

local AllowedPaths = require("shell.read_only.allowed_paths")
local check = require("base.check")
local literal = require("shell.parse.literal")
local pathname = require("base.pathname")
local project = require("runtime.project")
local prove = require("shell.read_only.script")
local run = require("runtime.run")
local tables = require("base.tables")

local M = {}

local OPTIONS = { commands = "table", folders = "table" }

---@param command string
---@return string[]
local function argv_of(command)
  local fixed, open = check.expect(command, "string", "tool.read_only: a command"):gsub(" %*$", "")
  local folder, rest = fixed:match("^([%w_./-]*/)(.*)$") -- literal.argv() takes no path for a program
  local argv = literal.argv(rest or fixed)
  if not argv then check.misuse("tool.read_only: '%s' is not a single plain command", command) end
  ---@cast argv string[]
  argv[1], argv[#argv + 1] = (folder or "") .. argv[1], open > 0 and "*" or nil
  return argv
end

---@param used agents.Tool
---@param paths string[]
---@param allowed shell.AllowedPaths
local function prove_tool(used, paths, allowed)
  local only_reads = used.reads and not used.writes and not used.is_unknown
  AllowedPaths.need(
    only_reads,
    "%s is not known to be read-only",
    run.event.tool_name or "the event"
  )
  local pattern = used.searches and not used.selects and run.event.tool_input.pattern
  local leaves = type(pattern) == "string"
    and (pattern:find("[/~]") == 1 or pattern:find("%.%.") or pattern:find("[{,][/~]"))
  AllowedPaths.need(not leaves, "%s may lead outside the project", pattern)
  for _, path in ipairs(paths) do
    allowed:file(path, "/")
    if used.selects then allowed:tree(path, "/", {}) end
  end
end

---@param call calls.Call
---@param options { commands: string[]?, folders: string[]? }?
---@param is_listed fun(path: string): boolean whether the team counts a file as secret
---@param holds_secret fun(text: string): boolean
---@return boolean
---@return string? why not
function M.prove(call, options, is_listed, holds_secret)
  options = check.options(options, OPTIONS, "tool.read_only")
  local folders = tables.copy(project.roots())
  for _, folder in ipairs(options.folders or {}) do
    check.expect(folder, "string", "tool.read_only: a folder")
    folders[#folders + 1] = pathname.resolve(project.absolute(folder))
  end
  local allowed = AllowedPaths.new(folders, is_listed, holds_secret)
  local trusted = tables.map(options.commands or {}, argv_of)
  if not call.text then
    return AllowedPaths.try(prove_tool, call.tool, call:files().reads.paths, allowed)
  end
  if call.unknown[1] then return false, call.unknown[1].why end
  return AllowedPaths.try(prove, call.text, call.commands, allowed, trusted)
end

return M ---@lazy
