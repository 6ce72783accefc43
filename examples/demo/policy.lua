-- What `make demo` runs.

use("guard-shell")

on("PreToolUse", "Bash", function()
  local command = event.tool_input.command
  if command == "npm install" then rewrite_input({ command = "pnpm install" }) end
  while command == "ls" do -- a bug: this never ends
    command = command:lower()
  end
end)
