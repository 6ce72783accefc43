-- What guard-secrets does once it has found a credential, or a call that may pass one on.

local agent = require("agent")
local exempt = require("guard-secrets.exempt")
local outgoing = require("guard-secrets.outgoing")
local secrets = require("secrets")
local state = require("state")
local stops = require("stops")
local tool = require("tool")

local M = {}

-- For the user alone: a model that read it would try to change the policy.
local REMEDY =
  "If that is not a secret, list the value or variable in guard-secrets' `exempt_values` option, \z
    or the file in its `exempt` option."

local MAX_VALUES = 100000 -- of an MCP result that is masked: each is copied several times

---@param subject string
---@return fun(level: rules.Level): string
local function about(subject) return stops.of_subject("guard-secrets", subject) end

---@param findings secrets.Finding[]
---@return string
local function kinds(findings)
  local list, seen = {}, {}
  for _, finding in ipairs(findings) do
    list[#list + 1], seen[finding.kind] = not seen[finding.kind] and finding.kind or nil, true
  end
  return table.concat(list, ", ")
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
---@param found secrets.Finding[]
---@param how secrets.Options
---@return any # what the model gets instead
function M.output(output, found, how)
  if event.tool_name:find("^mcp__") and left_after(MAX_VALUES, output) < 0 then
    local note = ("guard-secrets withheld this output: it contains a credential (%s), and is too \z
      large to mask in time. Request less output at a time."):format(kinds(found))
    tell_user(note)
    return { { type = "text", text = note } }
  end
  if agent.can("rewrite_output") or agent.can("deny") then
    add_context(("guard-secrets masked credentials in this output (%s). The real values are \z
      unchanged at their source."):format(kinds(found)))
  else
    local note =
      "guard-secrets: this output contains a credential (%s), which %s cannot hide from the model."
    add_context(note:format(kinds(found), agent.title) .. " Do not use or repeat it.")
    tell_user(note:format(kinds(found), agent.title) .. " Consider replacing it.")
  end
  return (secrets.mask(output, how))
end

---A failed command's output cannot be rewritten. Ending the turn keeps it from the model.
---@param tool_name string
---@param found secrets.Finding[]
---@param key string where the session's store remembers it
function M.unmasked(tool_name, found, key)
  local cause = ("the output of %s contains a credential (%s) that could not be masked."):format(
    tool_name,
    kinds(found)
  )
  local function why(level)
    if level == "warn" then return "guard-secrets noticed that " .. cause end
    local reason = ("guard-secrets ended the turn: %s It stays in this conversation, so use \z
      /rewind or /clear before you continue."):format(cause)
    if event.session_id then state.session.set(key, kinds(found)) end
    tell_user(reason .. " " .. REMEDY)
    return reason
  end
  stops.report("secrets.in-output", { why = why })
end

---The next prompt would send an unmasked output along with it. The user's is held once. One that
---the agent makes up is always held, since nobody would read the warning.
---@param exposed string the kinds of credential
---@param key string where the session's store remembers them
function M.after_exposure(exposed, key)
  local is_users = not event.source or event.source == "user" or event.source == "sdk"
  if is_users and not state.session.set(key, nil) then return end
  stops.report("secrets.in-output", {
    why = ("guard-secrets blocked this prompt: an earlier output in this conversation contains a \z
      credential (%s), which would be sent with it. Use /rewind or /clear first. If you already \z
      have, or you accept that, send the prompt again."):format(exposed),
  })
end

---@param found secrets.Finding[]
function M.prompt(found)
  local function why(level)
    if level == "warn" then
      return ("guard-secrets noticed a credential (%s) in this prompt."):format(kinds(found))
    end
    respond({ suppressOriginalPrompt = true }) -- or the agent would show it again
    return ("guard-secrets did not send this prompt: it contains a credential (%s). Put it in an \z
      environment variable, and send the variable's name instead."):format(kinds(found))
  end
  stops.report("secrets.in-prompt", { why = why, hint = REMEDY })
end

---@param found secrets.Finding[]
function M.reading(found)
  local form =
    "this read: the file contains a credential (%s, line %d), which cannot be masked here."
  stops.report(
    "secrets.in-read",
    { why = about(form:format(kinds(found), found[1].line)), hint = REMEDY }
  )
end

---@param found secrets.Finding[]
---@param masks integer how many the text has
---@param options table
function M.writing(found, masks, options)
  local paths, complete, shapes = tool.writes()
  local writes = paths[1] or shapes[1]
  if not writes and complete then return end
  if found[1] and complete and options.exempt and exempt.all(paths, options) then found = {} end
  local function report(id, what, hint)
    local subject = ("this call: it %s %s"):format(writes and "writes" or "may write", what)
    stops.report(
      id,
      { why = about(subject), paths = complete and paths or {}, unsure = not writes, hint = hint }
    )
  end
  if found[1] then
    local form =
      "a credential (%s, line %d) into a file. Have the code read it from an environment variable \z
        instead."
    report("secrets.in-file", form:format(kinds(found), found[1].line), REMEDY)
  end
  if masks > 0 then
    report(
      "secrets.mask-in-file",
      "a mask into a file, which would overwrite the real value. Edit only the lines that contain \z
        no mask."
    )
  end
end

---@param options table
---@return secrets.Exempt
local function exemptions(options)
  return {
    texts = function() return next(options) and exempt.texts(options) end,
    covers = function(p) return options.exempt ~= nil and exempt.all({ p }, options) end,
  }
end

---@param effects tool.Effects
---@param options table
function M.sending(effects, options)
  for i, sent in ipairs(effects.sent) do
    local is_late = i % 200 == 0 and tool.late()
    local why = is_late and "it sends too much data to check in time."
      or outgoing.sending(sent, exemptions(options))
    local report = why
      and { why = about("this call: " .. why), paths = { not is_late and sent.file or nil } }
    if report and stops.report("secrets.sent", report) ~= "off" or is_late then return end
  end
end

---@param effect tool.GitEffect
---@param options table
---@return boolean # whether it has stopped the call
function M.staging(effect, options)
  local why, paths = "it stages files too many times to check in time.", nil ---@type string?, string[]?
  if not tool.late() then
    why, paths = outgoing.staging(effect, exemptions(options))
  end
  local report = why and { why = about("this call: " .. why), paths = paths or {} }
  return report ~= nil and stops.report("secrets.staged", report) ~= "off"
end

return M
