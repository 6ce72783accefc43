-- The projects whose code the user lets their user-level hooks run. `luahook trust` keeps the list.

local adapters = require("agents.adapters")
local common = require("agents.settings")
local document = require("base.document")
local json = require("base.json")
local pathname = require("base.pathname")
local project = require("runtime.project")
local repositories = require("base.repository")
local run = require("runtime.run")
local state_home = require("base.state_home")
local tables = require("base.tables")

local M = {}

local FORMAT = 1

---Known from the start, since `try` and `test` then move the state to a scratch folder.
local HOME = state_home()

---The list. There is none if the user has no home folder.
M.FILE = HOME and HOME .. "/trusted.json"

---What trust is given to: a repository with its worktrees, but not one inside it; or a plain folder.
---@param folder string
---@return string
function M.subject(folder)
  local root = pathname.resolve(common.repository(folder)) or folder
  local main = common.in_main_checkout(root)
  -- Anyone can write a .git file that points at a trusted repository, so that must list this one.
  return main ~= root and repositories.counterpart(main, root) and main or root
end

---@return string[]? folders
---@return string? problem
function M.read()
  local name = M.FILE
  if not name then return {} end
  local text, problem = document.text(name)
  if not text then return not problem and {} or nil, problem end
  local value = json.decode(text)
  if
    json.type(value) == "object"
    and value.version == FORMAT
    and json.type(value.folders) == "array"
  then
    return value.folders
  end
  return nil, name .. " is damaged, or a newer luahook wrote it"
end

---@param folders string[]
---@return string
function M.encode(folders)
  return json.encode({ version = FORMAT, folders = json.array(folders) }) .. "\n"
end

---Words that the settings must contain, if they are where this run's entry comes from. A file of
---the project's is left out, unless the project is the home folder.
---@return string[]
local function entry_words()
  local line, root, words = run.options.line, project.roots()[1], {}
  local home = pathname.in_variable("HOME")
  for _, script in ipairs(tables.extend({ { path = run.options.config } }, line.scripts)) do
    local path = script.path and project.locate(project.absolute(script.path))
    local is_own = path
      and pathname.below(path, root)
      and not (home and pathname.below(pathname.resolve(home) or home, root))
    words[#words + 1] = path and not is_own and pathname.basename(path)
      or script.code and script.code:match(".*%f[%w]([%w-][%w-][%w-]+)")
      or nil
  end
  return words
end

---Whether this run's entry is in the user's own settings, and so runs in every project.
---@return boolean
function M.is_user_level()
  local words = entry_words()
  for _, agent in ipairs(words[1] and { adapters.default, adapters.named(run.agent.name) } or {}) do
    for _, source in ipairs(adapters.part(agent, "settings").sources(project.folder())) do
      local text = source.scope == "user" and document.text(source.file) or ""
      for _, word in ipairs(text:find("luahook", 1, true) and words or {}) do
        if text:find(word, 1, true) then return true end
      end
    end
    -- The server of a user-level mcp_tool handler is listed elsewhere.
    local folder = pathname.dirname(adapters.part(agent, "settings").file("user", project.folder()))
    if run.options.config and pathname.dirname(run.options.config) == folder then return true end
  end
  return false
end

---@return boolean
function M.covers_project() return tables.set(M.read() or {})[M.subject(project.folder())] == true end

return M ---@lazy
