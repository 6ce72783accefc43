-- respond(): an event's rarer output fields. One of the wrong type would make
-- the agent ignore the whole answer, so each is checked against the events table.

local adapters = require("agents.adapters")
local check = require("base.check")
local json = require("base.json")
local run = require("runtime.run")
local suggest = require("base.suggest")
local tables = require("base.tables")

---@param value any
---@return boolean
local function is_path(value) return type(value) == "string" and value:find("^/[^\0\r\n]*$") ~= nil end

---@param value any
---@param is_valid fun(item: any): boolean
---@return boolean
local function is_list(value, is_valid)
  if type(value) == "table" and next(value) == nil then json.array(value) end
  if json.type(value) ~= "array" then return false end
  for _, item in ipairs(value) do
    if not is_valid(item) then return false end
  end
  return true
end

---@param value any
---@return boolean
local function is_object(value) return json.type(value) == "object" end

---For each type, how a message names it, and its test.
---@type table<string, [string, fun(value: any): boolean]>
local TYPES = {
  string = { "a string", function(value) return type(value) == "string" end },
  boolean = { "a boolean", function(value) return type(value) == "boolean" end },
  object = { "a table of fields", is_object },
  array = { "a list of tables", function(value) return is_list(value, is_object) end },
  path = { "an absolute path", is_path },
  paths = { "a list of absolute paths", function(value) return is_list(value, is_path) end },
}

---@param value any
---@param wanted agents.FieldType
---@return string? needed if the value does not fit
local function type_mismatch(value, wanted)
  if type(wanted) == "string" then
    return not TYPES[wanted][2](value) and TYPES[wanted][1] or nil
  end
  return not tables.set(wanted)[value] and "one of " .. table.concat(wanted, ", ") or nil
end

---@param name any
---@param types table<string, agents.FieldType>
local function unknown(name, types)
  local able, events = {}, adapters.dialect.events
  for _, event in ipairs(tables.keys(events)) do
    if (events[event].fields or {})[name] then able[#able + 1] = event end
  end
  local elsewhere = able[1] and ". It works on " .. table.concat(able, ", ") or ""
  local event = run.event.hook_event_name
  check.misuse("respond: %s has no field %s%s", event, suggest.among(name, types), elsewhere)
end

---@param verdict runtime.Verdict
---@param fields any
return function(verdict, fields)
  json.encode(check.expect(fields, "table", "respond: the fields"))
  fields = json.copy(fields)
  local types = run.kind.fields or {}
  for name, value in pairs(fields) do
    if not types[name] then unknown(name, types) end
    local needed = type_mismatch(value, types[name])
    if needed then check.misuse("respond: %s must be %s", name, needed) end
  end
  local earlier = verdict.fields.action
  if fields.action == "accept" and earlier and earlier ~= "accept" then return end -- a no wins
  for name, value in pairs(fields) do
    verdict.fields[name] = value
  end
  if fields.action then verdict.accepter = fields.action == "accept" and run.job.id or nil end
end
