-- The state of the one run that a process makes. No other module keeps any, so
-- a forked child starts clean with begin().

---@class runtime.Script
---@field name string the absolute path, or what stands for one
---@field folder string? where its lib/ and relative use() are; nil for the project
---@field builtin string? its short name, if it is compiled in
---@field mode runtime.Mode?
---@field caller runtime.Script?
---@field depth integer? how many callers it has
---@field env table its globals
---@field modules table<string, any> what it has required from lib/

---@class runtime.Run
---@field options runtime.Options
---@field event table the client's, with rewrites applied; scripts get copies
---@field kind runtime.Kind the event's row in the table of events
---@field verdict runtime.Verdict
---@field script runtime.Script? the one that is running
---@field prepared { script: runtime.Script?, mode: runtime.Mode }? what the prepared answer is for; nil once the verdict has changed
---@field memo table what modules work out once for all scripts
---@field notes table? in a forked run, what else its report tells the parent
local run = {}

---Raised to end the calling script without a failure. Scripts cannot catch it.
run.END = {}

---@param options runtime.Options
---@param notes table?
function run.begin(options, notes)
  run.options, run.notes = options, notes
  run.event, run.kind, run.script = {}, { verbs = "" }, nil
  run.verdict, run.memo, run.prepared = { fields = {} }, {}, nil
end

---Adds a key to one of the sets in the report, if anyone is to read it.
---@param set string
---@param key string
function run.note(set, key)
  if not run.notes then return end
  run.notes[set] = run.notes[set] or {}
  run.notes[set][key] = true
end

---The agent's working directory, or "." for the project if the event names none.
---@return string
function run.cwd() return type(run.event.cwd) == "string" and run.event.cwd or "." end

---Raises an error that the failure message will place in the calling script.
---@param format string
---@param ... any
function run.misuse(format, ...) error(format:format(...), 0) end

---Returns `value`, or raises unless it has the type. "string?" lets nil pass.
---@generic T
---@param value T
---@param wanted string
---@param what string names the argument in the message
---@return T
function run.expect(value, wanted, what)
  local found = type(value)
  if found == wanted or (wanted:sub(-1) == "?" and (value == nil or found .. "?" == wanted)) then
    return value
  end
  error(("%s must be a %s, not %s"):format(what, wanted:match("%a+"), found), 0)
end

---Returns a table of options, or raises if a key is not among `types` or has another type.
---@param given table?
---@param types table<string, string> "any" is any type
---@param what string names the function in the message
---@return table
function run.expect_options(given, types, what)
  for key, value in pairs(run.expect(given, "table?", what .. ": the options") or {}) do
    if not types[key] then
      run.misuse("%s: unknown option %s", what, require("runtime.suggest").among(key, types))
    end
    if types[key] ~= "any" then run.expect(value, types[key], what .. ": " .. key) end
  end
  return given or {}
end

return run
