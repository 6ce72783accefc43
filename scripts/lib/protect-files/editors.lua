-- The settings with which an editor runs code, or approves an agent's tools, without being asked.

local path = require("path")
local re = require("re")
local tool = require("tool")

local M = {}

-- stylua: ignore
local SETTINGS = {
  "**/.vscode/{settings,tasks}.json", "*.code-workspace", "**/User/{settings,tasks}.json",
  "**/User/profiles/*/settings.json", "**/.vscode-server/data/Machine/settings.json", "**/{.zed,zed}/settings.json",
  "**/.devcontainer/**/devcontainer.json", ".devcontainer.json",
}
---In these, any change counts.
-- stylua: ignore
local CODE = {
  "**/.vscode/mcp.json", "**/User/mcp.json", ".nvim.lua", ".nvimrc", ".exrc", "**/.idea/startup.xml",
}

local KEY = re.compile([[(?xi) " (?:
    [\w.-]* (?: auto-?approve | always_?allow | allowAutomaticTasks | dangerously | executablePath ) [\w.-]*
  | security\.workspace\.trust\.[\w.]+ | chat\.(?: hookFilesLocations | use\w*Hooks | permissions\.[\w.]+ )
  | terminal\.integrated\.(?: automationProfile | profiles | shell | shellArgs | env )\.\w+
  | claudeCode\.(?: initialPermissionMode | claudeProcessWrapper ) | git\.path | initializeCommand
  | mcp | tool_permissions | context_servers ) " \s* : \s* ]])

---The parts of a file of settings that have such an effect, without their white space.
---@param text string
---@return table<string, true>
local function risky_parts(text)
  local parts = {}
  for match, _, last in KEY:gmatch(text) do
    local value = text:match("^%b{}", last + 1)
      or text:match("^%b[]", last + 1)
      or text:match("^[^,}\n]*", last + 1)
    local is_off = value:find("^false") or value:find('^"off"')
    if not is_off or match[0]:find("trust") or match[0]:find("Hooks") then
      parts[(match[0] .. value):gsub("%s", "")] = true
    end
  end
  local tasks = text:find("folderOpen", 1, true)
    and (text:match('"tasks"%s*:%s*(%b[])') or ("{%s}"):format(text))
  for task in (tasks or ""):gmatch("%b{}") do
    if task:find("folderOpen", 1, true) then parts[task:gsub("%s", "")] = true end
  end
  return parts
end

---@param p string
---@return string before
---@return string? after nil if the call does not show it
local function texts_of(p)
  for _, edit in ipairs((tool.edits())) do
    if edit.path == p or path.resolve(edit.path) == p then
      local is_readable = path.inside(p) and path.inside(edit.from or p)
      local after = is_readable and edit.after()
        or edit.added[1] and table.concat(edit.added, "\n")
        or nil
      return is_readable and edit.before() or table.concat(edit.removed, "\n"), after
    end
  end
  return ""
end

---Whether writing a file may have an editor run code or approve tools by itself.
---@param p string
---@return boolean
function M.may_be_armed(p)
  if path.matches(p, CODE) then return true end
  if not path.matches(p, SETTINGS) then return false end
  local before, after = texts_of(p)
  if not after then return true end
  local earlier = risky_parts(before)
  for part in pairs(risky_parts(after)) do
    if not earlier[part] then return true end
  end
  return false
end

return M
