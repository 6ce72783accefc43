-- Gives the agent's commands the environment that direnv has for each folder.

local json = require("json")
local proc = require("proc")

on({ "SessionStart", "CwdChanged" }, function()
  local result = assert(proc.run({ "direnv", "export", "json" }, { cwd = event.new_cwd }))
  local changes = json.decode(result.stdout) or {} -- it prints nothing where there is no .envrc

  local state = require("state").session
  for _, name in ipairs(state.get("direnv") or {}) do -- what the last folder set
    if changes[name] == nil then export_env(name, os.getenv(name)) end
  end
  local names = json.array()
  for name, value in pairs(changes) do
    export_env(name, value ~= json.null and value or nil)
    names[#names + 1] = name
  end
  assert(state.set("direnv", names))
end)
