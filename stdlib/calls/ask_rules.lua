-- Whether one of the user's own permission rules may have caused the dialog for a call. In doubt,
-- it may.

local adapters = require("agents.adapters")
local filesystem = require("base.filesystem")
local project = require("runtime.project")
local run = require("runtime.run")

local M = {}

local READERS = { Read = true, Grep = true, Glob = true }

---@param wildcard string
---@param text string
---@return boolean # whether the text begins with what the wildcard stands for
local function begins_like(wildcard, text)
  local at = 1
  for piece, star in
    wildcard:gsub(":%*$", ""):gsub(" %*$", ""):gsub("[\"'\\]", ""):gmatch("([^*]*)(%*?)")
  do
    local from, to = text:find(piece, at, true)
    if not from or at == 1 and from > 1 and wildcard:sub(1, 1) ~= "*" then return false end
    at = to + 1
    if star == "" then break end
  end
  return true
end

---@param call calls.Call
---@param wildcard string
---@return boolean
local function covers_command(call, wildcard)
  for _, command in ipairs(call.commands) do
    if begins_like(wildcard, table.concat(command.argv, " ")) then return true end
  end
  return begins_like(wildcard, (call.text:gsub("[\"'\\]", "")))
end

---@param call calls.Call
---@param glob string
---@param matches fun(path: string, glob: string): boolean
---@return boolean
local function covers_read(call, glob, matches)
  for _, path in ipairs(call:files().reads.paths) do
    if matches(path, (glob:gsub("^%./", ""))) or filesystem.list(path) then return true end
  end
  return false
end

---@param call calls.Call
---@param matches fun(path: string, glob: string): boolean
---@return boolean
function M.cover(call, matches)
  local list = adapters.part(adapters.named(run.agent.name), "settings").ask_rules
  local ok, rules = pcall(list or function() return {} end, project.folder())
  if not ok then return true end
  for _, rule in ipairs(rules) do
    local name, what = tostring(rule):match("^([^(]*)%(?(.-)%)?$")
    local is_own = begins_like(name, run.event.tool_name or "")
      or READERS[name] and READERS[run.event.tool_name]
    if is_own and (what == "" or not (call.text or READERS[name])) then return true end
    if is_own and call.text and covers_command(call, what) then return true end
    if READERS[name] and covers_read(call, what == "" and "//**" or what, matches) then
      return true
    end
  end
  return false
end

return M ---@lazy
