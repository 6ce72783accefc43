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

-- For the user alone: a model that read it would try to change the policy.
local REMEDY = "If that is no secret, guard-secrets' option exempt_values frees a value or a \z
  variable, and exempt frees files and what they hold."

local EXPOSED = "guard-secrets.exposed" -- in the session's store: what is in the conversation unmasked

local MAX_VALUES = 100000 -- of an MCP result that is masked: each is copied several times

---@param id string
---@param report rules.Report
---@return rules.Level
local function stop(id, report) return catalog.stops().report("secrets." .. id, report) end

---@param subject string
---@return fun(level: rules.Level): string
local function about(subject) return catalog.stops().of_subject("guard-secrets", subject) end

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

---@param findings secrets.Finding[]
---@return string
local function kinds(findings)
  local list, seen = {}, {}
  for _, finding in ipairs(findings) do
    list[#list + 1], seen[finding.kind] = not seen[finding.kind] and finding.kind or nil, true
  end
  return table.concat(list, ", ")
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

---What is left of an allowance after a value and all in it. The count ends when it is spent.
---@param allowance integer
---@param value any
---@return integer
local function left_after(allowance, value)
  allowance = allowance - 1
  if type(value) ~= "table" then return allowance end
  for _, item in pairs(value) do
    if allowance < 0 then break end
    allowance = left_after(allowance, item)
  end
  return allowance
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

---@param output any
---@return any # nil if it holds no credential
local function mask_output(output)
  local how = { answer = is_stores_answer(output) }
  local found = find(output, how)
  if not found[1] then return nil end
  if event.tool_name:find("^mcp__") and left_after(MAX_VALUES, output) < 0 then
    local note = ("guard-secrets withheld this output: it holds a credential (%s), and is too \z
      large to mask in time. Ask for less at once."):format(kinds(found))
    tell_user(note)
    return { { type = "text", text = note } }
  end
  local agent = require("agent")
  if agent.can("rewrite_output") or agent.can("deny") then
    add_context(("guard-secrets masked credentials in this output (%s). The real values are \z
      unchanged at their source."):format(kinds(found)))
  else
    local note =
      "guard-secrets: this output holds a credential (%s), which %s cannot hide from the model."
    add_context(note:format(kinds(found), agent.title) .. " Do not use or repeat it.")
    tell_user(note:format(kinds(found), agent.title) .. " Consider replacing it.")
  end
  return (secrets.mask(output, how))
end

final.mask(function(value, what)
  if what == "output" then return mask_output(value) end
  local how = {}
  return find(value, how)[1] and secrets.mask(value, how)
end)

---The next prompt would send an unmasked output along with it. The user's is held once. One that
---the client makes up is always held, since nobody would read the warning.
local function hold_after_exposure()
  local exposed = event.session_id and state.session.get(EXPOSED)
  if not exposed then return end
  local is_users = not event.source or event.source == "user" or event.source == "sdk"
  if is_users and not state.session.set(EXPOSED, nil) then return end
  stop("in-output", {
    why = ("guard-secrets held this prompt: an earlier output in this conversation holds a credential \z
    (%s), which would be sent with it. Use /rewind or /clear first. If you already have, or you \z
    accept that, send the prompt again."):format(exposed),
  })
end

on("UserPromptSubmit", function()
  local found = find(field(event, "prompt"), { names = false })
  local function why(level)
    if level == "warn" then
      return ("guard-secrets noticed a credential (%s) in this prompt."):format(kinds(found))
    end
    respond({ suppressOriginalPrompt = true }) -- or the client would show it again
    return ("guard-secrets did not send this prompt: it holds a credential (%s). Put that in an \z
      environment variable, and send the variable's name."):format(kinds(found))
  end
  if found[1] then stop("in-prompt", { why = why, hint = REMEDY }) end
  hold_after_exposure()
end)

local function judge_writing()
  local text = incoming() or ""
  local runs = event.tool_name == "Bash" or event.tool_name == "Monitor" -- too common to read files for
  local found = find(text, { names = false, values = not runs })
  local masks = secrets.masks(text)
  if not found[1] and masks == 0 then return end
  local paths, complete, shapes = tool.writes()
  local writes = paths[1] or shapes[1]
  if not writes and complete then return end
  if found[1] and complete and options.exempt and exempt().all(paths, options) then found = {} end
  local function report(id, what, hint)
    local subject = ("this call: it %s %s"):format(writes and "writes" or "may write", what)
    stop(
      id,
      { why = about(subject), paths = complete and paths or {}, unsure = not writes, hint = hint }
    )
  end
  if found[1] then
    local form =
      "a credential (%s, line %d) into a file. Read it from an environment variable there."
    report("in-file", form:format(kinds(found), found[1].line), REMEDY)
  end
  if masks > 0 then
    report(
      "mask-in-file",
      "a mask into a file, over the real value that it stands for. Edit only \z
      the lines that hold no mask."
    )
  end
end

---@type secrets.Exempt
local EXEMPT = {
  texts = function() return next(options) and exempt().texts(options) end,
  covers = function(p) return options.exempt ~= nil and exempt().all({ p }, options) end,
}

local function outgoing() return require("guard-secrets.outgoing") end

---Cursor shows a file's content before a read, and cannot mask it afterwards.
local function judge_reading()
  local found = find(event.content, {})
  if not found[1] then return end
  local form = "this read: the file holds a credential (%s, line %d), which cannot be masked here."
  stop("in-read", { why = about(form:format(kinds(found), found[1].line)), hint = REMEDY })
end

final.on("PreToolUse", function()
  if event.tool_name == "Read" and event.content then judge_reading() end
  judge_writing()
  local effects = tool.effects()
  for i, sent in ipairs(effects.sent) do
    local is_late = i % 200 == 0 and tool.late()
    local why = is_late and "it sends too much to search in time."
      or outgoing().sending(sent, EXEMPT)
    local report = why
      and { why = about("this call: " .. why), paths = { not is_late and sent.file or nil } }
    if report and stop("sent", report) ~= "off" or is_late then break end
  end
  for _, effect in ipairs(effects.git) do
    local staged, p = nil, nil
    if effect.staged and tool.late() then
      staged = "it stages files too many times to judge in time."
    elseif effect.staged then
      staged, p = outgoing().staging(effect, EXEMPT)
    end
    local report = staged and { why = about("this call: " .. staged), paths = p or {} }
    if report and stop("staged", report) ~= "off" then return end
  end
end)

-- A failed command's output cannot be rewritten. Ending the turn here keeps it from the model.
on("PostToolBatch", function()
  on_failure("halt")
  for _, call in ipairs(field(event, "tool_calls", "table")) do
    local found = find(call.tool_response, {})
    if found[1] then
      local function why(level)
        local cause = ("the output of %s holds a credential (%s) that could not be masked."):format(
          call.tool_name,
          kinds(found)
        )
        if level == "warn" then return "guard-secrets noticed that " .. cause end
        local reason = ("guard-secrets ended the turn: %s It stays in this conversation, so use \z
          /rewind or /clear before you go on."):format(cause)
        if event.session_id then state.session.set(EXPOSED, kinds(found)) end
        tell_user(reason .. " " .. REMEDY)
        return reason
      end
      stop("in-output", { why = why })
    end
  end
end)
