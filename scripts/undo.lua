-- Copies what a call is about to delete or overwrite, so that `luahook undo` can bring it back. It
-- asks if it cannot, and never approves anything.

local catalog = require("catalog")
local final = require("final")
local snapshot = require("snapshot")
local tool = require("tool")

catalog.declare({
  about = "Backs up files before a call deletes or overwrites them, for luahook undo.",
  options = {},
  rules = function() return catalog.stops().rules_of("undo") end,
  default = "undo",
  flags = { "--timeout=60" },
}, ...)

---Most calls destroy nothing, and load no more than this file.
---@param effects tool.Effects
---@return boolean
local function may_destroy(effects)
  for _, use in ipairs(effects.files) do
    if use.writes and use.action ~= "append" then return true end
  end
  for _, effect in ipairs(effects.git) do
    if effect.action == "discard" then return true end
  end
  return false
end

final.last({ "PreToolUse", "PreSkillShellCommand" }, function()
  local effects = tool.effects()
  if may_destroy(effects) then require("undo.protect")(effects) end
end)

-- A formatter's changes count as the call's own, since this comes after them.
final.last({ "PostToolUse", "PostToolUseFailure" }, function() snapshot.note() end)
