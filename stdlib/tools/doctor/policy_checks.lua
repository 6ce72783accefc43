-- The checks that `luahook doctor` makes on a configuration's packs, rules and exceptions.

local config_file = require("runtime.config.file")
local console = require("tools.console")
local exceptions = require("runtime.rules.exceptions")
local folders = require("tools.packs.folder")
local known_rules = require("tools.known_rules")
local personal = require("tools.personal_exceptions")
local tables = require("base.tables")

local M = {}

---@param visit tools.Visit
---@param options runtime.Options of an entry with a configuration
local function check_config(visit, options)
  local name = options.config --[[@as string]]
  local complain, config = visit:complainer(console.short(name)), config_file.read(name) or {}
  for _, pack in ipairs(tables.keys(config.packs or {})) do
    local fault = folders.fault(name, pack, config.packs[pack])
    if fault then
      complain(fault, "restore its files with Git, or run luahook pack update " .. pack)
    end
  end
  for _, exception in ipairs(config.exceptions or {}) do
    if exceptions.has_expired(exception) then
      local fault = "the exception to %s expired after %s, so the rule applies again"
      complain(fault:format(exception.rule, exception["until"]), "remove it, or set a later date")
    end
  end
  for _, fault in
    ipairs(options.listed and not options.problem and known_rules.faults(options) or {})
  do
    complain(fault, "correct the id; luahook rules lists them")
  end
end

---@param visit tools.Visit
function M.run(visit)
  local seen = {}
  for _, handler in ipairs(visit.lines) do
    local options = handler.line.options
    if options.config and not seen[options.config] then
      seen[options.config] = true
      check_config(visit, options)
    end
  end
  for _, exception in ipairs(personal.list()) do
    visit:note(
      ("You have turned off %s until %s."):format(exception.rule, personal.time(exception))
    )
  end
  for _, exception in ipairs(personal.list(true)) do
    visit:note(
      ("Your exception to %s expired at %s."):format(exception.rule, personal.time(exception))
    )
  end
  local _, problem = exceptions.read()
  if problem then visit:note(problem .. ", so none of your exceptions apply. Delete it.") end
end

return M ---@lazy
