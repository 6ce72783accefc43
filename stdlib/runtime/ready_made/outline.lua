-- Finds the ready-made scripts that a script uses, from its text and without running it.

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

---The ready-made scripts of a wrapper: a script with only comments and `use` calls, as `init` writes.
---@param text string
---@return string[]? names nil if the script has any other code
function M.wrapped(text)
  local names, at = {}, text:find("%S")
  while at do
    local after = not text:find("^%-%-%[", at) and text:match("^%-%-[^\r\n]*()", at)
    if not after then
      local name, _, stop = literal_use(text, at)
      if not name then return nil end
      names[#names + 1], after = name, stop
    end
    at = text:find("%S", after)
  end
  return names
end

---The ready-made script that masks, if this script or one that it uses names one.
---@param text string
---@param folder string? where its relative paths start; default: the project
---@param depth integer?
---@return string? name
---@return table? options if they are literal
function M.masker(text, folder, depth)
  local at = text:find("use", 1, true)
  while at do
    local name = text:match("^%f[%w_]use[%s(]*[\"']([^\"'\n]+)", at)
    local start = name and (text:sub(1, at):match("^.*\n()") or 1)
    if name and not text:find("^%s*%-%-", start) then
      if index[name] and index[name].masks then return name, (select(2, literal_use(text, at))) end
      local path = name:find("%.lua$")
        and (depth or 0) < MAX_DEPTH
        and project.absolute(name, folder)
      local inner = path and filesystem.read(path)
      local found, options = M.masker(inner or "", path and path:match("^(.*)/"), (depth or 0) + 1)
      if found then return found, options end
    end
    at = text:find("use", at + 3, true)
  end
end

---Whether a ready-made script has anything to do on this event. If not, it need not be loaded.
---@param name string
---@return boolean
function M.handles_event(name)
  local entry, event = index[name], run.event.hook_event_name
  local matcher = entry.events[event]
  if not matcher then return entry.judges_input and event == "PermissionRequest" end
  return matcher == "" or type(run.event.tool_name) ~= "string" or matchers.fits(matcher)
end

return M
