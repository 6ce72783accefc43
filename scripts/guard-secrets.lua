-- Keeps credentials out of prompts, files, requests, Git's history, and what the model reads.
-- It names the kind of a credential, and never repeats one.
--
--   use("guard-secrets", {
--     exempt = { "tests/fixtures/" },
--     exempt_values = { "DEMO_PASSWORD" },
--   })

local catalog = require("catalog")
local final = require("final")
local secrets = require("secrets")
local state = require("state")
local tool = require("tool")

local options = catalog.declare({
  about = "Keeps credentials out of prompts, files and tool output.",
  options = { exempt = "list", exempt_values = "list" },
  rules = function() return catalog.stops().rules_of("guard-secrets") end,
  guard = true,
  default = "guard-secrets",
}, ...)

local EXPOSED = "guard-secrets.exposed" -- in the session's store: what is in the conversation unmasked

-- Most calls need neither of these.
local function responses() return require("guard-secrets.responses") end
local function exempt() return require("guard-secrets.exempt") end

---The credentials in a value that are not exempt. Those are looked up, and put in `how`, only when
---there is something to free.
---@param value any
---@param how secrets.Options
---@return secrets.Finding[]
local function find(value, how)
  local found = secrets.find(value, how)
  if not found[1] or not next(options) then return found end
  how.exempt = exempt().texts(options)
  return secrets.find(value, how)
end

---@param holder any
---@param name string
---@param wanted string?
---@return any
local function field(holder, name, wanted)
  local value = type(holder) == "table" and holder[name]
  if type(value) == (wanted or "string") then return value end
  error(("the event's %s must be a %s"):format(name, wanted or "string"), 0)
end

---@return string # the lines that a patch or a server's tool adds to files
local function added_lines()
  local texts = {}
  for i, edit in ipairs((tool.edits())) do
    texts[i] = table.concat(edit.added, "\n")
  end
  return table.concat(texts, "\n")
end

---The text that a call could put into a file.
---@return string?
local function incoming()
  local name, input = field(event, "tool_name"), field(event, "tool_input", "table")
  if name == "Bash" or name == "Monitor" and not input.ws then return field(input, "command") end
  if name == "apply_patch" or name:find("^mcp__") then return added_lines() end
  if name == "Write" then return field(input, "content") end
  if name == "Edit" then return field(input, "new_string") end
  if name == "NotebookEdit" and input.edit_mode ~= "delete" then
    return field(input, "new_source")
  end
  if name ~= "MultiEdit" then return tool.commands()[1] and input.command or nil end
  local texts = {}
  for i, edit in ipairs(field(input, "edits", "table")) do
    texts[i] = field(edit, "new_string")
  end
  return table.concat(texts, "\n")
end

---@param output any
---@return boolean
local function is_stores_answer(output)
  local text = event.tool_name == "Bash" and type(output) == "table" and output.stdout
  if type(text) ~= "string" or not text:find(("%S"):rep(8)) then return false end
  return type(event.tool_input) == "table"
    and type(event.tool_input.command) == "string"
    and require("guard-secrets.stores")(tool.effects().commands)
end

final.mask(function(value, what)
  local how = { answer = what == "output" and is_stores_answer(value) or nil }
  local found = find(value, how)
  if not found[1] then return nil end
  if what == "output" then return responses().output(value, found, how) end
  return (secrets.mask(value, how))
end)

on("UserPromptSubmit", function()
  local found = find(field(event, "prompt"), { names = false })
  if found[1] then responses().prompt(found) end
  local exposed = event.session_id and state.session.get(EXPOSED)
  if exposed then responses().after_exposure(exposed, EXPOSED) end
end)

final.on("PreToolUse", function()
  -- Cursor shows a file's content before a read, and cannot mask it afterwards.
  local shown = event.tool_name == "Read" and event.content and find(event.content, {})
  if shown and shown[1] then responses().reading(shown) end

  local text = incoming() or ""
  local runs = event.tool_name == "Bash" or event.tool_name == "Monitor" -- too common to read files for
  local found, masks = find(text, { names = false, values = not runs }), secrets.masks(text)
  if found[1] or masks > 0 then responses().writing(found, masks, options) end

  local effects = tool.effects()
  if effects.sent[1] then responses().sending(effects, options) end
  for _, effect in ipairs(effects.git) do
    if effect.staged and responses().staging(effect, options) then return end
  end
end)

on("PostToolBatch", function()
  on_failure("halt")
  for _, call in ipairs(field(event, "tool_calls", "table")) do
    local found = find(call.tool_response, {})
    if found[1] then responses().unmasked(call.tool_name, found, EXPOSED) end
  end
end)
