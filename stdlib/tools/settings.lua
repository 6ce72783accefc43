-- Reads Claude Code's settings: where the files are, their hooks, and luahook's lines among those.

local codec = require("runtime.codec")
local disk = require("runtime.disk")
local options = require("runtime.options")
local shell = require("shell")
local suggest = require("runtime.suggest")

local M = {}

---@alias tools.Scope "user"|"project"|"local"

---@class tools.Handler
---@field event string
---@field matcher any
---@field fields table as the settings have it
---@field path (string|integer)[] where it stands in its file

---@class tools.Line
---@field program string
---@field arguments string[]
---@field options runtime.Options
---@field unquoted boolean? a variable in it would be split at a space
---@field masked boolean? the client would not get luahook's own exit status and output
---@field unknown string? a word whose value cannot be told

---@return string # the user's own .claude
local function user_folder()
  local home = disk.folder_in("HOME")
  return disk.folder_in("CLAUDE_CONFIG_DIR")
    or home and home .. "/.claude"
    or error("HOME is not set", 0)
end

---@param scope tools.Scope
---@return string
function M.folder(scope) return scope == "user" and user_folder() or disk.absolute(".claude") end

---@param scope tools.Scope
---@return string
function M.file(scope)
  return M.folder(scope) .. (scope == "local" and "/settings.local.json" or "/settings.json")
end

---Where a scope's MCP servers are listed.
---@param scope tools.Scope
---@return string file
---@return string[] path in it
function M.servers(scope)
  if scope == "project" then return disk.absolute(".mcp.json"), { "mcpServers" } end
  local name = (disk.folder_in("CLAUDE_CONFIG_DIR") or user_folder():match("^(.*)/"))
    .. "/.claude.json"
  return name,
    scope == "user" and { "mcpServers" } or { "projects", require("path").roots()[1], "mcpServers" }
end

---A settings file. One that is missing or blank is an empty object.
---@param name string
---@return table? value
---@return string text or the problem
function M.read(name)
  local text, problem, errno = disk.read(name)
  if not text and errno ~= require("host.file").ENOENT then
    return nil, "cannot read " .. problem
  end
  if not text or not text:gsub("^\u{FEFF}", ""):find("%S") then return {}, "{}\n" end
  local value
  value, problem = codec.decode(text)
  if codec.type(value) == "object" then return value, text end
  return nil,
    ("%s: %s"):format(name, problem and "not valid JSON: " .. problem or "not a JSON object")
end

---The value at a path. Raises if something on the way has the wrong type.
---@param value any
---@param path (string|integer)[]
---@param wanted "object"|"array"
---@return table?
function M.get(value, path, wanted)
  for i, key in ipairs(path) do
    value = value[key]
    if value == nil then return nil end
    local needed = not path[i + 1] and wanted
      or type(path[i + 1]) == "string" and "object"
      or "array"
    if codec.type(value) ~= needed then
      error(
        ("%s must be an %s, not %s"):format(
          table.concat(path, ".", 1, i),
          needed,
          codec.type(value)
        ),
        0
      )
    end
  end
  return value
end

---Raises if the hooks are not laid out as the client needs.
---@param settings table
---@return tools.Handler[]
function M.handlers(settings)
  local list = {}
  for _, event in ipairs(suggest.sorted(M.get(settings, { "hooks" }, "object") or {})) do
    for i, group in ipairs(M.get(settings, { "hooks", event }, "array") or {}) do
      local handlers = M.get(settings, { "hooks", event, i, "hooks" }, "array")
      if not handlers then error(("hooks.%s.%d has no list of hooks"):format(event, i), 0) end
      for j in ipairs(handlers) do
        local path = { "hooks", event, i, "hooks", j }
        list[#list + 1] = {
          event = event,
          matcher = group.matcher,
          fields = M.get(settings, path, "object"),
          path = path,
        }
      end
    end
  end
  return list
end

---@param text string
---@param project string
---@param home string
---@return shell.Command? luahook's
---@return shell.Command[] all
local function parse(text, project, home)
  local variables = ("CLAUDE_PROJECT_DIR=%s HOME=%s\n"):format(
    shell.quote(project),
    shell.quote(home)
  )
  local commands = shell.commands(variables .. text, { cwd = project }) or {}
  for _, command in ipairs(commands) do
    if command.name == "luahook" then return command, commands end
  end
  return nil, commands
end

---@param text string
---@return tools.Line?
local function shell_line(text)
  local command, all = parse(text, disk.project(), disk.folder_in("HOME") or "/")
  local plain, spaced = parse(text, "/p", "/h"), parse(text, "/p q", "/h")
  command = command or plain
  if not command then return nil end
  local line =
    { program = command.argv[1], arguments = table.move(command.argv, 2, #command.argv, 1, {}) }
  line.unquoted = plain ~= nil and (not spaced or #spaced.argv ~= #plain.argv)
  line.masked = all[#all] ~= command or text:find("[^&]&%s*$") ~= nil
  for _, redirect in ipairs(command.redirects) do
    line.masked = line.masked or redirect.fd ~= 2 or redirect.duplicates ~= nil
  end
  for _, word in ipairs(command.words) do
    line.unknown = line.unknown or not word.known and word.text or nil
  end
  return line
end

---A hook's or a server's command, if it starts luahook.
---@param entry table with `command`, and perhaps `args`
---@return tools.Line?
function M.line(entry)
  local line
  if type(entry.command) ~= "string" then return nil end
  if type(entry.args) ~= "table" then
    line = shell_line(entry.command)
  elseif require("path").basename(entry.command) == "luahook" then
    local function filled(text)
      return (
        tostring(text):gsub("%${CLAUDE_PROJECT_DIR[^}]*}", function() return disk.project() end)
      )
    end
    line = { program = filled(entry.command), arguments = {} }
    for i, argument in ipairs(entry.args) do
      line.arguments[i] = filled(argument)
    end
  end
  if not line then return nil end
  if line.arguments[1] == "mcp" then table.remove(line.arguments, 1) end
  line.options = options.parse(line.arguments)
  return line
end

return M
