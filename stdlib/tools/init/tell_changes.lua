-- Tells the user which files a plan has changed.

local console = require("tools.console")
local show_change = require("tools.settings.show_change")
local tables = require("base.tables")

---@param saved tools.Plan
---@param rehearsed boolean?
return function(saved, rehearsed)
  local said = {}
  for _, name in ipairs(tables.keys(saved.after)) do
    local old, new = saved.before[name], saved.after[name]
    local verb, types =
      not new and "remove" or old and "update" or "create", name:match("^.*/luahook%-types/")
    if not said[types or name] then
      console.say(rehearsed and "would %s %s" or "%sd %s", verb, console.short(types or name))
    end
    if rehearsed and not types and (old or not name:find("%.lua$")) then show_change(old, new) end
    said[types or name] = true
  end
  if not saved.names[1] then console.say("Nothing to change.") end
  for _, note in ipairs(saved.notes) do
    console.say("%s", console.harmless(note))
  end
end
