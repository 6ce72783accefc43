-- What is compiled into luahook, by the names that users know it by.

local embedded = require("host.embedded")
local suggest = require("base.suggest")

local M = {}

---@param pattern string captures a name
---@return table<string, true>
local function named(pattern)
  local set = {}
  for _, file in ipairs(embedded.names()) do
    local name = file:match(pattern)
    if name then set[name] = true end
  end
  return set
end

---@return table<string, true> # the subcommands
function M.commands() return named("^tools%.commands%.(%l+)$") end

---@return table<string, true> # the public modules
function M.modules() return named("^stdlib/(%l%w*)%.lua$") end

---@return table<string, true> # the ready-made scripts
function M.scripts() return named("^scripts/([^/]+)%.lua$") end

---@param name string
---@return boolean
function M.has_module(name)
  return name:find("^%l%w*$") ~= nil and embedded.has("stdlib/" .. name .. ".lua")
end

---The name under which a ready-made script is compiled in, if there is one.
---@param name string
---@return string?
function M.script(name)
  local file = "scripts/" .. name .. ".lua"
  return embedded.has(file) and file or nil
end

---@param name string
---@return string # the message for a ready-made script that does not exist
function M.no_script(name)
  local scripts = M.scripts()
  return ("no ready-made script %s%s"):format(
    suggest.among(name, scripts),
    suggest.hint(name, scripts)
  )
end

return M ---@lazy
