-- A folder as a script: DIR/*.lua, then DIR/<EventName>/*.lua.

local adapters = require("agents.adapters")
local filesystem = require("base.filesystem")
local suggest = require("base.suggest")

local M = {}

local events = adapters.dialect.events

---@param name string
---@return boolean
local function is_script(name)
  return name:find("^[^.].*%.lua$") ~= nil and not name:find("_test%.lua$")
end

---A folder that was meant for an event, but is misspelt, would never run.
---@param path string
---@param name string
---@return string? problem
local function misspelt(path, name)
  local status = filesystem.stat(path)
  if not status or status.type ~= "directory" then return nil end
  local nearest, edits = suggest.nearest(name, events)
  if nearest and edits <= (#nearest < 8 and 1 or 2) then
    return ("the folder %s looks like a misspelling of the event %s, so it would never run"):format(
      path,
      nearest
    )
  end
end

---@param folder string
---@param event string? default: every event's
---@return string[]? paths
---@return string? problem
function M.scripts(folder, event)
  local names, problem = filesystem.list(folder)
  if not names then return nil, "cannot read " .. problem end
  local paths, later, any = {}, {}, false
  for _, name in ipairs(names) do
    local path = folder .. "/" .. name
    if is_script(name) then
      paths[#paths + 1], any = path, true
    elseif events[name] then
      local inner, unreadable = filesystem.list(path)
      if not inner then return nil, "cannot read " .. unreadable end
      for _, script in ipairs(inner) do
        any = any or is_script(script)
        if is_script(script) and name == (event or name) then
          later[#later + 1] = path .. "/" .. script
        end
      end
    elseif not name:find("^%.") then
      problem = problem or misspelt(path, name)
    end
  end
  problem = problem or not any and ("the folder %s contains no scripts"):format(folder) or nil
  if problem then return nil, problem end
  return table.move(later, 1, #later, #paths + 1, paths)
end

return M ---@lazy
