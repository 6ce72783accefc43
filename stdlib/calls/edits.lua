-- What a call does to the text of files, by whichever tool.

local is_known = require("base.is_known")
local PendingEdits = require("calls.pending_edits")
local adapters = require("agents.adapters")
local add_commands = require("calls.commands")
local check = require("base.check")
local json = require("base.json")
local mcp_files = require("calls.mcp_files")
local place = require("shell.eval.place")
local project = require("runtime.project")
local run = require("runtime.run")
local texts = require("calls.text")

local M = {}

---By the names that the agent's tools have for them.
---@type table<string, fun(drafts: calls.PendingEdits, path: string, input: table)>
local WAYS = {}

---@return agents.Editing
local function habits() return adapters.part(run.agent, "editing") end

---@param input table
---@param name string
---@return string
local function text_in(input, name)
  return check.expect(
    input[name],
    "string",
    ("%s's tool_input.%s"):format(run.event.tool_name, name)
  )
end

---A step that needs the old text.
---@param make fun(text: string): string?, string?
---@param adds string
---@param removes string?
---@return calls.Step
local function rewriting(make, adds, removes)
  local function step(text, problem)
    if not text then return nil, problem end
    return make(text)
  end
  return { make = step, adds = adds, removes = removes }
end

function WAYS.write(drafts, path, input)
  local content = text_in(input, "content")
  local function make(text) return texts.write(text or "", content, habits()) end
  drafts:change(path, { make = make, adds = content })
end

function WAYS.replace(drafts, path, input)
  local old, new = text_in(input, "old_string"), text_in(input, "new_string")
  local function make(text) return texts.replace(text, input, habits()) end
  drafts:change(path, rewriting(make, new, old), old ~= "" or nil)
end

function WAYS.replace_each(drafts, path, input)
  local changes, olds, news = {}, {}, {}
  for _, change in ipairs(check.expect(input.edits, "table", "MultiEdit's tool_input.edits")) do
    check.expect(change, "table", "each of MultiEdit's edits")
    if not input.file_paths or place.of(text_in(change, "file_path"), project.cwd()) == path then
      changes[#changes + 1] = change
      olds[#changes] = text_in(change, "old_string"):gsub("[^\n]$", "%0\n")
      news[#changes] = text_in(change, "new_string"):gsub("[^\n]$", "%0\n")
    end
  end
  if not changes[1] then return end
  local function make(text) return texts.replace_each(text, changes, habits()) end
  drafts:change(path, rewriting(make, table.concat(news), table.concat(olds)), olds[1] ~= "" or nil)
end

---@param path string
---@param id any
---@return string? # the source of a notebook's cell
local function cell_source(path, id)
  local notebook = json.decode(PendingEdits.read(path) or "")
  local cells = type(notebook) == "table" and notebook.cells
  if type(cells) ~= "table" then return nil end
  for i, cell in ipairs(cells) do
    if type(cell) == "table" and (cell.id == id or "cell-" .. i - 1 == id) then
      local source = cell.source
      return type(source) == "table" and table.concat(source)
        or type(source) == "string" and source
        or nil
    end
  end
end

---The lines are those of the cell, not of the JSON around it.
function WAYS.cell(drafts, path, input)
  local running = run.event.hook_event_name ~= "PostToolUse"
  drafts:change(path, {
    make = function() return nil, "the agent reformats a notebook when it edits one" end,
    adds = input.edit_mode ~= "delete" and text_in(input, "new_source") or nil,
    removes = running and input.edit_mode ~= "insert" and cell_source(path, input.cell_id) or nil,
  }, true)
end

---@param hunks calls.Hunk[]
---@param mark string
---@return string # the lines that have the mark
local function marked(hunks, mark)
  local lines = {}
  for _, hunk in ipairs(hunks) do
    for _, line in ipairs(hunk.lines) do
      if line:sub(1, 1) == mark then lines[#lines + 1] = line:sub(2) .. "\n" end
    end
  end
  return table.concat(lines)
end

---@param drafts calls.PendingEdits
---@param section calls.Section
local function add_section(drafts, section)
  local path, adds = section.path, marked(section.hunks, "+")
  if not is_known(path .. (section.to or "")) then return end
  if section.action == "remove" then return drafts:delete(path, true) end
  if section.unified or not is_known(adds) then
    drafts:change_unknown(path, adds, marked(section.hunks, "-"))
  elseif section.action == "write" then
    drafts:change(path, { make = function() return adds end, adds = adds }, false)
  else
    local function make(text) return texts.patch(text, section.hunks, habits()) end
    drafts:change(path, rewriting(make, adds, marked(section.hunks, "-")), true)
  end
  if section.to and not (section.to == path and habits().loose_patches) then
    drafts:move(path, section.to)
  end
end

---@param drafts calls.PendingEdits
---@param file shell.Use one that an MCP server's tool names
local function add_from_server(drafts, file)
  local input = run.event.tool_input
  if file.action == "remove" then
    drafts:delete(file.path)
  elseif file.action == "write" and type(input.content) == "string" then
    WAYS.write(drafts, file.path, input)
  elseif file.action ~= "read" then
    drafts:change_unknown(file.path, table.concat(mcp_files.new_texts(input), "\n"))
  end
end

---@param files calls.Files
---@param used agents.Tool
---@return tool.Edit[] edits
---@return boolean complete
function M.of(files, used)
  local drafts = PendingEdits.new()
  for _, path in ipairs(used.writes and files.writes.paths or {}) do
    WAYS[used.writes](drafts, path, run.event.tool_input)
  end
  for _, section in ipairs(files.sections) do
    add_section(drafts, section)
  end
  for _, file in ipairs(used.is_unknown and files.uses or {}) do
    add_from_server(drafts, file)
  end
  add_commands(drafts, files.uses)
  return drafts:edits(), files.writes.complete and drafts.complete
end

return M ---@lazy
