-- Finds the ready-made scripts that a script uses, from its text and without running it.

local awaited = require("runtime.snapshots.awaited")
local filesystem = require("base.filesystem")
local index = require("runtime.ready_made.index")
local matchers = require("runtime.matcher")
local project = require("runtime.project")
local run = require("runtime.run")

local M = {}

local MAX_DEPTH = 4 -- of scripts that use scripts

---Reads `use("NAME")`, or the same with a literal table. Without parentheses or globals, that table
---can call nothing, so it is safe to evaluate.
---@param text string
---@param at integer
---@return string? name nil if no such call starts here
---@return table? options
---@return integer? after
local function literal_use(text, at)
  local name, rest, after = text:match("^use%(%s*[\"']([%l-]+)[\"']([^()]*)%)()", at)
  if not index[name] then return nil end
  if rest == "" then return name, nil, after end
  local ok, _, options = pcall(load("return nil" .. rest, "=options", "t", {}) or error)
  if ok and type(options) == "table" then return name, options, after end
end

---@class runtime.Use
---@field name string a ready-made script's
---@field options table?
---@field at integer where the call is in the text

---The calls in a wrapper: a script with only comments and `use` calls, as `init` writes.
---@param text string
---@return runtime.Use[]? # nil if the script has any other code
function M.wrapped(text)
  local uses, at = {}, text:find("%S", text:find("^\u{FEFF}") and 4 or 1)
  while at do
    local after = not text:find("^%-%-%[", at) and text:match("^%-%-[^\r\n]*()", at)
    if not after then
      local name, options, stop = literal_use(text, at)
      if not name then return nil end
      uses[#uses + 1], after = { name = name, options = options, at = at }, stop
    end
    at = text:find("%S", after)
  end
  return uses
end

---The file that a quoted name after this word may load.
---@param word string
---@param name string
---@param folder string?
---@return string?
local function file_for(word, name, folder)
  if name:find("%.lua$") then return word == "use" and project.absolute(name, folder) or nil end
  return word == "require" and project.absolute("lib/" .. name:gsub("%.", "/") .. ".lua", folder)
    or nil
end

---The ready-made script that masks, if this script or a file that it loads has its name in quotes.
---@param text string
---@param folder string? where its relative paths start; default: the project
---@param depth integer?
---@return string? name
---@return table? options if they are literal
function M.masker(text, folder, depth)
  text = ("\n" .. text):gsub("\n[ \t]*%-%-[^\r\n]*", "")
  for name, entry in pairs(index) do
    local at = entry.masks
      and (text:find('"' .. name .. '"', 1, true) or text:find("'" .. name .. "'", 1, true))
    if at then return name, (select(2, literal_use(text, math.max(at - #"use(", 1)))) end
  end
  if (depth or 0) == MAX_DEPTH then return nil end
  for word, name in text:gmatch("%f[%l]([ur][se]%l+)[%s(]*[\"']([^\"'\n]+)") do
    local path = file_for(word, name, folder)
    local inner = path and filesystem.read(path)
    local home = word == "use" and path and path:match("^(.*)/") or folder
    local found, options = M.masker(inner or "", home, inner and (depth or 0) + 1 or MAX_DEPTH)
    if found then return found, options end
  end
end

---Whether a ready-made script has anything to do on this event. If not, it need not be loaded.
---@param name string
---@return boolean
function M.handles_event(name)
  local entry, event = index[name], run.event.hook_event_name
  local matcher = entry.events[event]
  if not matcher then return entry.judges_input and event == "PermissionRequest" end
  if entry.notes and event:find("^PostToolUse") then return awaited.any() end
  return matcher == "" or type(run.event.tool_name) ~= "string" or matchers.matches(matcher)
end

return M ---@lazy
