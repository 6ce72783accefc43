-- For the ready-made scripts that run a project's own code.

local path = require("path")
local proc = require("proc")
local state = require("state")

---Whether the script may go on. If not, the user is told, once in a session.
---@param name string the script's
---@return boolean
return function(name)
  if proc.trusted() then return true end
  local key = "trust." .. name
  if state.session.get(key) then return false end
  state.session.set(key, true)
  tell_user(("%s did not run: it is in your user settings, and would run this project's code. To \z
    allow that, run `luahook trust` in %s."):format(name, path.project()))
  return false
end
