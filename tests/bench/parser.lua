-- Times the shell parser from inside a hook. The event's `commands` are the everyday ones.

local shell = require("shell")

---The least of several runs, in seconds.
local function seconds(work)
  local least = math.huge
  for _ = 1, 7 do
    local start = os.clock()
    work()
    least = math.min(least, os.clock() - start)
  end
  return least
end

local times = {}
for i, text in ipairs(event.commands or {}) do
  times[i] = seconds(function()
    for _ = 1, 200 do
      assert(shell.commands(text))
    end
  end) / 200
end
if event.text then times[1] = seconds(function() assert(shell.commands(event.text)) end) end
print(require("json").encode(times))
