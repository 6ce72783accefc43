-- One policy for files, whichever tool touches them: secrets are neither read nor written,
-- generated files are not edited, and a change to the hooks themselves needs approval.
--
--   use("protect-files", {
--     secrets = { "config/production.yml" },
--     read_only = { "vendor/" },
--     ask = { ".github/workflows/" },
--     exempt = { ".env.test" },
--     confine = { ["docs-writer"] = { "docs" } },
--   })

local catalog = require("catalog")
local final = require("final")
local secrets = require("secrets")
local shell = require("shell")
local tool = require("tool")

local options = catalog.declare({
  about = "Stops the agent from reading secrets, or editing generated files or the hooks.",
  options = {
    secrets = "list",
    read_only = "list",
    ask = "list",
    exempt = "list",
    confine = "table",
  },
  rules = function() return catalog.stops().rules_of("protect-files") end,
  guard = true,
  default = "policy",
  tools = { "Bash", "Read", "Write", "Edit" },
}, ...)
for agent, folders in pairs(options.confine or {}) do
  catalog.expect("confine." .. agent, folders, "list")
  local globbed = table.concat(folders):find("*", 1, true)
  if globbed then error(("the option confine.%s takes folders, not globs"):format(agent), 0) end
end

if options.secrets then secrets.declare(options.secrets) end

local KEYCHAINS = { security = true, ["secret-tool"] = true }

---The parts of lib/protect-files/, each loaded when a call first needs it.
---@param name string
---@return table
local function part(name) return (require("protect-files." .. name)) end

---@param uses shell.Use[]
---@param commands shell.Command[]
---@return protect.Call
local function new_call(uses, commands)
  local marked = {}
  for _, option in ipairs({ "secrets", "read_only", "ask" }) do
    for _, glob in ipairs(options[option] or {}) do
      if not glob:find("^!") then table.insert(marked, glob) end
    end
  end
  return {
    options = options,
    marked = marked,
    uses = uses,
    commands = commands,
    made = {},
    created = {},
    asked = {},
  }
end

---@param call protect.Call
---@param use shell.Use
local function judge(call, use)
  if call.made[use.path] then return end
  call.script = use.command and use.command.via and use.command.via.script
  for _, place in ipairs(part("places").of(call, use)) do
    if place.kind or place.stored then part("secrets").judge(call, use, place) end
    -- A script is the proper way to change a generated file.
    if use.writes and not (use.remote or call.script) then
      part("writes").judge(call, use, place)
    end
  end
end

final.on({ "PreToolUse", "PreSkillShellCommand" }, function()
  local effects = tool.effects()
  local uses, unread = effects.files, select(3, tool.files())
  local call = new_call(uses, effects.commands)
  for i, use in ipairs(uses) do
    judge(call, use)
    if i % 200 == 0 and tool.late() then
      unread = unread or ("its %d file accesses are too many to check in time"):format(#uses)
      break
    end
  end
  call.script = nil
  if unread then
    catalog.stops().report(
      "protect.unknown",
      { why = "protect-files cannot tell which files this call touches: " .. unread }
    )
  end
  for _, command in ipairs((tool.commands())) do
    if KEYCHAINS[command.program] then part("keychain").judge(command) end
  end
  for _, command in ipairs(effects.commands) do
    if shell.has_trait(command, "changes-hooks") then
      local subject = ("running %s: it changes the hooks' settings or state."):format(
        command.program
      )
      catalog
        .stops()
        .report("protect.hooks", { why = catalog.stops().of_subject("protect-files", subject) })
    end
  end
  local folders = options.confine and options.confine[event.agent_type or ""]
  if folders then part("confine").judge(new_call((tool.files()), call.commands), folders) end
end)

on("UserPromptSubmit", function()
  if event.prompt:find("@", 1, true) or event.attachments then
    part("prompt").judge(new_call({}, {}))
  end
end)
