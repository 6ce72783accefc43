on("PreToolUse", "WebFetch", function()
  if not event.tool_input.url:find("^https://") then
    deny("Only https:// pages are fetched here.")
  end
end)
