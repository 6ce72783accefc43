-- Skips the permission dialog for a few commands that only look. shell.simple gives nothing for
-- a command with a pipe, a redirection or a substitution in it, so those still get the dialog.

local shell = require("shell")

---Each command, and the only options that it may have: `git diff --output=FILE` writes.
local READ_ONLY = {
  ["git status"] = { "-s", "--short" },
  ["git diff"] = { "--stat", "--cached" },
  ["git log"] = { "--oneline", "--stat" },
  ["docker ps"] = { "-a" },
}

on("PermissionRequest", "Bash", function()
  local argv = shell.simple(event.tool_input.command)
  local options = argv and argv[2] and READ_ONLY[argv[1] .. " " .. argv[2]]
  if not argv or not options then return end
  for i = 3, #argv do
    local known = false
    for _, option in ipairs(options) do
      known = known or argv[i] == option
    end
    if not known then return end
  end
  allow("It only reads.")
end)
