-- Codex CLI's settings: where the files are, how hooks appear in them, and whether they are trusted.

local common = require("agents.settings")
local document = require("base.document")
local filesystem = require("base.filesystem")
local json = require("base.json")
local pathname = require("base.pathname")
local sha256 = require("base.sha256")
local tables = require("base.tables")
local toml = require("base.toml.document")

local within = common.within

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
  trust = 'start codex in the project, choose "Trust and continue", and trust the hooks at "Hooks \z
    need review". Until then, and again whenever an entry changes, codex exec silently skips them.',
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

---@param folder string
---@return string[] # the folders whose .codex counts there, from the nearest to the root
local function layers(folder)
  local list, root = {}, M.root(folder)
  for _, above in ipairs(common.upward(folder)) do
    if not pathname.below(above, pathname.resolve(root) or root) then break end
    list[#list + 1] = above
  end
  return list
end

---In a linked worktree, a .codex folder gets its hooks from the same place in the main checkout.
function M.sources(folder)
  local list = { { scope = "user", file = M.file("user", folder) } }
  for _, above in ipairs(layers(folder)) do
    local own, main = M.file("project", above), M.file("project", common.in_main_checkout(above))
    local is_replaced = main ~= own and filesystem.stat(above .. "/.codex")
    list[#list + 1] = is_replaced and { scope = "project", file = main, replaces = own }
      or { scope = "project", file = own }
  end
  return list
end

---Each word in the pattern of a rule that prompts is taken for a program that it may be about.
function M.ask_rules(folder)
  local rules = {}
  for _, source in ipairs(M.sources(folder)) do
    local file = source.replaces or source.file --[[@as string]]
    local place = pathname.dirname(file) .. "/rules"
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

---@param values table? of the user's config.toml
---@param project string a folder with a .codex
---@param folder string where Codex starts
---@return boolean
local function trusts(values, project, folder)
  local main = common.in_main_checkout(project) -- worktrees share their trust
  for _, place in ipairs({ main, M.root(folder), M.root(main) }) do
    local level = within(values, "projects", pathname.resolve(place) or place, "trust_level")
    if level then return level == "trusted" end
  end
  return false
end

function M.distrust(source, handlers, folder)
  local text = document.text(home() .. "/config.toml")
  if not text then return "you have no Codex settings yet", false end
  local file, values, problem = source.file, toml.decode(text)
  if not values then
    return ("Codex cannot read %s/config.toml: %s"):format(home(), problem), true
  end
  local project = source.scope == "project" and pathname.dirname(pathname.dirname(file))
  if project and not trusts(values, project, folder) then
    return "Codex does not trust this project", true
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

---@param file string
---@return table?
local function read_config(file) return (toml.decode(document.text(file) or "")) end

---`hooks` in any file outranks its older name in all of them.
---@param folder string
---@return agents.Switch?
local function feature_switch(folder)
  local files = { home() .. "/config.toml" }
  local own = read_config(files[1])
  for _, above in ipairs(layers(folder)) do
    if trusts(own, above, folder) then table.insert(files, 2, above .. "/.codex/config.toml") end
  end
  for _, name in ipairs({ "hooks", "codex_hooks" }) do
    local is_on, file = common.flag(files, read_config, "features", name)
    if is_on then return nil end
    if file then
      return { file = file, fault = ("features.%s = false turns the hooks off"):format(name) }
    end
  end
end

---@param file string
---@return boolean
local function names_luahook(file) return (document.text(file) or ""):find("luahook") ~= nil end

---@param project string
---@return agents.Switch?
local function worktree_switch(project)
  local own = M.file("project", project) --[[@as string]]
  local main = M.file("project", common.in_main_checkout(project)) --[[@as string]]
  if names_luahook(own) and not names_luahook(main) then
    return {
      file = main,
      fault = "Codex takes a worktree's hooks from the main checkout, which has no entry for luahook",
      fix = "merge the hooks into the main checkout's branch, or run luahook init --agent=codex there",
    }
  elseif names_luahook(main) and not filesystem.stat(pathname.dirname(own)) then
    return {
      file = main,
      fault = "Codex skips these hooks in a worktree that has no .codex folder",
      fix = "run luahook init --agent=codex in the worktree",
    }
  end
end

function M.switches(folder, entries)
  local list = { entries[1] and feature_switch(folder) }
  for _, above in ipairs(layers(folder)) do
    list[#list + 1] = worktree_switch(above)
  end
  return list
end

return M ---@lazy
