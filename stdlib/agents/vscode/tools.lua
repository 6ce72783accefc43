-- VS Code's tools, in the dialect's terms.

local json = require("base.json")
local pathname = require("base.pathname")
local tables = require("base.tables")
local tool_mapping = require("agents.tool_mapping")

local path_of = pathname.from_uri

---@param input table
local function file(input) input.filePath = path_of(input.filePath) end

---A task's arguments are quoted only if they hold a blank, and have no quotes of their own.
---@param input table
local function task(input)
  local given = json.type(input.task) == "object" and input.task or {}
  local words = { type(given.command) == "string" and given.command or nil }
  for _, word in ipairs(words[1] and json.type(given.args) == "array" and given.args or {}) do
    local text = tostring(word)
    words[#words + 1] = text:find("%s")
        and not text:find("^([\"']).*%1$")
        and "'" .. text:gsub("'", [['\'']]) .. "'"
      or text
  end
  input.command = words[1] and table.concat(words, " ")
  input.workspaceFolder = path_of(input.workspaceFolder)
end

---@param input table
---@return string? lack
local function replacements(input)
  local edits, files = json.array({}), {}
  for i, given in ipairs(json.type(input.replacements) == "array" and input.replacements or {}) do
    local name = json.type(given) == "object" and path_of(given.filePath)
    if type(name) ~= "string" then return "each replacement needs filePath, as a string" end
    edits[i] = { file_path = name, old_string = given.oldString, new_string = given.newString }
    files[name] = true
  end
  local names = json.array(tables.keys(files))
  if not names[1] then return "it needs replacements" end
  input.edits, input.replacements = edits, nil
  input.file_path, input.file_paths = not names[2] and names[1] or nil, names[2] and names or nil
end

---The last line of a patch may be missing, and its headers may hold URIs.
---@param input table
local function patch(input)
  if type(input.input) ~= "string" then return end
  local text = input.input:gsub(
    "(\n%*%*%* %a+ %a+: )([^\n]*)",
    function(header, name) return header .. path_of(name):gsub("\n", "%%0A") end
  )
  input.input = tool_mapping.ended(text)
end

---@param input table
local function cell(input)
  file(input)
  local lines = json.type(input.newCode) == "array" and input.newCode --[[@as table]]
  if lines then input.newCode = table.concat(tables.map(lines, tostring), "\n") end
  if input.editType == "edit" then input.editType = "replace" end
end

---A search is limited by a glob, which may begin with an absolute path.
---@param input table
local function search(input)
  local pattern = path_of(input.includePattern)
  input.path = nil
  if type(pattern) ~= "string" or pattern:sub(1, 1) ~= "/" then return end
  local folder, glob = pattern:match("^([^*?{[]*/)([^/]*[*?{[].*)$")
  input.path, input.includePattern = folder or pattern, glob
end

---@param input table
local function first_url(input) input.url = json.type(input.urls) == "array" and input.urls[1] end

local FILE = { file_path = "filePath" }
local READ = { name = "Read", fields = FILE, prepare = file }

---@type table<string, agents.Counterpart>
-- stylua: ignore
return {
  run_in_terminal = { name = "Bash", terminal = "main", usual = true },
  send_to_terminal = { name = "Bash", terminal = "any" },
  create_and_run_task = {
    name = "Bash", prepare = task, directory = "workspaceFolder", fixed = true,
  },
  read_file = { name = "Read", fields = FILE, prepare = file, usual = true },
  view_image = READ,
  copilot_getNotebookSummary = READ,
  read_notebook_cell_output = READ,
  create_file = { name = "Write", fields = FILE, prepare = file },
  replace_string_in_file = {
    name = "Edit", prepare = file,
    fields = { file_path = "filePath", old_string = "oldString", new_string = "newString" },
  },
  insert_edit_into_file = {
    name = "Edit", prepare = file,
    fields = { file_path = "filePath", new_string = "code" }, defaults = { old_string = "" },
  },
  multi_replace_string_in_file = {
    name = "MultiEdit", aliases = { "Edit" }, prepare = replacements, needs = {}, fixed = true,
  },
  apply_patch = { name = "apply_patch", fields = { command = "input" }, prepare = patch },
  edit_notebook_file = {
    name = "NotebookEdit", prepare = cell, needs = { "notebook_path" }, fixed = true,
    fields = {
      notebook_path = "filePath", cell_id = "cellId", edit_mode = "editType", new_source = "newCode",
    },
  },
  grep_search = {
    name = "Grep", fields = { pattern = "query", glob = "includePattern" }, prepare = search, fixed = true,
  },
  file_search = { name = "Glob", fields = { pattern = "query" } },
  list_dir = {
    name = "Glob", defaults = { pattern = "*" },
    prepare = function(input) input.path = path_of(input.path) end,
  },
  fetch_webpage = {
    name = "WebFetch", fields = { prompt = "query" }, prepare = first_url, has_urls = true, fixed = true,
  },
  runSubagent = { name = "Agent", fields = { subagent_type = "agentName" } },
}
