-- How protect-files stops a call, unless the team has exempted the path.

local path = require("path")
local places = require("protect-files.places")

local M = {}

---The glob for exactly one path.
---@param p string
---@return string
local function glob_for(p)
  if p:find("…", 1, true) then return (path.escape(path.basename(p)):gsub("…", "*")) end
  for _, start in ipairs({ { path.project(), "/" }, { os.getenv("HOME") or "/", "~/" } }) do
    local below = path.relative(p, start[1])
    if start[1] ~= "/" and not (below .. "/"):find("^%.%./") then
      return start[2] .. path.escape(below)
    end
  end
  return "/" .. path.escape(p)
end

---Denies the call. Only the user learns which option would let it through.
---@param call protect.Call
---@param p string
---@param reason string for the model, with a %s for the path
function M.refuse(call, p, reason)
  if places.listed(call, "exempt", p) then return end
  if call.script then -- it may be on a branch that is not taken
    return ask(("protect-files asks about %s, which may "):format(call.script) .. reason:format(p))
  end
  local hint = "protect-files stopped a use of %s. Its option exempt = { %q } would free that path."
  tell_user(hint:format(p, glob_for(p)))
  deny("protect-files refused to " .. reason:format(p))
end

---Asks about the call, once.
---@param call protect.Call
---@param p string
---@param reason string with a %s for the path
---@param ... string
function M.question(call, p, reason, ...)
  if call.asked or call.script or places.listed(call, "exempt", p) then return end
  ask("protect-files asks about " .. reason:format(p, ...))
  call.asked = true
end

return M
