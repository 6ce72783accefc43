-- Gemini CLI's settings: where the files are, how hooks appear in them, and whether they are trusted.

local common = require("agents.settings")
local document = require("base.document")
local filesystem = require("base.filesystem")
local json = require("base.json")
local pathname = require("base.pathname")

---It runs the tool after a crash, and refuses whatever the event after a missing program.
---@class agents.GeminiSettings: agents.Settings
local M = {
  root_word = ".",
  command = "command",
  timeout = "timeout",
  second = 1000,
  comments = true,
  closed = {
    ending = " || { echo 'luahook failed' >&2; exit 2; }",
    pattern = " || { echo [^;]* >&2; exit 2; }$",
  },
  open = { ending = " || exit 1" },
  pasted = { "GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR" },
  trust = "start gemini in the project's root, and trust the folder. In a subfolder, or with \z
    --skip-trust, it skips the project's hooks without a word.",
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

function M.faults(value, complain)
  if type(value.hooksConfig) == "table" and value.hooksConfig.enabled == false then
    complain("hooksConfig.enabled turns the hooks off", "remove it")
  end
end

---The rule for the nearest folder counts.
function M.distrust(source, _, folder)
  if source.scope == "user" or os.getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" then return nil end
  local own = document.uncommented(document.text(home() .. "/settings.json") or "")
  local ok, switch = pcall(document.get, json.decode(own), { "security", "folderTrust" }, "object")
  if ok and switch and switch.enabled == false then return nil end
  local name = os.getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or home() .. "/trustedFolders.json"
  if not filesystem.stat(name) then return "Gemini CLI trusts no folder of yours yet", false end
  local rules = {}
  for place, rule in pairs(document.read(name) or {}) do
    rules[rule == "TRUST_PARENT" and pathname.dirname(place) or pathname.normalise(place)] = rule
  end
  for _, above in ipairs(common.upward(folder)) do
    if rules[above] == "DO_NOT_TRUST" then break end
    if rules[above] then return nil end
  end
  return "Gemini CLI does not trust this folder", true
end

return M ---@lazy
