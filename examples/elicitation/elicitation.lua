-- Answers the deploy server's form for staging, and leaves every other question to the user.

on("Elicitation", "deploy", function()
  if event.mode == "url" then deny("The deploy server has no reason to open a page.") end
  if event.message == "Deploy to staging?" then
    respond({ action = "accept", content = { confirm = true } })
  end
end)
