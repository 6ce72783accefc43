-- Codex CLI's settings: where the files are, how hooks appear in them, and whether they are trusted.

local common = require("agents.settings")
local document = require("base.document")
local filesystem = require("base.filesystem")
local json = require("base.json")
local pathname = require("base.pathname")
local sha256 = require("base.sha256")
local tables = require("base.tables")
local toml = require("base.toml.document")

---@class agents.CodexSettings: agents.Settings
local M = {
  root_word = '"$(git rev-parse --show-toplevel)"',
  command = "command",
  timeout = "timeout",
  second = 1,
  closed = { field = "onFailure", value = "block" },
  open = { ending = " || exit 1" },
  any_shell = true,
  root = common.repository,
  trust = 'start codex in the project, choose "Trust and continue", and trust the hooks at \z
    "Hooks need review". Until then, and again whenever an entry changes, codex exec skips them without \z
    a word.',
}

local function home() return common.home("CODEX_HOME", ".codex") end

function M.timeout_limits(event)
  if event == "SessionEnd" or event == "Interrupt" then return 1, 3 end
  return 600
end

function M.file(scope, project)
  if scope == "user" then return home() .. "/hooks.json" end
  return scope == "project" and pathname.absolute(".codex/hooks.json", project) or nil
end

function M.sources(folder)
  local list, root = { { scope = "user", file = M.file("user", folder) } }, M.root(folder)
  for _, above in ipairs(common.upward(folder)) do
    if not pathname.below(above, pathname.resolve(root) or root) then break end
    list[#list + 1] = { scope = "project", file = M.file("project", above) }
  end
  return list
end

---Each word in the pattern of a rule that prompts is taken for a program that it may be about.
function M.ask_rules(folder)
  local rules = {}
  for _, source in ipairs(M.sources(folder)) do
    local place = pathname.dirname(source.file) .. "/rules"
    for _, name in ipairs(filesystem.list(place) or {}) do
      for rule in (document.text(place .. "/" .. name) or ""):gmatch("prefix_rule%s*(%b())") do
        local pattern = rule:find("[\"']prompt[\"']") and (rule:match("%b[]") or '"*"') or ""
        for word in pattern:gmatch("[\"']([^\"',]+)[\"']") do
          rules[#rules + 1] = ("Bash(%s *)"):format(word)
        end
      end
    end
  end
  return rules
end

function M.faults(value, complain)
  for _, key in ipairs(tables.keys(value)) do
    if key ~= "hooks" and key ~= "description" then
      complain(
        ('Codex runs none of the hooks in a file with the key "%s"'):format(key),
        "remove it"
      )
    end
  end
end

---What Codex remembers a trusted hook by.
---@param file string
---@param handler tools.Handler
---@return string key
---@return string hash
local function identity(file, handler)
  local event = handler.key:gsub("(%l)(%u)", "%1_%2"):lower()
  local fields, default, most = tables.copy(handler.fields), M.timeout_limits(handler.key)
  fields.timeout = math.min(tonumber(fields.timeout) or default, most or math.maxinteger)
  fields.async = fields.async or false
  local text = json.encode({ event_name = event, matcher = handler.matcher, hooks = { fields } })
  return ("%s:%s:%d:%d"):format(file, event, handler.path[3] - 1, handler.path[5] - 1),
    "sha256:" .. sha256(text)
end

---@param value any
---@param key string?
---@param ... string
---@return any # what is under these keys
local function within(value, key, ...)
  if not key then return value end
  if type(value) ~= "table" then return nil end
  return within(value[key], ...)
end

---@param values table of config.toml
---@param folders string[] from the nearest
---@return boolean
local function trusts(values, folders)
  for _, folder in ipairs(folders) do
    local level = within(values, "projects", pathname.resolve(folder) or folder, "trust_level")
    if level then return level == "trusted" end
  end
  return false
end

function M.distrust(source, handlers, folder)
  local text = document.text(home() .. "/config.toml")
  if not text then return "Codex has no settings of yours yet", false end
  local file, values, problem = source.file, toml.decode(text)
  if not values then
    return ("Codex cannot read %s/config.toml: %s"):format(home(), problem), true
  end
  if source.scope == "project" then -- worktrees share their trust
    local project = common.in_main_checkout(pathname.dirname(pathname.dirname(file)))
    if not trusts(values, { project, M.root(folder), M.root(project) }) then
      return "Codex does not trust this project", true
    end
    file = M.file("project", project) --[[@as string]]
  end
  for _, handler in ipairs(handlers) do
    local key, hash = identity(file, handler)
    local trusted = within(values, "hooks", "state", key, "trusted_hash")
    local cause = within(values, "hooks", "state", key, "enabled") == false
        and "is turned off in Codex's /hooks"
      or not trusted and "is not trusted yet"
      or trusted ~= hash and "has changed since it was trusted"
    if cause then return ("the hook on %s %s"):format(handler.key, cause), true end
  end
end

return M ---@lazy
