-- The grants that a pack asks for, and those that its text shows it to need.

local options = require("runtime.options")
local probe = require("tools.settings.probe")
local tables = require("base.tables")

local M = {}

---All that a pack's configuration asks for.
---@param config runtime.Config
---@return table<string, string[]> # by "allow-run" and so on
function M.wanted(config)
  local grants = {}
  for _, section in ipairs(tables.extend({ config.options }, config.scripts)) do
    for kind, list in pairs(section.grants) do
      local key = "allow-" .. kind
      grants[key] = list[1] and tables.keys(tables.set(tables.extend(grants[key] or {}, list)))
        or grants[key]
    end
  end
  return grants
end

---A fault for each grant that a script needs and the pack does not ask for. No code is run.
---@param config runtime.Config
---@param project string
---@return string[]
function M.unasked(config, project)
  local given = options.parse({})
  given.project = project
  for key, list in pairs(M.wanted(config)) do
    given.grants[key:sub(#"allow-" + 1)] = list
  end
  for _, section in ipairs(config.scripts) do
    given.scripts[#given.scripts + 1] = section.run ~= false and { path = section.path } or nil
  end
  local missing = probe.text(given).missing
  return tables.map(
    tables.keys(missing),
    function(flag)
      return ("%s: it needs %s, which the pack's luahook.json does not ask for"):format(
        missing[flag],
        flag
      )
    end
  )
end

return M ---@lazy
