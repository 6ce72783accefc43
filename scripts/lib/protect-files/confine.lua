-- Keeps an agent type's writes to some folders.

local path = require("path")
local stops = require("stops")
local tool = require("tool")

---@param call protect.Call
---@param folders string[]
local function judge(call, folders)
  local rule = ("the agent %s may write only in %s"):format(
    event.agent_type,
    folders[1] and table.concat(folders, ", ") or "no folder"
  )
  local open = {}
  for _, folder in ipairs(folders) do
    for _, root in ipairs(path.roots()) do
      open[#open + 1] = path.fold(path.resolve(folder, root) or root .. "/" .. folder) .. "/"
    end
  end
  for _, use in ipairs(call.uses) do
    local place = use.writes and use.resolved and path.fold(use.resolved) .. "/"
    for _, folder in ipairs(open) do
      if place and place:sub(1, #folder) == folder then place = nil end
    end
    if place then
      stops.report("protect.confine", {
        why = stops.of_deed("protect-files", ("write %s: %s."):format(use.path, rule)),
        instead = "Tell the user what needs to change there.",
        paths = { use.path },
        hint = ("protect-files: its `confine` option says that %s."):format(rule),
      })
    end
  end
  if not select(2, tool.writes()) then
    local why = ("protect-files cannot tell what this call writes, and %s."):format(rule)
    stops.report("protect.confine", { why = why, paths = {}, unsure = true })
  end
end

return { judge = judge }
