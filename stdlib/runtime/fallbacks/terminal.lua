-- A terminal that keeps its folder from one call to the next, while no payload says where it is.
-- This follows it through the session. Where it cannot, the call's relative paths are unknown.

local memories = require("runtime.fallbacks.memory")
local place = require("shell.eval.place")
local project = require("runtime.project")
local read = require("shell.read")
local run = require("runtime.run")

local MOVES = { cd = true, pushd = true, popd = true }

---@class runtime.Terminal
---@field folder string|false false if it is unknown
---@field call string the id of the last call that may have moved it
---@field before string|false where it was for that call

---@param text string
---@param start string|false
---@return string|false # the folder in which the text leaves the shell
local function folder_after(text, start)
  local script = read(text .. "\n:", { cwd = start or nil }, project.shell())
  local last = script and script.commands[#script.commands]
  if not (script and last) then return false end
  -- Behind another command, a `cd` may not run. One that changes nothing is in a subshell.
  local has_moved, is_certain = false, true
  for _, command in ipairs(script.commands) do
    local moves = MOVES[command.name]
    if moves and not is_certain and (has_moved or last.cwd ~= start) then return false end
    has_moved, is_certain = has_moved or moves, is_certain and (moves or command.name == "mkdir")
  end
  return last.cwd or false
end

---Sets the event's `cwd`, or marks it as unknown.
return function()
  local event, id, start = run.event, tostring(run.event.tool_use_id), false ---@type table, string, string|false
  local input = event.tool_input
  local is_new = input.isBackground == true or input.mode == "async" -- it gets a terminal of its own
  local is_main = run.kind.terminal == "main"
  if is_main and is_new then return end
  local problem = memories.update(function(memory)
    local known = memory.terminal or { folder = event.cwd }
    local folder = known.folder
    if known.call == id then folder = known.before end
    start = is_main and folder
    local moved = folder_after(input.command, folder)
    if moved == folder then return end
    -- Until it has run, the call may yet be refused. And a `cd` fails if its folder is not there.
    local has_run = is_main and event.hook_event_name == "PostToolUse"
    local has_arrived = has_run and moved and place.type_of(moved) == "directory"
    memory.terminal = { folder = has_arrived and moved, call = id, before = folder }
  end)
  if start and not problem then
    event.cwd = start
  else
    event.cwd_unknown = true
  end
end
