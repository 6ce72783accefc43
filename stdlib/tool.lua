-- The tool call, whichever tool makes it: the commands that it runs, the files that it reads and
-- changes, and the URLs that it fetches. Each function also says whether its list is complete, since
-- "writes nothing" is not "cannot tell". A call whose fields are missing or mistyped raises.

local ask_rules = require("calls.ask_rules")
local asked = require("runtime.asked")
local Call = require("calls.call")
local call_files = require("calls.files")
local check = require("base.check")
local effects = require("calls.effects")
local path = require("path")
local project = require("runtime.project")
local read_only = require("calls.read_only")
local run = require("runtime.run")
local script_files = require("calls.script_files")
local secrets = require("secrets")
local team_secrets = require("runtime.team_secrets")

local tool = {}

---@param value any
---@param copies table
---@return any
local function copy(value, copies)
  local own = {}
  copies[value] = own
  for key, item in next, value do
    own[key] = type(item) == "table" and (copies[item] or copy(item, copies)) or item
  end
  return setmetatable(own, getmetatable(value))
end

---A script gets a copy of its own. The ready-made ones change nothing, and so need none.
---@generic T
---@param value T
---@return T
local function for_script(value)
  return run.script and run.script.builtin and value or copy(value, {})
end

---Everything that the call would do, including the Git aliases and shell scripts that it runs.
---@return tool.Effects
function tool.effects()
  local shared, own = effects.of(Call.current()), {}
  if run.script and run.script.builtin then return shared end
  for _, name in ipairs(effects.LISTS) do
    own[name] = shared[name]
  end
  return copy(own, {})
end

---The commands of Bash, Monitor or a skill's inline command.
---@return shell.Command[] commands
---@return boolean complete false if the text does not parse or may hide a command, a program cannot be determined, or the tool is unknown
---@return string? message why the text does not parse
---@return boolean? invalid whether the shell itself would reject it
function tool.commands()
  local call = Call.current()
  return for_script(call.commands), call.complete, call.message, call.invalid
end

---@param access shell.Access
---@return string[], boolean, string[]
local function accessed(access)
  local set = copy(Call.current():files()[access], {})
  return set.paths, set.complete, set.shapes
end

---The files and folders that the call reads.
---@return string[] paths absolute; a symlink at the end is not followed
---@return boolean complete
---@return string[] shapes those that are only partly known, with a "\0" for each unknown part
function tool.reads() return accessed("reads") end

---The files and folders that the call creates, changes, moves or removes.
---@return string[] paths absolute; a symlink at the end is not followed
---@return boolean complete
---@return string[] shapes those that are only partly known, with a "\0" for each unknown part
function tool.writes() return accessed("writes") end

---Each use of a file, in order, including those on other machines.
---@return shell.Use[] uses
---@return boolean complete
---@return string? why luahook could not examine the whole call
function tool.files()
  local call = Call.current()
  local files, why = call:files(), call.message
  for _, item in ipairs(files.unknown) do
    why = why or item.unread and item.why or nil
  end
  return for_script(call_files.uses(files)), files.reads.complete and files.writes.complete, why
end

---The files that the call changes, with their lines and texts.
---@return tool.Edit[] edits
---@return boolean complete false also if what one of them will contain cannot be determined
function tool.edits() return Call.current():edits() end

---The contents of a file of up to 256 KiB at the time that the call uses it: what the call writes
---there, or else what is on the disk, if the grants allow reading it.
---@param p string
---@return string?
function tool.text(p)
  return script_files.text_of(
    Call.current(),
    project.absolute(check.expect(p, "string", "tool.text: the path"))
  )
end

---The addresses that the call reaches.
---@return tool.URL[] urls
---@return boolean complete
---@return string[] unknown the addresses whose host cannot be determined, as written
function tool.urls()
  local call = Call.current()
  local urls, addresses =
    call:urls(call.commands), { call.message and "a command that cannot be parsed" }
  for _, item in ipairs(urls.unknown) do
    addresses[#addresses + 1] = item.address
  end
  return urls.list, call.complete and not urls.unknown[1], addresses
end

---Whether the whole call is provably read-only, stays inside the project, and reads no secret.
---@param options { commands: string[]?, folders: string[]? }? additional commands and folders to treat as safe
---@return boolean
---@return string? why not
function tool.read_only(options)
  local lists = team_secrets.lists()
  local function is_listed(p)
    for _, globs in ipairs(lists) do
      if path.matches(p, globs) then return true end
    end
    return false
  end
  local function holds_secret(text) return secrets.find(text)[1] ~= nil end
  return read_only.prove(Call.current(), options, is_listed, holds_secret)
end

---Whether a script asked about this same call on PreToolUse, or one of the user's own permission
---rules may have. If so, a script should not approve the call.
---@return boolean
function tool.asked() return asked.recall() or ask_rules.cover(Call.current(), path.matches) end

---Whether half of the script's time is gone: a guard with much left to check should ask instead.
---@return boolean
function tool.late() return Call.late() end

return tool ---@lazy
