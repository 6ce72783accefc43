-- The checks that `luahook doctor` makes on one of luahook's own hook entries: that it starts.

local adapters = require("agents.adapters")
local check_places = require("tools.doctor.place_checks")
local child = require("base.child")
local console = require("tools.console")
local filesystem = require("base.filesystem")
local document = require("base.document")
local handlers = require("tools.settings.handlers")
local listed = require("tools.settings.listed")
local npm = require("tools.settings.npm")
local pathname = require("base.pathname")
local program = require("tools.settings.program")
local splice = require("tools.settings.splice")
local tables = require("base.tables")

local M = {}

---A handler in which no hook entry for luahook can be made out, though it may be meant for one.
---@param handler tools.Handler
---@param complain tools.Complaint
function M.unread(handler, complain)
  local command = handler.fields[handler.source.settings.command]
  if type(command) ~= "string" then return end
  if command:find("^%S*luahook%f[%s\0]") then
    local fault = "the hook cannot start: its command is not valid shell, or has `args` beside it"
    complain(fault, "fix the hook entry's command")
  end
  local spaced = command:match("^/.* .*/luahook%f[%s\0]")
  if spaced and filesystem.stat(spaced) then
    complain("luahook's path is unquoted, so the hook cannot start", "put it in quotes")
  end
end

---Whether some neighbouring arguments are really one path with spaces in it.
---@param line tools.HookCommand
---@return boolean
local function has_split_path(line)
  local words = line.arguments
  for first = 1, #words - 1 do
    for last = first + 1, #words do
      local joined = table.concat(words, " ", first, last):gsub("^%-%-%l+=", "")
      if filesystem.stat(pathname.absolute(joined, line.options.project)) then return true end
    end
  end
  return false
end

---@param visit tools.Visit
---@param handler tools.Handler
---@param complain tools.Complaint
local function check_program(visit, handler, complain)
  local name, given = handler.line.program, handler.line.given
  if handler.line.prelude then
    if npm.find(handler.line.options.project) then return end
    return complain("the hook cannot start: node_modules has no luahook", "run npm install")
  end
  local found = name == "luahook" and program.on_path()
  if
    not found
    and not (name:find("/") and child.is_program(pathname.absolute(name, handler.source.root)))
  then
    local fault = ("the hook cannot start: %s was not found"):format(name)
    return complain(fault, "install luahook on PATH, or use its full path")
  end
  if not found or not (given.config or given.agent or given.project or given.asks) then return end
  local cause = visit:once("version", function() return program.unfit(found) end)
  if cause then complain("the hook cannot start: " .. cause, "install this luahook there") end
end

---@param handler tools.Handler
---@param complain tools.Complaint
---@return boolean # whether the arguments come apart as they are meant to
local function check_quotes(handler, complain)
  local line, settings = handler.line, handler.source.settings
  local split, text = has_split_path(line), tostring(handler.fields[settings.command])
  for _, name in ipairs(settings.pasted or {}) do
    if text:find('"$' .. name, 1, true) then
      local fault =
        "the agent already quotes $%s, so with extra quotes a path that contains a space is not \z
          found"
      complain(
        fault:format(name),
        "use the script's path relative to the project, such as .claude/policy.lua"
      )
      return false
    end
  end
  if not split and not line.unquoted then return true end
  local quoted, count = text:gsub("%${?CLAUDE_[%u_]+}?", '"%0"')
  complain(
    "a path is unquoted, so the hook cannot start if it contains a space",
    "put it in double quotes, or make it relative to the project, such as .claude/policy.lua",
    count > 0 and not text:find("[\"']") and handlers.setting(handler, settings.command, quoted)
      or nil
  )
  return not split
end

---@param handler tools.Handler
---@param complain tools.Complaint
local function check_agent(handler, complain)
  local agent, named = handler.source.agent, handler.line.given.agent
  if named == agent.name or not named and agent == adapters.default then return end
  local fault = named
      and "the hook entry is for another agent, so it refuses everything that %s sends"
    or "the hook entry has no --agent, so a failure may not be reported in the form that %s needs"
  local fix = agent == adapters.default and "remove --agent" or "write --agent=" .. agent.name
  complain(fault:format(agent.title), fix)
end

---A misspelt script in the configuration would leave the real one without its options, and so
---would a second section for it.
---@param visit tools.Visit
---@param options runtime.Options
local function check_config(visit, options)
  if not options.entries then return end
  local config = options.config --[[@as string]]
  local complain = visit:complainer(console.short(config))
  local repeated = splice.repeated(document.text(config) or "{}")
  if repeated then
    complain(("it has the key '%s' twice, and only the last counts"):format(repeated), "join them")
  end
  for _, fault in
    ipairs(listed.faults(tables.extend({ { grants = options.grants } }, options.entries)))
  do
    complain(fault, "fix the name, or remove it")
  end
end

---@param visit tools.Visit
---@param handler tools.Handler
---@param complain tools.Complaint
---@return boolean # whether its scripts can be probed
function M.start(visit, handler, complain)
  local line = handler.line --[[@as tools.HookCommand]]
  if not check_quotes(handler, complain) then return false end
  if line.unknown then
    visit:note(("The scripts of a hook entry that uses %s are not checked, because its value is \z
        unknown."):format(line.unknown))
    return false
  end
  check_program(visit, handler, complain)
  check_agent(handler, complain)
  if not check_places(visit, handler, complain) then return false end
  check_config(visit, line.options)
  if line.options.lacks_config then
    visit:note("This checkout has no .claude/luahook.json, so only the default guards run.")
  end
  if line.given.help or line.given.version then
    complain("with --help or --version, the hook entry runs no script", "remove that option")
    return false
  end
  local has_scripts = line.options.scripts[1] or line.options.listed
  local problem = line.options.problem or not has_scripts and "no script is specified"
  if not problem then return true end
  local fix, config = "see luahook --help", line.options.config
  if not line.options.problem then
    fix = "specify one"
  elseif problem ~= line.given.problem then
    fix = "correct the file, or restore it with Git"
    if config and filesystem.stat(config) then
      complain = visit:complainer(console.short(config))
    end
  end
  complain("the hook cannot start: " .. problem, fix)
  return false
end

return M ---@lazy
