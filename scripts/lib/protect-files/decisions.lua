-- How protect-files stops a call, unless the team has exempted the path.

local path = require("path")
local places = require("protect-files.places")
local stops = require("stops")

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

---Reports a rule that denies by default. Only the user learns which option would exempt the path.
---@param call protect.Call
---@param id string
---@param p string
---@param deed string for the model, with a %s for the path
function M.refuse(call, id, p, deed)
  if places.listed(call, "exempt", p) then return end
  local hint =
    'protect-files stopped access to %s. To allow that path, give it this option in your policy: \z
      use("protect-files", { exempt = { %q } })'
  local script = call.script -- it may be on a branch that is not taken
  stops.report(id, {
    why = script
        and stops.of_subject("protect-files", ("%s, which may %s"):format(script, deed:format(p)))
      or stops.of_deed("protect-files", deed:format(p)),
    paths = { p },
    unsure = script ~= nil,
    hint = hint:format(p, glob_for(p)),
  })
end

---Reports a rule that asks by default, once for a call.
---@param call protect.Call
---@param id string
---@param p string
---@param subject string with a %s for the path
---@param ... string
function M.question(call, id, p, subject, ...)
  if call.asked[id] or call.script or places.listed(call, "exempt", p) then return end
  local why = stops.of_subject("protect-files", subject:format(p, ...))
  call.asked[id] = stops.report(id, { why = why, paths = { p } }) ~= "off" or nil
end

return M
