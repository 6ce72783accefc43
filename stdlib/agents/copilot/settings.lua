-- Copilot CLI's settings: where the files are, how hooks appear in them, and whether they are trusted.

local adapter = require("agents.copilot.adapter")
local common = require("agents.settings")
local filesystem = require("base.filesystem")
local json = require("base.json")
local pathname = require("base.pathname")
local sha256 = require("base.sha256")
local tables = require("base.tables")

---VS Code runs the same entries, and only status 2 refuses there. The parentheses keep sh from
---exiting early when it cannot read the npm package.
---@class agents.CopilotSettings: agents.Settings
local M = {
  root_word = ".",
  command = "bash",
  timeout = "timeoutSec",
  second = 1,
  flat = true,
  top = { version = 1 },
  ours = true,
  intolerant = true,
  closed = {
    opening = "(",
    ending = ") || { [ $? = 2 ] || echo 'luahook failed' >&2; exit 2; }",
    -- VS Code shows stderr, and Copilot CLI the JSON. Double quotes might not survive the way there.
    powershell = "$why = "
      .. common.NO_WINDOWS
      .. "; ConvertTo-Json -Compress @{permissionDecision='deny'; permissionDecisionReason=$why}; \z
      [Console]::Error.WriteLine($why); exit 2",
  },
  -- On a stop, status 2 is a warning to Copilot CLI, but VS Code would send the model back.
  open = { opening = "(", ending = ") || exit $((COPILOT_CLI ? $? : 1))" },
  needs_status_2 = true,
  root = common.repository,
  aliases = { agentStop = "Stop", userPromptSubmitted = "UserPromptSubmit" },
  trust = "start copilot in the project, and trust the folder. With -p, pass --trust-folder. \z
    Until then it skips the project's hooks silently.",
}
for name in pairs(adapter.events) do
  M.aliases[name:gsub("^%u", string.lower)] = name
end

local function home() return common.home("COPILOT_HOME", ".copilot") end

function M.timeout_limits() return 30 end

function M.file(scope, project)
  if scope == "user" then return home() .. "/hooks/luahook.json" end
  return scope == "project" and pathname.absolute(adapter.own_lines, M.root(project)) or nil
end

function M.sources(folder)
  local list = {}
  for _, scope in ipairs({ "user", "project" }) do
    local hooks = pathname.dirname(M.file(scope, folder) --[[@as string]])
    for _, name in ipairs(filesystem.list(hooks) or {}) do
      list[#list + 1] = name:find("%.json$") and { scope = scope, file = hooks .. "/" .. name }
        or nil
    end
  end
  return list
end

---@param folder string
---@return string? cause
---@return boolean? sure
local function distrusts(folder)
  if os.getenv("COPILOT_ALLOW_ALL") == "true" then return nil end
  local value = common.read(home() .. "/config.json")
  if not next(value) then return "Copilot CLI does not trust any folder yet", false end
  local trusted =
    tables.set(json.type(value.trustedFolders) == "array" and value.trustedFolders or {})
  for _, above in ipairs(common.upward(folder)) do
    if trusted[above] then return nil end
  end
  return "Copilot CLI does not trust this folder", true
end

function M.distrust(source, _, folder)
  if source.scope ~= "user" then return distrusts(folder) end
end

---From the weakest to the strongest. The agent ignores the switch in the user's own settings.
local REPOSITORY_SETTINGS = {
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".github/copilot/settings.json",
  ".github/copilot/settings.local.json",
}

---A trusted repository can turn off every hook, the user's included.
---@param folder string
---@return agents.Switch?
local function repository_switch(folder)
  local root = M.root(folder)
  local files = tables.map(REPOSITORY_SETTINGS, function(name) return root .. "/" .. name end)
  local is_off, file = common.flag(files, common.read, "disableAllHooks")
  if is_off and not select(2, distrusts(folder)) then
    return { file = file, fault = "disableAllHooks turns the hooks off" }
  end
end

---The agent's own names for events, where more than the first letter differs.
local OWN_NAMES = { Stop = "agentStop", UserPromptSubmit = "userPromptSubmitted" }

---What `disabledHooks` knows an entry by: a hash of its event and its fields, in this order.
---@param entry tools.Handler
---@return string
local function disable_key(entry)
  local fields, members = entry.fields, {}
  for _, member in ipairs({
    { "type", "command" },
    { "bash", fields.bash or fields.command },
    { "powershell", fields.powershell or fields.command },
    { "timeoutSec", fields.timeoutSec or fields.timeout },
    { "_vsCodeCompat", entry.key:find("^%u") and entry.key },
  }) do
    members[#members + 1] = member[2] and ('"%s":%s'):format(member[1], json.encode(member[2]))
      or nil
  end
  local event = OWN_NAMES[entry.key] or entry.key:gsub("^%u", string.lower)
  return sha256(("%s\0{%s}"):format(event, table.concat(members, ",")))
end

---VS Code runs the same entries, unless the workspace's settings turn them off.
---@param root string
---@param hooks string a file with entries
---@return agents.Switch?
local function editor_switch(root, hooks)
  local file, places = root .. "/.vscode/settings.json", {}
  local settings = common.read(file)
  if settings["chat.useHooks"] == false then
    return { file = file, fault = "chat.useHooks turns the hooks off in VS Code" }
  end
  local locations = settings["chat.hookFilesLocations"]
  for place, is_read in pairs(json.type(locations) == "object" and locations or {}) do
    places[pathname.absolute(pathname.from_home(place), root)] = is_read
  end
  if places[pathname.dirname(hooks)] == false and places[hooks] ~= true then
    local fault = "chat.hookFilesLocations keeps VS Code from reading " .. hooks
    return { file = file, fault = fault, fix = "remove its folder from that setting" }
  end
end

function M.switches(folder, entries)
  local list, files = { entries[1] and repository_switch(folder) }, {}
  local user = home() .. "/settings.json"
  list[#list + 1] = common.listed_switch(user, { "disabledHooks" }, entries, disable_key)
  for _, entry in ipairs(entries) do
    if entry.source.agent == adapter then files[entry.source.file] = true end
  end
  for _, file in ipairs(tables.keys(files)) do
    list[#list + 1] = editor_switch(M.root(folder), file)
  end
  return list
end

return M ---@lazy
