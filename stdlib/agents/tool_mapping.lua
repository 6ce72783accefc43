-- Another agent's calls: into the dialect's names for tools and fields, and back.

local dialect = require("agents.dialect")
local json = require("base.json")
local pathname = require("base.pathname")
local tables = require("base.tables")

local M = {}

---One of an agent's tools, in the dialect's terms.
---@class agents.Counterpart
---@field name string
---@field fields table<string, string>? the agent's name for each field that it names otherwise
---@field defaults table<string, any>? for fields that the agent may leave out
---@field needs string[]? the strings that a call must have, if not those usual for that name
---@field directory string? its field for the folder that it runs in, which becomes `cwd`
---@field either boolean? the agent may use the dialect's names for them too; else those are dropped
---@field fixed boolean? the agent takes no new input for it

---The strings that a call must have, if it is to be judged.
local NEEDED = {
  Bash = { "command" },
  apply_patch = { "command" },
  Read = { "file_path" },
  Write = { "file_path", "content" },
  Edit = { "file_path", "old_string", "new_string" },
  MultiEdit = { "file_path" },
  Grep = { "pattern" },
  Glob = { "pattern" },
  WebFetch = { "url" },
}

---And those that it may have.
local OPTIONAL = { Edit = { "old_string" }, Grep = { "path", "glob" }, Glob = { "path" } }

---@param input table with the dialect's names
---@param tool agents.Counterpart
---@return string? # a field that is missing, or is no string
local function faulty_field(input, tool)
  for _, name in ipairs(tool.needs or NEEDED[tool.name] or {}) do
    if type(input[name]) ~= "string" then return name end
  end
  for _, name in ipairs(OPTIONAL[tool.name] or {}) do
    if input[name] ~= nil and type(input[name]) ~= "string" then return name end
  end
end

---Gives the event's call the dialect's names.
---@param event table
---@param tool agents.Counterpart?
---@return string? lack
function M.translate(event, tool)
  local own = event.tool_name
  if type(own) ~= "string" or own == "" then return "it names no tool" end
  if not tool then return nil end
  event.tool_name = tool.name
  if json.type(event.tool_input) ~= "object" then return ("%s has no input"):format(own) end
  local input, fields = dialect.present(event.tool_input), tool.fields or {}
  input.urls = nil -- the dialect's, which would be judged in place of `url`
  for name, field in pairs(fields) do
    if input[field] ~= nil or not tool.either then
      input[name], input[field] = input[field], nil
    end
  end
  for name, value in pairs(tool.defaults or {}) do
    if input[name] == nil then input[name] = value end
  end
  event.tool_input = input
  local faulty = faulty_field(input, tool)
  if faulty then return ("%s needs %s, as a string"):format(own, fields[faulty] or faulty) end
  if type(event.cwd) ~= "string" or event.cwd:sub(1, 1) ~= "/" then return "it has no cwd" end

  local folder = input[tool.directory]
  if folder == nil then return nil end
  if type(folder) ~= "string" then
    return ("%s needs %s as a string"):format(own, tool.directory)
  end
  event.cwd, input[tool.directory] = pathname.join(event.cwd, folder), nil
end

---Names an MCP tool whose name joins its server's and its own by a mark that both may hold too.
---@param event table
---@param joined string
---@param mark string
function M.name_server(event, joined, mark)
  local readings = json.array({})
  for at in joined:gmatch("()%" .. mark) do
    table.insert(readings, ("mcp__%s__%s"):format(joined:sub(1, at - 1), joined:sub(at + 1)))
  end
  if not readings[1] then return end
  local own = event.tool_name
  event.tool_name = readings[#readings]
  event.tool_aliases = tables.extend(readings, { own })
end

---The file of a patch that plainly has just one, for scripts that know only Write and Edit.
---@param patch string
---@return string?
local function sole_file(patch)
  local _, headers = patch:gsub("%*%*%* %a+ %a+:", "")
  local name = headers == 1 and patch:match("\n%*%*%* %a+ File: ([^\r\n]*)\n")
  return name and name:find("^[%w/._]") and name:find("%w$") and name or nil
end

---Makes the call's file absolute, as the dialect has it.
---@param event table whose call lacks nothing
---@param tool agents.Counterpart?
function M.anchor(event, tool)
  if not tool then return end
  local input = event.tool_input
  if tool.name == "apply_patch" then input.file_path = sole_file(input.command) end
  if type(input.file_path) ~= "string" then return end
  input.file_path = pathname.absolute(pathname.from_home(input.file_path), event.cwd)
end

---A rewritten input, with the agent's own names again.
---@param input table
---@param tool agents.Counterpart?
---@param original table? the input as it came
---@return table
function M.own_input(input, tool, original)
  if not tool then return input end
  local own = tables.copy(input)
  for name, value in pairs(tool.defaults or {}) do
    if own[name] == value and original and original[(tool.fields or {})[name] or name] == nil then
      own[name] = nil
    end
  end
  for name, field in pairs(tool.fields or {}) do
    if own[name] ~= nil then
      own[field], own[name] = own[name], nil
    end
  end
  if original and tool.directory then own[tool.directory] = original[tool.directory] end
  return own
end

return M ---@lazy
