-- UTF-8: fixing it, disarming it, and cutting it without splitting a character.

local M = {}

local MARK = "\n[luahook cut the rest: the agent's limit is %d characters]"

---Valid UTF-8: each byte that does not belong becomes U+FFFD.
---@param text string
---@return string
function M.utf8(text)
  local parts, from = {}, 1
  while true do
    local _, bad = utf8.len(text, from)
    if not bad then return from == 1 and text or table.concat(parts) .. text:sub(from) end
    parts[#parts + 1] = text:sub(from, bad - 1) .. "\u{FFFD}"
    from = bad + 1
  end
end

---What can drive a terminal, or reorder the text after it: C0 but for tab and newline, C1, the
---line and paragraph separators, and the bidirectional embeddings, overrides and isolates.
local CONTROLS =
  { "[\0-\8\11-\31\127]", "\xC2[\x80-\x9F]", "\xE2\x80[\xA8-\xAE]", "\xE2\x81[\xA6-\xA9]" }

---@param character string
---@return string
local function escape(character)
  return (#character == 1 and "\\x%02x" or "\\u{%x}"):format(utf8.codepoint(character))
end

---Valid UTF-8 for the user to read, with each control character spelt out. Lines stay lines.
---@param text string
---@return string
function M.visible(text)
  if not text:find("[^\t\n -~]") then return text end
  text = M.utf8(text):gsub("\r\n", "\n")
  for _, pattern in ipairs(CONTROLS) do
    text = text:gsub(pattern, escape)
  end
  return text
end

---At most `bytes` of valid UTF-8.
---@param text string
---@param bytes integer
---@return string
function M.head(text, bytes)
  if #text <= bytes then return text end
  return text:sub(1, utf8.offset(text, 0, math.max(bytes, 0) + 1) - 1)
end

---At most `cap` UTF-16 code units, the agent's measure, with a mark if any went.
---@param text string
---@param cap integer
---@return string
function M.cut(text, cap)
  text = M.utf8(text:sub(1, 4 * (cap + 1)))
  local mark = MARK:format(cap)
  local units, keep = 0, 0
  for at, code in utf8.codes(text) do
    if units <= cap - #mark then keep = at - 1 end
    units = units + (code > 0xFFFF and 2 or 1)
    if units > cap then return text:sub(1, keep) .. mark end
  end
  return text
end

return M ---@lazy
