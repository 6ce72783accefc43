-- The mistakes in a matcher that `luahook doctor` reports, in the settings or in an `on` call.

local adapters = require("agents.adapters")
local matchers = require("runtime.matcher")
local tables = require("base.tables")

local TOOLS = {} -- keyed by lower-case name
for name in pairs(adapters.part(adapters.dialect, "tools")) do
  TOOLS[name:lower()] = name
end

---@param event string
---@param matcher any
---@param complain fun(fault: string, fix: string, corrected: string?)
return function(event, matcher, complain)
  local kind = adapters.dialect.events[event]
  if matcher == nil or matcher == "" or matcher == "*" then return end
  if type(matcher) ~= "string" then
    return complain("the matcher is not a string", 'write it as "Write|Edit"')
  end
  if not kind.match then
    return complain(("%s ignores its matcher"):format(event), "remove the matcher")
  end
  local valid, problem = pcall(matchers.test, matcher, kind, "")
  if not valid then
    return complain(
      tostring(problem):gsub("^re: bad pattern", "the matcher is not a valid regex:"),
      "fix the regex"
    )
  end
  if kind.match ~= "tool_name" then return end
  if matcher:find("^%a+%(.*%)$") and TOOLS[matcher:match("^%a+"):lower()] then
    complain(
      ("the matcher '%s' is a permission rule, and matches no tool"):format(matcher),
      "match the tool's name alone"
    )
  end
  for _, name in ipairs(tables.keys(matchers.names(matcher, kind) or {})) do
    local proper = TOOLS[name:lower()]
    if name:find("^mcp__") and not name:find("^mcp__.+__.") then
      complain(
        ("the matcher '%s' matches nothing: it is an exact name, and no tool has that name"):format(
          name
        ),
        ("write %s__.*"):format(name:gsub("_+$", "")),
        matcher == name and name:gsub("_+$", "") .. "__.*" or nil
      )
    elseif proper and proper ~= name then
      local corrected = matcher:gsub("[%w_-]+", function(word) return TOOLS[word:lower()] end)
      complain(
        ("the matcher '%s' matches nothing: matchers are case-sensitive"):format(name),
        "write " .. proper,
        corrected
      )
    end
  end
end
