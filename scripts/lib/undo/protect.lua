-- Takes a call's snapshot, and says what the user needs to know about it.

local catalog = require("catalog")
local final = require("final")
local git = require("git")
local path = require("path")
local snapshot = require("snapshot")
local state = require("state")
local targets_of = require("undo.targets")
local tool = require("tool")
local verdict = require("verdict")

local TOLD = "undo.told" -- in the session's store
local MAX_NAMED = 3

---@param paths string[]
---@return string
local function describe(paths)
  local names = {}
  for i = 1, math.min(#paths, MAX_NAMED) do
    names[i] = (path.inside(paths[i]) and path.relative(paths[i], path.roots()[1]) or paths[i]):gsub(
      "%c",
      "?"
    )
  end
  local more = #paths > MAX_NAMED and (" and %d more"):format(#paths - MAX_NAMED) or ""
  return table.concat(names, ", ") .. more
end

---@param targets undo.Targets
---@return snapshot.Taken? taken
---@return string? problem
local function take(targets)
  local all = table.move(
    targets.needed,
    1,
    #targets.needed,
    #targets.optional + 1,
    { table.unpack(targets.optional) }
  )
  local taken = targets.optional[1] and snapshot.take(all)
  if taken then return taken end
  return snapshot.take(targets.needed)
end

---@param taken snapshot.Taken
local function tell_once(taken)
  if type(event.session_id) ~= "string" or state.session.get(TOLD) then return end
  if git.has(taken.paths) then return end
  state.session.set(TOLD, true)
  local message =
    "luahook has saved a copy of %s. To restore files that a call deletes or overwrites, run \z
      `luahook undo`."
  tell_user(message:format(describe(taken.paths)))
end

---@param effects tool.Effects
return function(effects)
  local targets = targets_of(effects)
  local taken, problem = take(targets)
  problem = problem or targets.problem or select(3, tool.files())
  if problem then
    catalog
      .stops()
      .report(
        "undo.no-copy",
        { why = ("This call cannot be undone: %s."):format(problem:gsub("%.$", "")) }
      )
  end
  if not (taken and taken.paths[1]) then return end
  tell_once(taken)

  final.last(event.hook_event_name, function() -- after the guards that wait for the copy
    if verdict.decision ~= "ask" then return end
    local note = "A copy of %s has been saved%s, and `luahook undo %s` restores it."
    local but = targets.incomplete and " (the working files only)" or ""
    ask(note:format(describe(taken.paths), but, taken.id))
  end)
end
