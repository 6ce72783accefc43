-- The files that an MCP server's tool names. Servers agree on no schema, so this goes by the usual
-- verbs in a tool's name and the usual names of its fields.

local tables = require("base.tables")

local M = {}

---@type table<string, shell.Action>
-- stylua: ignore
local VERBS = {
  read = "read", upload = "read", attach = "read", write = "write", edit = "edit", delete = "remove",
}

-- stylua: ignore
local FIELDS = { "path", "paths", "file_path", "file_paths", "filePath", "filePaths", "relative_path" }

---@param name string as in mcp__SERVER__TOOL
---@return shell.Action?
local function action_of(name)
  local words, action = name:match("^mcp__.*__(.*)") or "", nil
  for word in words:gmatch("%a%l*") do
    action = action or VERBS[word:lower()]
  end
  return words:lower():find("file") and action or nil
end

---@param name string the tool's
---@param input any
---@return { action: shell.Action, name: string }[]
function M.files(name, input)
  local action, files = action_of(name), {}
  if not action or type(input) ~= "table" then return files end
  for _, field in ipairs(FIELDS) do
    for _, value in ipairs(type(input[field]) == "table" and input[field] or { input[field] }) do
      if type(value) == "string" then table.insert(files, { action = action, name = value }) end
    end
  end
  return files
end

---The texts that a tool may put in a file: all but its paths, and what it replaces.
---@param value any its input, or a part of that
---@param texts string[]? to add to
---@return string[]
function M.new_texts(value, texts)
  texts = texts or {}
  for _, key in ipairs(type(value) == "table" and tables.keys(value) or {}) do
    local name = tostring(key):lower()
    if not (name:find("paths?$") or name:find("^old")) then M.new_texts(value[key], texts) end
  end
  texts[#texts + 1] = type(value) == "string" and value or nil
  return texts
end

return M ---@lazy
