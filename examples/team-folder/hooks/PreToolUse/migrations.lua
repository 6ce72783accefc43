-- Scripts in a folder named for an event run on that event alone, after those at the top.

local path = require("path")

for _, edit in ipairs(require("tool").edits()) do
  if edit.kind ~= "create" and path.matches(edit.from or edit.path, "migrations/*.sql") then
    deny("This migration may already have been applied. Add a new one instead.")
  end
end
