-- The files of a call as it will leave them. A text is worked out only when a script asks for it.

local filesystem = require("base.filesystem")
local grants = require("runtime.sandbox.grants")
local json = require("base.json")
local pathname = require("base.pathname")
local run = require("runtime.run")
local tables = require("base.tables")
local texts = require("calls.text")

---@class tool.Edit
---@field path string absolute; for a move, the new place
---@field kind "create"|"change"|"delete"|"move"
---@field from string? where it moves from
---@field added string[] lines, without their endings
---@field removed string[]
---@field before fun(): string?, string? the text, or nil and why there is none
---@field after fun(): string?, string?

---@class calls.Step
---@field make fun(text: string?, problem: string?): string?, string? the new text from the old
---@field adds string? what the call itself shows, for when the file's text cannot be had
---@field removes string?
---@field is_partial boolean? its text is a shape

---@class calls.Draft
---@field path string
---@field origin string? where its text was before the call; nil if it is new
---@field steps calls.Step[]
---@field gone boolean?

---@class calls.PendingEdits
---@field list calls.Draft[]
---@field at table<string, calls.Draft>
---@field complete boolean
local PendingEdits = {}
PendingEdits.__index = PendingEdits

local MAX_SIZE = 16 << 20
local UNSHOWN = "the call does not show what the file will contain"

---@return boolean
local function has_run() return run.event.hook_event_name == "PostToolUse" end
PendingEdits.has_run = has_run

---@return table # what the tool reports, once it has run
local function response()
  return type(run.event.tool_response) == "table" and run.event.tool_response or {}
end

---A file's text as it is on the disk, if the script may read it.
---@param path string
---@return string? text
---@return string? problem
function PendingEdits.read(path)
  local resolved = pathname.resolve(path) or path
  if not grants.allows_path("read", resolved) then return nil, path .. ": not granted" end
  local status, problem = filesystem.stat(resolved)
  if not status then return nil, problem end
  if status.type ~= "file" then return nil, path .. ": not a regular file" end
  if status.size > MAX_SIZE then return nil, path .. ": too large to compare" end
  local text
  text, problem = filesystem.read(resolved)
  return text, problem
end

---@return calls.PendingEdits
function PendingEdits.new()
  return setmetatable({ list = {}, at = {}, complete = true }, PendingEdits)
end

---@param path string
---@param exists boolean? whether the call takes the file to be there; default: as it is
---@return calls.Draft
function PendingEdits:of(path, exists)
  if self.at[path] then return self.at[path] end
  if not has_run() then
    exists = exists or filesystem.stat(path) ~= nil
  elseif exists == nil then
    exists = response().originalFile ~= json.null or response().type == "update"
  end
  self.at[path] = { path = path, origin = exists and path or nil, steps = {} }
  table.insert(self.list, self.at[path])
  return self.at[path]
end

---@param path string
---@param step calls.Step
---@param exists boolean?
function PendingEdits:change(path, step, exists)
  local draft = self:of(path, exists)
  draft.gone, self.complete = nil, self.complete and not step.is_partial
  table.insert(draft.steps, step)
end

---A change whose result cannot be determined.
---@param path string
---@param adds string? the shape of what it writes, as far as that is known
---@param removes string?
function PendingEdits:change_unknown(path, adds, removes)
  local function make() return nil, UNSHOWN end
  self:change(path, { make = make, adds = adds, removes = removes, is_partial = true })
end

---@param path string
---@param exists boolean?
function PendingEdits:delete(path, exists)
  local draft = self:of(path, exists)
  draft.gone, draft.steps = true, { { make = function() return "" end } }
end

---@param from string
---@param to string
function PendingEdits:move(from, to)
  local source, target = self:of(from, true), self:of(to, false)
  target.origin, target.steps, target.gone = source.origin or target.origin, source.steps, nil
  if source ~= target then source.origin = nil end
  self:delete(from)
end

---@param draft calls.Draft
---@return string? text "" if it is new
---@return string? problem
local function before(draft)
  if not draft.origin then return "" end
  if not has_run() then return PendingEdits.read(draft.origin) end
  local original = response().originalFile
  if type(original) == "string" then return original end
  return nil, "the tool has run, and does not say what the file contained"
end

---@param draft calls.Draft
---@return string? text "" if it is gone
---@return string? problem
local function after(draft)
  if has_run() and not draft.gone then return PendingEdits.read(draft.path) end
  local text, problem = before(draft)
  for _, step in ipairs(draft.steps) do
    text, problem = step.make(text, problem)
  end
  return text, problem
end

---@param from string
---@param to string
function PendingEdits:copy(from, to)
  local source = self.at[from] or { origin = from, path = from, steps = {} }
  source = { origin = source.origin, path = from, steps = tables.copy(source.steps) }
  local status = source.origin and filesystem.stat(source.origin)
  local readable = status
    and status.type == "file"
    and grants.allows_path("read", pathname.resolve(from) or from)
  if source.origin and not readable then return self:change_unknown(to) end
  self:change(to, { make = function() return after(source) end })
end

---@param draft calls.Draft
---@return string[] added
---@return string[] removed
local function difference(draft)
  local old, new = before(draft), after(draft)
  if old and new then return texts.difference(old, new) end
  local adds, removes = {}, {}
  for _, step in ipairs(draft.steps) do
    adds[#adds + 1] = step.adds and step.adds:gsub("[^\n]$", "%0\n")
    removes[#removes + 1] = step.removes and step.removes:gsub("[^\n]$", "%0\n")
  end
  return texts.difference(table.concat(removes), table.concat(adds))
end

---A text for a script, to which a missing grant is an error.
---@param path string
---@param text string?
---@param problem string?
---@return string? text
---@return string? problem
local function granted(path, text, problem)
  if not text then grants.check_path("read", pathname.resolve(path) or path) end
  return text, problem
end

---@param draft calls.Draft
---@return tool.Edit
local function edit_of(draft)
  local origin = draft.origin
  local edit = { path = draft.gone and origin or draft.path }
  edit.from = origin ~= edit.path and origin or nil
  edit.kind = draft.gone and "delete" or edit.from and "move" or origin and "change" or "create"
  function edit.before()
    if not origin then return nil, edit.path .. ": the call creates it" end
    return granted(origin, before(draft))
  end
  function edit.after()
    if draft.gone then return nil, edit.path .. ": the call deletes it" end
    for _, step in ipairs(has_run() and {} or draft.steps) do
      if step.is_partial then return nil, UNSHOWN end
    end
    return granted(origin or draft.path, after(draft))
  end
  return setmetatable(edit, {
    __index = function(_, key)
      if key ~= "added" and key ~= "removed" then return nil end
      edit.added, edit.removed = difference(draft)
      return edit[key]
    end,
  })
end

---@return tool.Edit[]
function PendingEdits:edits()
  local edits = {}
  for _, draft in ipairs(self.list) do
    if draft.origin or not draft.gone then edits[#edits + 1] = edit_of(draft) end
  end
  return edits
end

return PendingEdits ---@lazy
