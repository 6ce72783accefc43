-- Rewrites npm to pnpm wherever it is a program, and nowhere that it is only text.

local tool = require("tool")

on("PreToolUse", "Bash", function()
  local words = {}
  for _, command in ipairs(tool.commands()) do
    local word = command.words[1]
    if command.name == "npm" and word.from then words[word.from] = word end -- a loop lists it again
  end
  if not next(words) then return end

  local text = event.tool_input.command
  for at = #text, 1, -1 do -- from the end, so that the positions before stay true
    if words[at] then text = text:sub(1, at - 1) .. "pnpm" .. text:sub(words[at].to + 1) end
  end
  rewrite_input({ command = text })
end)
