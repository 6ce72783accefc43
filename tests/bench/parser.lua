-- Times the shell parser from inside a hook, on the event's `texts`. Each is parsed as many times
-- in a row as `repeats` says. The texts take turns, and the best round of each counts.

local shell = require("shell")

local best = {}
for _ = 1, 15 do
  for i, text in ipairs(event.texts) do
    local start = os.clock()
    for _ = 1, event.repeats[i] do
      assert(shell.commands(text))
    end
    best[i] = math.min(best[i] or math.huge, (os.clock() - start) / event.repeats[i])
  end
end
print(require("json").encode(best))
