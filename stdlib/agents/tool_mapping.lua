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
---@field aliases string[]? other names by which a matcher selects it
---@field prepare (fun(input: table): string?)? reshapes a copy of the input first, or says what it lacks
---@field usual boolean? of the tools with this name, samples use it
---@field has_urls boolean? it fetches all of its `urls`
---@field terminal "main"|"any"|nil as in agents.Kind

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

---@param patch string
---@return string # with its last line, which some agents do without
function M.ended(patch)
  return patch:find("\n%*%*%* End Patch") and patch
    or patch:gsub("\n?$", "\n*** End Patch", 1) .. ""
end

---A patch tool whose input is not documented: the text itself, or under one of the usual names.
---@type agents.Counterpart
M.ANY_PATCH = {
  name = "apply_patch",
  fixed = true,
  prepare = function(input)
    input.command, input.patch, input.input = input.patch or input.input or input.command, nil, nil
  end,
}

---Gives the event's call the dialect's names.
---@param event table
---@param tool agents.Counterpart?
---@return string? lack
function M.translate(event, tool)
  local own = event.tool_name
  if type(own) ~= "string" or own == "" then return "it has no tool name" end
  if not tool then return nil end
  event.tool_name, event.tool_aliases = tool.name, tool.aliases and json.copy(tool.aliases)
  if tool == M.ANY_PATCH and type(event.tool_input) == "string" then
    event.tool_input = { patch = event.tool_input }
  end
  if json.type(event.tool_input) ~= "object" then return ("%s has no input"):format(own) end
  local input, fields = dialect.present(event.tool_input), tool.fields or {}
  if not tool.has_urls then input.urls = nil end -- it would be judged in place of `url`
  local lack = tool.prepare and tool.prepare(input)
  if lack then return ("%s: %s"):format(own, lack) end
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
---@param likeliest integer? which mark divides them most often; default: the last
function M.name_server(event, joined, mark, likeliest)
  local readings = json.array({})
  for at in joined:gmatch("()%" .. mark) do
    table.insert(readings, ("mcp__%s__%s"):format(joined:sub(1, at - 1), joined:sub(at + 1)))
  end
  if not readings[1] then return end
  local own = event.tool_name
  event.tool_name = readings[likeliest or #readings]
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

---Translates and anchors a call.
---@param event table
---@param tool agents.Counterpart?
---@param kind agents.Kind
---@return string? lack
---@return agents.Kind # what the event can carry for this tool
function M.read(event, tool, kind)
  local lack = M.translate(event, tool)
  if lack or not tool then return lack, kind end
  M.anchor(event, tool)
  kind = dialect.varied(kind, tool.fixed and { rewrite_input = false } or {})
  kind.terminal = tool.terminal
  return nil, kind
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
