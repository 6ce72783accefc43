-- Claude Code's tools, and where in its input each says what it runs, reads or writes.

---@class agents.Tool
---@field command string? the field that holds shell text
---@field instead string? a field that it may have in place of that
---@field patch string? the field that holds a patch
---@field file string? the field that names its file
---@field files string? a field that lists files, beside that or in its place
---@field optional boolean? it may name no file
---@field searches boolean? that file may be a folder, and is by default the working directory
---@field selects string? the field with globs that select files below it
---@field mode string? the field that may ask for names or counts alone
---@field reads boolean?
---@field writes "write"|"replace"|"replace_each"|"cell"|nil how, as calls/edits.lua names it
---@field url string? the field with the address that it fetches; `urls` may list several
---@field query string? the field with a text that it sends to a search engine
---@field is_unknown boolean? it runs code that luahook cannot read

---By itself it runs no command, and touches no file of the user's.
local INERT = {}

---@type table<string, agents.Tool>
return {
  Bash = { command = "command" },
  Monitor = { command = "command", instead = "ws" },
  WebFetch = { url = "url" },
  PowerShell = { is_unknown = true },

  Read = { file = "file_path", reads = true },
  Write = { file = "file_path", writes = "write" },
  Edit = { file = "file_path", reads = true, writes = "replace" },
  MultiEdit = { file = "file_path", files = "file_paths", reads = true, writes = "replace_each" },
  NotebookEdit = { file = "notebook_path", reads = true, writes = "cell" },
  apply_patch = { patch = "command" },
  Grep = {
    file = "path",
    files = "paths",
    searches = true,
    selects = "glob",
    mode = "output_mode",
    reads = true,
  },
  Glob = { file = "path", files = "paths", searches = true, reads = true },

  -- These upload files, among other things.
  Artifact = {
    file = "file_path",
    files = "file_paths",
    optional = true,
    reads = true,
    is_unknown = true,
  },
  Projects = { file = "local_path", optional = true, reads = true, is_unknown = true },

  Agent = INERT,
  AskUserQuestion = INERT,
  EnterPlanMode = INERT,
  ExitPlanMode = INERT,
  Skill = INERT,
  SlashCommand = INERT,
  Task = INERT,
  TaskCreate = INERT,
  TaskGet = INERT,
  TaskList = INERT,
  TaskOutput = INERT,
  TaskStop = INERT,
  TaskUpdate = INERT,
  TodoWrite = INERT,
  ToolSearch = INERT,
  WebSearch = { query = "query" },
}
