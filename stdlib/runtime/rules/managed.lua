-- Whether this run's entry comes from an organisation's managed settings.

local adapters = require("agents.adapters")
local document = require("base.document")
local pathname = require("base.pathname")
local project = require("runtime.project")
local run = require("runtime.run")
local tables = require("base.tables")

local M = {}

---Patterns for what the entry names. A file outside the project may be named through a variable.
---@return string[]
local function marks()
  local line, list = run.options.line, {}
  for _, script in ipairs(tables.extend({ { path = line.config } }, line.scripts)) do
    local given, word = script.path, script.code and script.code:match(".*%f[%w]([%w-][%w-][%w-]+)")
    local inside = given
      and pathname.below(project.locate(project.absolute(given)), project.roots()[1])
    local name = inside or given and pathname.basename(given) or word
    local before = inside and "[ =\"'}R]/?%.?/?" or "" -- the R ends $CLAUDE_PROJECT_DIR
    list[#list + 1] = name and before .. name:gsub("%p", "%%%0") or nil
    list[#list + 1] = inside and given:find("^/") and given:gsub("%p", "%%%0") or nil
  end
  return list
end

---@type fun(): boolean
M.is_managed = run.once(function()
  for _, source in ipairs(adapters.part(adapters.default, "settings").sources(project.folder())) do
    local text = source.scope == "managed" and document.text(source.file) or ""
    for _, mark in ipairs(text:find("luahook", 1, true) and marks() or {}) do
      if text:gsub("\\/", "/"):find(mark) then return true end
    end
  end
  return false
end)

return M ---@lazy
