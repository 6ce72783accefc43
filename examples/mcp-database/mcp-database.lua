-- Lets a database's MCP tool read, and asks before anything else. A read-only database role is
-- the real boundary; this catches mistakes, and tells the model why.

local re = require("re")

on("PreToolUse", "mcp__database__query", function()
  local quoted_or_comment = [[(?s)'[^']*'|"[^"]*"|\$(\w*)\$.*?\$\1\$|--[^\n]*|/\*.*?\*/]]
  local sql = re.gsub(event.tool_input.sql, quoted_or_comment, " ")
  if re.test(sql, [[(?i)\b(drop|truncate)\b]]) then
    deny("Tables are dropped only by a migration, which the user runs.")
  end
  local writes = re.test(sql, [[(?i)\b(insert|update|delete|merge|into)\b|;\s*\S]])
  if writes or not re.test(sql, [[(?i)^\s*(select|with|explain|show)\b]]) then
    ask("This statement may change the database.")
  end
end)
