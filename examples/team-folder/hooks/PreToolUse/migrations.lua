-- Scripts in a folder named for an event run on that event alone, after those at the top.

local fs = require("fs")
local path = require("path")

for _, file in ipairs((require("tool").writes())) do
  if path.matches(file, "migrations/*.sql") and fs.stat(file) then
    deny("A migration that exists may have been applied. Add a new one.")
  end
end
