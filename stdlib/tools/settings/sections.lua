-- Writes options into the configuration file.

local flags = require("runtime.flags")
local options = require("runtime.options")
local pathname = require("base.pathname")
local project = require("runtime.project")
local splice = require("tools.settings.splice")
local starter = require("tools.settings.starter")
local tables = require("base.tables")

local M = {}

---Where a script's section is in the file, or would be.
---@param plan tools.Plan
---@param config string
---@param script string absolute
---@return string[] path
---@return boolean there
function M.of(plan, config, script)
  local folder, located = pathname.dirname(project.locate(config)), project.locate(script)
  for key in pairs(plan:get(config, { "scripts" }, "object")) do
    local named = project.locate(pathname.absolute(pathname.from_home(key), folder))
    if named == located then return { "scripts", key }, true end
  end
  local near = pathname.below(located, pathname.dirname(folder))
  local key = near and pathname.relative(located, folder) or located
  return { "scripts", key:find("%.lua$") and key or key .. "/" }, false
end

---Makes the file and the section if need be. Grants are added, and other options replaced.
---@param plan tools.Plan
---@param config string
---@param where string[]
---@param arguments string[] flags, as on a command line
---@param grants runtime.Grants? more of those
function M.write(plan, config, where, arguments, grants)
  plan:create(config, starter.CONFIG)
  local given = options.parse(arguments).line
  local around = plan:get(config, tables.slice(where, 1, #where - 1), "object")
  if not around[where[#where]] then plan:set(config, where, {}) end
  for _, flag in ipairs(tables.keys(flags.CONFIGURABLE)) do
    local kind, place = flag:match("^%-%-allow%-(.*)"), splice.within(where, flag:sub(3))
    local value = given[flags.field(flag)]
    if value then plan:set(config, place, value) end
    local items = tables.extend(given.grants[kind] or {}, grants and grants[kind] or {})
    for _, item in ipairs(items) do
      if not next(plan:get(config, place, "array")) then
        plan:set(config, place, splice.inline({ item }))
      end
      plan:include(config, place, item)
    end
  end
end

---Adds events to a section's "events" or "skip-events".
---@param plan tools.Plan
---@param config string
---@param where string[] the list's path
---@param events table<string, true>
function M.add_events(plan, config, where, events)
  local all = tables.copy(events)
  local old = plan:get(config, where, "array")
  for _, event in ipairs(old) do
    all[event] = true
  end
  local names = tables.keys(all)
  if #names > #old then plan:set(config, where, splice.inline(names)) end
end

---@param missing table<string, any> flags that each give one grant
---@return runtime.Grants
function M.grants(missing)
  local grants = {}
  for _, flag in ipairs(tables.keys(missing)) do
    local kind, what = flag:match("^%-%-allow%-(%l+)=(.*)")
    grants[kind] = tables.extend(grants[kind] or {}, { what })
  end
  return grants
end

return M ---@lazy
