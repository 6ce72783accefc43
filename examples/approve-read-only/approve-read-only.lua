-- Skips the permission dialog for a call that is provably read-only, and for the team's own checks.
-- Anything unknown leaves the dialog as it is, and so does a guard's `ask`. The ready-made
-- approve-safe does the same.

local tool = require("tool")

on("PermissionRequest", "Bash", function()
  if tool.read_only({ commands = { "make test" } }) and not tool.asked() then
    allow("It is read-only, or runs the tests.")
  end
end)
