-- What a run needs to know about each ready-made script before loading it. The build reads this
-- from their text.

---@class runtime.ReadyMade
---@field events table<string, string> the events that it handles, each with its matcher or ""
---@field judges_input boolean it has a `final.on` for PreToolUse
---@field masks boolean it calls `final.mask`
---@field notes boolean? after a call, it only notes what became of a snapshot's files
---@field default string? the script that a plain `init` puts it in

local index = {} ---@type table<string, runtime.ReadyMade>

for path in assert(io.popen("ls scripts/*.lua")):lines() do
  local file <close> = assert(io.open(path))
  local text = file:read("a")
  local entry = { events = {}, judges_input = false, masks = text:find("\nfinal%.mask%(") ~= nil }
  entry.notes = text:find("snapshot.note()", 1, true) and true
  for prefix, arguments in
    text:gsub("\nfinal%.last%(", "\nfinal.on("):gmatch("\n([final.]*)on%((.-)function")
  do
    local names, rest = arguments:match("^(%b{})(.*)")
    if not names then
      names, rest = arguments:match('^(%b"")(.*)')
    end
    for event in names:gmatch("%a+") do
      entry.events[event] = rest:match('"(.*)"') or ""
      entry.judges_input = entry.judges_input or prefix ~= "" and event == "PreToolUse"
    end
  end
  if entry.masks then entry.events.PostToolUse = "" end
  entry.default = text:match('\n  default = "(.-)",')
  index[path:match("([^/]+)%.lua$")] = entry
end

return index
