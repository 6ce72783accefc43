on("PreToolUse", function()
  if (event.tool_input.command or ""):find("reset --hard", 1, true) then deny("No hard resets.") end
end)
