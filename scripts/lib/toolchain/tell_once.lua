-- Messages that the user needs to see only once in a session.

local state = require("state")

---@param message string
return function(message)
  local told = state.session.get("toolchain.told") or {}
  if told[message] then return print(message) end
  told[message] = true
  state.session.set("toolchain.told", told)
  tell_user(message)
end
