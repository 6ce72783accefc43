-- Terminal sequences. The agent drops the whole field if any part of it is off
-- its allowlist, so all that is built here passes accepts(), whatever the text.

local check = require("base.check")
local regex = require("base.regex")
local run = require("runtime.run")
local suggest = require("base.suggest")
local system = require("host.os")
local unicode = require("base.unicode")

local M = {}

local MAX_BYTES = 4096
local MAX_TITLE = 256
local BELL = "\a"
local ALLOWED =
  { ["0"] = true, ["1"] = true, ["2"] = true, ["9"] = true, ["99"] = true, ["777"] = true }

---Which protocol a terminal speaks, by a part of its $TERM_PROGRAM or $TERM.
local TERMINALS = {
  { "tmux", "bell" }, -- it would swallow the others, and the agent allows no wrapping
  { "screen", "bell" },
  { "kitty", "osc99" },
  { "iterm", "osc9" },
  { "wezterm", "osc9" },
  { "ghostty", "osc777" },
  { "warp", "osc777" },
  { "foot", "osc777" },
  { "rxvt", "osc777" },
}

---@return string
local function detect()
  local names = ("%s %s"):format(os.getenv("TERM_PROGRAM"), os.getenv("TERM")):lower()
  for _, terminal in ipairs(TERMINALS) do
    if names:find(terminal[1], 1, true) then return terminal[2] end
  end
  return "bell"
end

---@param text string
---@return string
local function without_controls(text) return (text:gsub("%c", ""):gsub("\xC2[\x80-\x9F]", "")) end

---Text that cannot end a sequence, begin another, or reorder what is shown.
---@param text string
---@param bytes integer
---@return string
local function harmless(text, bytes)
  text = unicode.utf8(text:sub(1, MAX_BYTES + 4)):gsub("[\t\r\n]+", " ")
  return unicode.head(unicode.visible(without_controls(text)), bytes)
end

---Whether a terminal could take an OSC 9 text for one of its numbered commands.
---Characters newer than PCRE2's tables might be digits.
---@param text string
---@return boolean
local function starts_with_digit(text)
  if text:find("^%a") then return false end
  return regex.test(text, [=[^[\p{Z}\p{Cc}\p{Cf}+\-\x{2212}]*+[\p{N}\p{Cn}]]=])
end

---@param code string
---@param payload string
---@param bytes integer? what the whole may take
---@return string
local function osc(code, payload, bytes)
  return ("\27]%s;%s\a"):format(code, unicode.head(payload, (bytes or MAX_BYTES) - #code - 4))
end

---@type table<string, fun(title: string?, body: string, bytes: integer): string>
local PROTOCOLS = {
  bell = function() return BELL end,
  osc9 = function(title, body, bytes)
    local text = title and body ~= "" and title .. ": " .. body or title or body
    return osc("9", starts_with_digit(text) and run.agent.title .. ": " .. text or text, bytes)
  end,
  osc99 = function(title, body, bytes)
    if not title then return osc("99", ";" .. body, bytes) end
    local id = ("i=luahook-%08x"):format(system.random() >> 32) -- one that is in use is replaced
    local first = osc("99", id .. ":d=0;" .. title)
    return first .. osc("99", id .. ":p=body;" .. body, bytes - #first)
  end,
  osc777 = function(title, body, bytes) -- its fields end at a semicolon, with no escape
    local payload = ("notify;%s;%s"):format(
      (title or run.agent.title):gsub(";", ","),
      (body:gsub(";", ","))
    )
    return osc("777", payload, bytes)
  end,
}

local PROGRESS = { done = "4;0", error = "4;2", busy = "4;3", paused = "4;4" }

---@param progress any
---@return string
local function progress_sequence(progress)
  if type(progress) == "number" and progress >= 0 and progress <= 100 then
    return osc("9", "4;1;" .. math.floor(progress))
  end
  if not PROGRESS[progress] then
    check.misuse("terminal_notify: progress must be 0 to 100, done, error, busy or paused")
  end
  return osc("9", PROGRESS[progress])
end

---@param payload string
---@return boolean
local function is_progress(payload)
  local percent = payload:match("^4;[0-4];(%d%d?%d?)$")
  return payload:find("^4;[0-4];?$") ~= nil or percent ~= nil and tonumber(percent) <= 100
end

---Whether the agent passes a sequence on to the terminal.
---@param sequence string
---@return boolean
function M.accepts(sequence)
  if sequence == "" or #sequence > MAX_BYTES or not utf8.len(sequence) then return false end
  local at = 1
  while at <= #sequence do
    local code, payload, stop = sequence:match("^\27%](%d+);([^\a\27]*)()", at)
    if code then
      payload = without_controls(payload:gsub("[\t\r\n]+", " "))
      if
        not ALLOWED[code]
        or code == "9" and not is_progress(payload) and starts_with_digit(payload)
      then
        return false
      end
      at = sequence:match("^\27\\()", stop) or sequence:match("^\a()", stop)
    else
      at = sequence:match("^\a()", at)
    end
    if not at then return false end
  end
  return true
end

local OPTIONS = {
  title = "string",
  body = "string",
  bell = "boolean",
  window_title = "string",
  progress = "any",
  protocol = "any",
  sequence = "string",
}

---The sequence so far, with one more notification. What does not fit is left out.
---@param so_far string?
---@param what any terminal_notify's argument
---@param limit integer? bytes
---@return string?
function M.append(so_far, what, limit)
  if type(what) ~= "table" then
    what = { body = check.expect(what, "string", "terminal_notify: the text") }
  end
  check.options(what, OPTIONS, "terminal_notify")
  local sequence = so_far or ""
  limit = limit or MAX_BYTES
  local function add(part)
    if #sequence + #part <= limit then sequence = sequence .. part end
  end

  if what.sequence then
    sequence = sequence .. what.sequence
    if not (M.accepts(what.sequence) and #sequence <= limit) then
      check.misuse(
        "terminal_notify: the agent would drop this sequence. It accepts BEL and OSC 0, 1, 2, 9 "
          .. "(not starting with a digit), 99 and 777, up to 4096 bytes in all"
      )
    end
  end
  local protocol = what.protocol and tostring(what.protocol):gsub("^%d", "osc%0") or detect()
  if not PROTOCOLS[protocol] then
    local among = suggest.among(what.protocol, PROTOCOLS)
    check.misuse("terminal_notify: unknown protocol %s", among)
  end
  if what.window_title then add(osc("2", harmless(what.window_title, MAX_TITLE))) end
  if what.progress then add(progress_sequence(what.progress)) end
  local speaks, room = what.title or what.body, limit - #sequence - #BELL
  if speaks and room < 2 * MAX_TITLE then protocol = "bell" end
  if speaks then
    local title = what.title and harmless(what.title, MAX_TITLE)
    add(PROTOCOLS[protocol](title ~= "" and title or nil, harmless(what.body or "", room), room))
  end
  if what.bell and not (speaks and protocol == "bell") then add(BELL) end
  return sequence ~= "" and sequence or nil
end

---A failure's message, for the events on which the agent shows no other. It leaves room
---for the host to fill in the cause, and where the terminal is unknown it tries OSC 9.
---@param message string
---@param so_far string?
---@return string?
function M.warning(message, so_far)
  local protocol = detect()
  local what = { body = message, bell = true, protocol = protocol == "bell" and "osc9" or protocol }
  return M.append(so_far and #so_far < MAX_BYTES // 2 and so_far or nil, what, MAX_BYTES - 256)
end

return M ---@lazy
