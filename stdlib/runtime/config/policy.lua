-- Checks the keys `rules`, `exceptions` and `packs` of a configuration file.

local expect = require("runtime.config.expect")
local flags = require("runtime.flags")
local levels = require("runtime.rules.levels")

local M = {}

M.PACK_NAME = "^%w[%w_.-]*$"

local EXCEPTION = { rule = "string", ["until"] = "string?", reason = "string", paths = "array?" }
local PACK =
  { source = "string", ref = "string?", commit = "string", digest = "string", grants = "object?" }

---What a project's configuration records about a pack.
---@class runtime.PackRecord
---@field source string
---@field ref string?
---@field commit string
---@field digest string
---@field grants table<string, string[]>? those that were accepted, as "allow-run" and so on

---@param text string
---@return boolean
local function is_date(text)
  local year, month, day = text:match("^(%d%d%d%d)%-(%d%d)%-(%d%d)$")
  return year ~= nil
    and os.date("%Y-%m-%d", os.time({ year = year, month = month, day = day })) == text
end

---@param where string
---@param exception any
local function check_exception(where, exception)
  expect.fields(where, EXCEPTION, exception)
  if not exception.rule:find("^[^*|]+$") then
    expect.wrong("'rule' in " .. where, "the id of one rule", exception.rule)
  elseif not is_date(exception["until"] or "") then
    expect.wrong("'until' in " .. where, 'a date such as "2027-03-31"', exception["until"])
  elseif not exception.reason:find("%S") then
    expect.wrong("'reason' in " .. where, "some words", exception.reason)
  end
  if exception.paths then expect.strings("'paths' in " .. where, exception.paths) end
end

---@param name string
---@param pack any
local function check_pack(name, pack)
  if not name:find(M.PACK_NAME) then expect.wrong("a key of packs", "a folder name", name) end
  expect.fields("packs." .. name, PACK, pack)
  for key, list in pairs(pack.grants or {}) do
    local where = ("packs.%s.grants"):format(name)
    if not (key:find("^allow%-") and flags.CONFIGURABLE["--" .. key]) then
      expect.wrong(where, "keys such as allow-run", key)
    end
    expect.strings(("'%s' in %s"):format(key, where), list)
  end
end

---@param config runtime.Config gets them
---@param value table the file's content
function M.read(config, value)
  for key, level in pairs(value.rules or {}) do
    if not levels.RANKS[level] then
      expect.wrong(("'%s' in rules"):format(key), "deny, ask, warn or off", level)
    end
  end
  for i, exception in ipairs(value.exceptions or {}) do
    check_exception(("exception %d"):format(i), exception)
  end
  for name, pack in pairs(value.packs or {}) do
    check_pack(name, pack)
  end
  config.rules, config.exceptions, config.packs = value.rules, value.exceptions, value.packs
end

return M ---@lazy
