-- Adds docs/TOPIC.md to a prompt that mentions TOPIC.

local fs = require("fs")

on("UserPromptSubmit", function()
  local prompt = event.prompt:lower()
  for _, name in ipairs(fs.list("docs") or {}) do
    local topic = name:match("^(.+)%.md$")
    if topic and prompt:find(topic:lower(), 1, true) then
      add_context(
        ("The project's docs/%s says:\n%s"):format(name, assert(fs.read("docs/" .. name)))
      )
    end
  end
end)
