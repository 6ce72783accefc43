-- On a ticket's branch, the agent's last message must name the ticket.

local git = require("git")

on("Stop", function()
  local ticket = (git.branch() or ""):match("%u+%-%d+")
  if not ticket or event.stop_hook_active then return end -- once is enough
  if not (event.last_assistant_message or ""):find(ticket, 1, true) then
    deny(("This work is for %s. End with a summary that names that ticket."):format(ticket))
  end
end)
