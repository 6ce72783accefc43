-- Learns what a hook's scripts handle and need, by running them with no side effects.

local collect = require("tools.collect")
local disk = require("runtime.disk")
local events = require("runtime.events")
local fakes = require("tools.fakes")
local samples = require("tools.samples")

---@class tools.Findings
---@field handled table<string, true> events
---@field used table<string, true> ready-made scripts
---@field missing table<string, table<string, true>> by event, the grants that it lacks, as flags
---@field failures table<string, string> by event, for another cause

local EDITED = "ts md py go rs c lua sh tf zig dart nix" -- a file for each formatter
local MAX_GRANTS = 8 -- that one run may turn out to lack, one after another

---A repository with a change in it, so that scripts get as far as the programs that they run.
---@param files table<string, string>?
---@return tools.World
local function busy_world(files)
  local world =
    { files = { [".git/HEAD"] = "ref: refs/heads/main\n" }, otherwise = { stdout = "?? probe\0" } }
  for extension in EDITED:gmatch("%S+") do
    world.files["luahook-probe." .. extension] = ""
  end
  for name, text in pairs(files or {}) do
    world.files[name] = text
  end
  return world
end

---@param name string
---@return table[]
local function events_named(name)
  local list = { { hook_event_name = name } }
  for extension in (name == "PostToolUse" and EDITED or ""):gmatch("%S+") do
    local input = { file_path = "luahook-probe." .. extension, content = "" }
    list[#list + 1] = { hook_event_name = name, tool_name = "Write", tool_input = input }
  end
  return list
end

---Runs one event, granting in turn whatever it lacks.
---@param options runtime.Options
---@param event table
---@param world tools.World
---@param found tools.Findings
local function try(options, event, world, found)
  local name = event.hook_event_name
  local trial = require("runtime.codec").copy(options)
  trial.timeout = math.max(trial.timeout, 1)
  found.missing[name] = found.missing[name] or {}
  for _ = 1, MAX_GRANTS do
    local scratch <close> = fakes.scratch()
    local report =
      collect.run(trial, samples.complete(event), fakes.within(world, scratch.path)).report
    for _, set in ipairs({ "handled", "used" }) do
      for key in pairs(report.notes[set] or {}) do
        found[set][key] = true
      end
    end
    if not report.notes.missing then
      found.failures[name] = found.failures[name] or report.failure
      return
    end
    for flag in pairs(report.notes.missing) do
      local kind, what = flag:match("^%-%-allow%-(%l+)=(.*)")
      found.missing[name][flag], trial.grants[kind] = true, trial.grants[kind] or {}
      table.insert(trial.grants[kind], what)
    end
  end
end

---@param options runtime.Options
---@param first string an event to begin with; those that the scripts turn out to handle follow
---@param files table<string, string>? scripts that are not on the disk yet
---@return tools.Findings
return function(options, first, files)
  local found, world = { handled = {}, used = {}, missing = {}, failures = {} }, busy_world(files)
  for _, script in ipairs(options.scripts) do -- a folder handles the events that it has folders for
    for _, name in ipairs(script.path and disk.list(disk.absolute(script.path)) or {}) do
      found.handled[name] = events[name] and true
    end
  end
  local name = first ---@type string?
  while name do
    for _, event in ipairs(events_named(name)) do
      try(options, event, world, found)
    end
    name = nil
    for other in pairs(not next(found.failures) and found.handled or {}) do
      name = not found.missing[other] and other or name
    end
  end
  return found
end
