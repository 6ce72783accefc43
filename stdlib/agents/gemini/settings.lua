-- Gemini CLI's settings: where the files are, how hooks appear in them, and whether they are trusted.

local common = require("agents.settings")
local filesystem = require("base.filesystem")
local host_os = require("host.os")
local pathname = require("base.pathname")
local tables = require("base.tables")

local SYSTEM = { linux = "/etc/gemini-cli", macos = "/Library/Application Support/GeminiCli" }

---The values of variables that make every folder untrusted.
local DISTRUSTING = { GEMINI_RESTRICTED_MODE = "true", GEMINI_CLI_TRUST_WORKSPACE = "false" }

---It runs the tool after a crash, and refuses whatever the event after a missing program.
---@class agents.GeminiSettings: agents.Settings
local M = {
  root_word = ".",
  command = "command",
  timeout = "timeout",
  second = 1000,
  comments = true,
  -- One command serves bash and PowerShell. To PowerShell, all from <# to #> is a comment. To bash,
  -- the first # begins a comment that ends at the backquote, and the last one that ends the line.
  closed = {
    opening = "echo `# <#` >/dev/null; ",
    ending = " || { echo 'luahook failed' >&2; exit 2; } #> | Out-Null; echo "
      .. common.NO_WINDOWS
      .. "; exit 2",
    pattern = " || { echo [^;]* >&2; exit 2; }$",
  },
  open = { ending = " || exit 1" },
  unsupported = tables.set({ "BeforeModel", "AfterModel", "BeforeToolSelection" }),
  options = tables.set({ "enabled", "disabled", "notifications" }),
  pasted = { "GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR" },
  trust = "start gemini in the project's root, and trust the folder. In a subfolder, or with \z
    --skip-trust, it skips the project's hooks silently.",
}

---@return string
local function home()
  local other = pathname.in_variable("GEMINI_CLI_HOME")
  return other and other .. "/.gemini" or common.home("GEMINI_CLI_HOME", ".gemini")
end

function M.timeout_limits() return 60 end

function M.root(folder) return folder end

function M.file(scope, project)
  if scope == "user" then return home() .. "/settings.json" end
  return scope == "project" and pathname.absolute(".gemini/settings.json", project) or nil
end

function M.sources(folder)
  return {
    { scope = "user", file = M.file("user", folder) },
    { scope = "project", file = M.file("project", folder) },
  }
end

---@param project string? none for the settings that decide whether to trust a project
---@return string[] # the settings files, from the weakest to the strongest
local function layers(project)
  local system = pathname.in_variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
    or SYSTEM[host_os.name] .. "/settings.json"
  local defaults = pathname.in_variable("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
    or pathname.dirname(system) .. "/system-defaults.json"
  local files = { defaults, home() .. "/settings.json" }
  files[3] = project and M.file("project", project)
  return tables.extend(files, { system })
end

---@param entry tools.Handler
---@return any
local function name_of(entry) return entry.fields.name or entry.fields.command end

function M.switches(folder, entries)
  if not entries[1] then return {} end
  local list, files = {}, layers(folder)
  local is_on, deciding = common.flag(files, common.read, "hooksConfig", "enabled")
  if is_on == false then
    list[1] = { file = deciding, fault = "hooksConfig.enabled turns the hooks off" }
  end
  for _, file in ipairs(files) do
    list[#list + 1] = common.listed_switch(file, { "hooksConfig", "disabled" }, entries, name_of)
  end
  return list
end

---Of the rules that cover a folder, the one with the longest path counts.
---@param rules table<string, any>
---@param folder string
---@return boolean
local function trusts(rules, folder)
  local longest = ""
  for _, path in ipairs(tables.keys(rules)) do
    local place = rules[path] == "TRUST_PARENT" and pathname.dirname(path) or path
    place = pathname.resolve(place) or pathname.normalise(place)
    if #path > #longest and pathname.below(folder, place) then longest = path end
  end
  return rules[longest] == "TRUST_FOLDER" or rules[longest] == "TRUST_PARENT"
end

---An untrusted folder loses the user's hooks too.
function M.distrust(_, _, folder)
  for _, name in ipairs(tables.keys(DISTRUSTING)) do
    if os.getenv(name) == DISTRUSTING[name] then
      local cause = ("Gemini CLI does not trust any folder while %s=%s"):format(
        name,
        DISTRUSTING[name]
      )
      return cause, true, "unset " .. name
    end
  end
  if os.getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" then return nil end
  local is_checked = common.flag(layers(), common.read, "security", "folderTrust", "enabled")
  if is_checked == false then return nil end
  local name = os.getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or home() .. "/trustedFolders.json"
  if not filesystem.stat(name) then return "Gemini CLI does not trust any folder yet", false end
  if trusts(common.read(name), pathname.resolve(folder) or folder) then return nil end
  return "Gemini CLI does not trust this folder", true
end

return M ---@lazy
