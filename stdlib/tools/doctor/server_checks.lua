-- The checks that `luahook doctor` makes on an mcp_tool handler whose server is luahook.

local handlers = require("tools.settings.handlers")
local servers = require("tools.settings.servers")
local tables = require("base.tables")

---@param visit tools.Visit
---@param name string
---@return boolean # whether any settings keep the server's tool from the model
local function is_denied(visit, name)
  local prefix = "mcp__" .. name:gsub(":", "_")
  for _, source in ipairs(visit.sources) do
    local ok, rules =
      pcall(visit.plan.get, visit.plan, source.file, { "permissions", "deny" }, "array")
    local listed = tables.set(ok and rules or {})
    if listed[prefix] or listed[prefix .. "__hook"] or listed[prefix .. "__*"] then return true end
  end
  return false
end

---@param visit tools.Visit
---@param handler tools.Handler
---@param complain tools.Complaint
return function(visit, handler, complain)
  local fields, source, name = handler.fields, handler.source, tostring(handler.fields.server)
  if not handler.server and name:find("^luahook") then
    complain(("no MCP server is named %s"):format(name), "run luahook init --mcp")
  end
  if not handler.line then return end

  if fields.tool ~= "hook" then
    complain(
      "the server's only tool is named hook",
      'write "tool": "hook"',
      handlers.setting(handler, "tool", "hook")
    )
  end
  if not is_denied(visit, name) then
    local fix = ('add "mcp__%s" to permissions.deny'):format((name:gsub(":", "_")))
    complain(
      "the model can call the hook's tool",
      fix,
      function(plan) servers.deny(plan, source, name) end
    )
  end
  if not servers.serves(handler.event) then
    return complain("luahook mcp does not support this event", "use a command hook for it")
  end
  local wanted, lacking = servers.input(handler.event), {}
  local input = type(fields.input) == "table" and fields.input or {}
  for _, field in ipairs(tables.keys(wanted)) do
    lacking[#lacking + 1] = input[field] ~= wanted[field]
        and ('"%s": "%s"'):format(field, wanted[field])
      or nil
  end
  if lacking[1] then
    local fix = 'add to "input": ' .. table.concat(lacking, ", ")
    complain(
      "the scripts would not get the whole event",
      fix,
      handlers.setting(handler, "input", wanted)
    )
  end
end
