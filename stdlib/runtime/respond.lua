-- respond(): an event's rarer output fields. One of the wrong type would make
-- the client ignore the whole answer, so each is checked against the events table.

local codec = require("runtime.codec")
local events = require("runtime.events")
local run = require("runtime.run")
local suggest = require("runtime.suggest")

---@param kind runtime.Kind
---@return table<string, string> # each field's type
local function fields_of(kind)
  local types = {}
  for name, wanted in (kind.fields or ""):gmatch("(%w+):(%S+)") do
    types[name] = wanted
  end
  return types
end

---@param value any
---@return boolean
local function is_path(value) return type(value) == "string" and value:find("^/[^\0\r\n]*$") ~= nil end

---@param value any
---@param wanted string
---@return string? needed if the value does not fit
local function misfit(value, wanted)
  if wanted == "path" then return not is_path(value) and "an absolute path" or nil end
  if wanted == "paths" or wanted == "array" then
    local needed = wanted == "paths" and "a list of absolute paths" or "a list of tables"
    if type(value) == "table" and next(value) == nil then codec.array(value) end
    if codec.type(value) ~= "array" then return needed end
    for _, item in ipairs(value) do
      if
        not (
          wanted == "paths" and is_path(item)
          or wanted == "array" and codec.type(item) == "object"
        )
      then
        return needed
      end
    end
  elseif wanted:find("|", 1, true) then
    for choice in wanted:gmatch("%w+") do
      if choice == value then return nil end
    end
    return "one of " .. wanted:gsub("|", ", ")
  elseif codec.type(value) ~= wanted then
    return wanted == "object" and "a table of fields" or "a " .. wanted
  end
end

---@param name any
---@param types table<string, string>
local function unknown(name, types)
  local able = {}
  for _, event in ipairs(suggest.sorted(events)) do
    if fields_of(events[event])[name] then able[#able + 1] = event end
  end
  local elsewhere = able[1] and ". It works on " .. table.concat(able, ", ") or ""
  local event = run.event.hook_event_name
  run.misuse("respond: %s has no field %s%s", event, suggest.among(name, types), elsewhere)
end

---@param verdict runtime.Verdict
---@param fields any
return function(verdict, fields)
  codec.encode(run.expect(fields, "table", "respond: the fields"))
  fields = codec.copy(fields)
  local types = fields_of(run.kind)
  for name, value in pairs(fields) do
    if not types[name] then unknown(name, types) end
    local needed = misfit(value, types[name])
    if needed then run.misuse("respond: %s must be %s", name, needed) end
  end
  local earlier = verdict.fields.action
  if fields.action == "accept" and earlier and earlier ~= "accept" then return end -- a no wins
  for name, value in pairs(fields) do
    if name == "initialUserMessage" then value = require("runtime.text").cut(value, 10000) end
    verdict.fields[name] = value
  end
end
