-- Denies shell commands that destroy work permanently, asks where one is risky or cannot be
-- known, and is silent otherwise. The rules are in lib/guard-shell/rules/, a file for each family.
--
--   use("guard-shell", {
--     rules = { ["git.force-push"] = "ask", ["infrastructure.*"] = "off" },
--     disposable = { "~/scratch" },
--     add = { { id = "team.publish", match = "npm publish", why = "CI publishes" } },
--   })

local catalog = require("catalog")
local final = require("final")
local index = require("guard-shell.index")
local matches_any = require("guard-shell.matches_any")
local rules = require("rules")
local shell = require("shell")
local tool = require("tool")

local options = catalog.declare({
  about = "Stops shell commands that permanently destroy work.",
  options = { rules = "table", add = "table", disposable = "list" },
  guard = true,
  default = "policy",
  tools = { "Bash" },
}, ...)
local settings = next(options) and require("guard-shell.settings")(options)

local ONLY_READS = { read = true, copy = true, load = true, test = true }

local effects ---@type tool.Effects
local judge ---@type guard.Judge? # most calls need none

---@return guard.Judge
local function begin()
  judge = judge or require("guard-shell.judge").new(settings, effects)
  return judge
end

rules.declare(function() return begin():list() end)

---Whether a command has one of the words, or a word that is not known.
---@param command shell.Command
---@param wanted string as in a pattern
---@return boolean
local function may_have(command, wanted)
  if wanted == "*" then return true end
  for _, word in ipairs(command.words) do
    if not word.known or matches_any(wanted, word.text) then return true end
  end
  return matches_any(wanted, shell.arguments(command).subcommand[1] or "")
end

---The families of rules that can meet a command.
---@param command shell.Command
---@return table<string, true>
local function families_of(command)
  local families, program, inline = {}, (command.program or ""):lower(), command.inline
  for family, programs in pairs(index.programs) do
    local wanted = programs[program] or programs[program:match("^(%a+)[._]")]
    families[family] = wanted and may_have(command, wanted) or nil
  end
  if not command.name or command.recursive or inline and inline.code.commands then
    families.code = true
  end
  if inline and inline.queries[1] then families.databases = true end
  for _, use in ipairs((shell.files(command))) do
    if not ONLY_READS[use.action] then families.files = true end
  end
  return families
end

---@param commands shell.Command[]
local function consider(commands)
  for i, command in ipairs(commands) do
    if i % 100 == 0 and tool.late() then return begin():unreadable("code.too-large") end
    local families = families_of(command)
    if settings or next(families) then begin():consider(command, families) end
  end
end

final.on({ "PreToolUse", "PreSkillShellCommand" }, function()
  local _, _, message, invalid = tool.commands()
  effects, judge = tool.effects(), nil
  local name = event.tool_name or ""
  if name == "PowerShell" then begin():unreadable("code.powershell") end
  if message then begin():unreadable("code.unparsed", message, invalid) end
  for family, tools in pairs(type(event.tool_input) == "table" and index.tools or {}) do
    if matches_any(tools, name) then begin():consider_tool(family, name, event.tool_input) end
  end
  consider(effects.commands)
  if judge then judge:pronounce() end
end)
