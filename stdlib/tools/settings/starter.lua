-- The files that `luahook init` writes for a team to edit.

local M = {}

M.POLICY = [[
-- This script decides what the agent may do. Test it with `luahook test`, or try one call with
-- `luahook try .claude/%s --bash 'git reset --hard'`.

%s
-- Add your own rules here, and their grants in %s. If you handle a new event, run
-- `luahook init` to register it.
--
-- on("PreToolUse", function()
--   for _, command in ipairs(require("tool").commands()) do
--     if command.program == "npm" then deny("This repository uses pnpm.") end
--   end
-- end)
]]

M.TEST = [[
local t = require("testing")

local policy = t.hook("%s")

t.case("everyday commands are not stopped", function()
  t.silent(policy(t.bash("git status")))
end)
]]

---A case for each script that the policy starts with.
M.CASES = {
  ["guard-shell"] = [[

t.case("uncommitted work is protected", function()
  t.denies(policy(t.bash("git reset --hard")), "uncommitted")
end)
]],
  ["protect-files"] = [[

t.case("secrets cannot be read", function()
  t.denies(policy(t.read(".env")))
  t.denies(policy(t.bash("cat .env")))
end)
]],
}

---The first release that gives each script of a configuration its own options.
M.REQUIRES = "0.3.0"

M.CONFIG = ([[
{
  "$schema": "./luahook-types/luahook.schema.json",
  "requires": "%s",
  "options": {
    "audit": false,
    "dry-run": false
  },
  "scripts": {}
}
]]):format(M.REQUIRES)

---The generated and the personal files in a project's .claude.
M.IGNORED = {
  "/luahook-types/",
  "/settings.local.json",
  "/luahook.local.json",
  "/*.local.lua",
  "/*.local_test.lua",
}

M.LUARC = [[
{
  "runtime.version": "Lua 5.4",
  "workspace.library": ["luahook-types"]
}
]]

return M ---@lazy
