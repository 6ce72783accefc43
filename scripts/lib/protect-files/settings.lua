-- The places that decide which hooks run: each agent's settings, and luahook's own files.

local fs = require("fs")
local path = require("path")

local M = {}

---The agents' folders, in a project or at home, and what counts in each.
-- stylua: ignore
local FOLDERS = {
  [".claude"] = { "settings.json", "settings.local.json", "settings*.json", "luahook*.json", "*.lua", "lib", "hooks", "plugins", "packs" },
  [".codex"] = { "hooks.json", "config.toml", "*.config.toml", "hooks", "rules" },
  [".gemini"] = { "settings.json", "trustedFolders.json", "hooks", "policies", "extensions" },
  [".copilot"] = { "settings.json", "*config.json", "hooks", "installed-plugins" },
  [".cursor"] = { "hooks.json", "mcp.json", "cli*.json", "hooks" },
  [".devin"] = { "hooks*.json", "config*.json" },
  [".grok"] = { "config.toml", "hooks" },
  [".github"] = { "hooks", "copilot" },
}

---What each variable moves, and what follows its value.
local MOVED = {
  CLAUDE_CONFIG_DIR = { ".claude", "" },
  CODEX_HOME = { ".codex", "" },
  GEMINI_CLI_HOME = { ".gemini", "/.gemini" },
  COPILOT_HOME = { ".copilot", "" },
  CURSOR_CONFIG_DIR = { ".cursor", "" },
}

local NAMES = { [".mcp.json"] = true, [".claude.json"] = true }

---Where an organisation keeps its settings.
-- stylua: ignore
local MANAGED = {
  "//etc/{claude-code,codex,gemini-cli,cursor}",
  "//Library/Application Support/{ClaudeCode,GeminiCli,Cursor}",
}

---@param name string
---@param globs string[]
---@return boolean
local function name_matches(name, globs)
  return path.matches(path.join(path.project(), "./" .. name), globs)
end

---The places that no name gives away, folded.
---@class protect.Known
---@field whole table<string, true> those that count with all below them
---@field above table<string, true> the folders that hold one, but not the project
---@field agent_folder table<string, string> the name that each has as an agent's folder
---@field seen table<string, string|boolean> what `standing` has said of a folder

---@param known protect.Known
---@param place string resolved
local function add_whole(known, place)
  place = path.fold(place)
  known.whole[place] = true
  local project = path.fold(path.roots()[1]) .. "/"
  repeat
    place = place:match("^(.+)/")
    local holds_project = not place or project:sub(1, #place + 1) == place .. "/"
    if not holds_project then known.above[place] = true end
  until holds_project
end

---@param known protect.Known
---@param place string
---@param folder string a key of FOLDERS
local function add_folder(known, place, folder)
  place = path.resolve(place) or place
  known.agent_folder[path.fold(place)] = "/" .. folder
  for _, name in ipairs(FOLDERS[folder]) do
    local entry = not name:find("*", 1, true) and place .. "/" .. name
    if entry and fs.stat(entry) then add_whole(known, path.resolve(entry) or entry) end
  end
end

---Finds the scripts, luahook's state, and where variables and symlinks lead.
---@return protect.Known
local function discover()
  local known, home = { whole = {}, above = {}, agent_folder = {}, seen = {} }, os.getenv("HOME")
  for _, script in ipairs(path.policies()) do
    local holder = path.dirname(script)
    add_whole(known, script)
    -- In the project's root, lib/ is the project's own.
    if holder ~= path.roots()[1] then known.whole[path.fold(holder .. "/lib")] = true end
  end
  local state = os.getenv("XDG_STATE_HOME") or home and home .. "/.local/state"
  if state then add_whole(known, path.resolve(state .. "/luahook") or state) end
  for _, base in ipairs({ path.project(), home }) do
    for folder in pairs(FOLDERS) do
      if fs.stat(base .. "/" .. folder) then add_folder(known, base .. "/" .. folder, folder) end
    end
  end
  for variable, moved in pairs(MOVED) do
    local value = os.getenv(variable) or ""
    known.agent_folder[path.fold("/$" .. variable .. moved[2])] = "/" .. moved[1]
    if value ~= "" then add_folder(known, value .. moved[2], moved[1]) end
  end
  return known
end

local known ---@type protect.Known

---Whether its name makes it an agent's setting, in whichever project.
---@param own string folded; for a path in the project, only the part below that
---@return boolean
function M.is_named(own)
  if own:find("/managed-settings", 1, true) then
    return path.matches(own, "managed-settings.{json,d}")
  end
  if not own:find("/.", 1, true) then return false end
  if NAMES[own:match("^.*/(.*)")] or own:find("/%.config/devin/config%.json$") then return true end
  for folder, after in own:gmatch("/(%.%l+)%f[/\0]()") do
    local name = own:match("^/([^/]+)", after)
    if FOLDERS[folder] and name and name_matches(name, FOLDERS[folder]) then return true end
    if FOLDERS[folder] and not name and folder ~= ".github" then return true end
  end
  return false
end

---@param p string folded
---@return string|boolean # true in a place that counts whole; in an agent's folder, its usual path
local function standing(p)
  if known.whole[p] then return true end
  local folder = p:match("^(.*)/")
  if not folder then return false end
  if known.seen[folder] == nil then known.seen[folder] = standing(folder) end
  local outer = known.seen[folder]
  return outer == true or known.agent_folder[p] or outer and outer .. p:sub(#folder + 1)
end

---Whether it is a part of what runs here and now.
---@param p string
---@param removed boolean whether it goes, with all below it
---@return boolean
function M.is_in_force(p, removed)
  known, p = known or discover(), path.fold(p)
  local usual = standing(p)
  if usual == true or removed and known.above[p] then return true end
  if type(usual) == "string" and M.is_named(usual) then return true end
  return (p:find("^/etc/") or p:find("^/[Ll]ibrary/")) ~= nil and path.matches(p, MANAGED)
end

return M
