-- Base64, by RFC 4648.

local check = require("base.check")

local base64 = {}

local ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
local VALUES = { ["-"] = 62, _ = 63 } -- the alphabet for URLs
for i = 1, 64 do
  VALUES[ALPHABET:sub(i, i)] = i - 1
end

---@param bytes string one to three
---@return string
local function encode_group(bytes)
  local bits, letters = (">I3"):unpack(bytes .. "\0\0"), ""
  for i = 0, #bytes do
    local at = (bits >> 18 - 6 * i & 63) + 1
    letters = letters .. ALPHABET:sub(at, at)
  end
  return letters .. ("="):rep(3 - #bytes)
end

---@param letters string two to four
---@return string
local function decode_group(letters)
  local bits = 0
  for i = 1, 4 do
    bits = bits << 6 | (VALUES[letters:sub(i, i)] or 0)
  end
  return (">I3"):pack(bits):sub(1, #letters - 1)
end

---Encodes text as Base64, on one line and with padding.
---@param text string
---@return string
function base64.encode(text)
  return (check.expect(text, "string", "base64.encode: the text"):gsub("..?.?", encode_group))
end

---Decodes Base64. It accepts line breaks, missing padding and the URL-safe alphabet.
---@param text string
---@return string? bytes nil if the text is not Base64
---@return string? message
function base64.decode(text)
  local letters =
    check.expect(text, "string", "base64.decode: the text"):gsub("%s", ""):gsub("==?$", "")
  local wrong = letters:match("[^%w+/_-]")
  if wrong then return nil, ("invalid Base64: it has the byte 0x%02X"):format(wrong:byte()) end
  if #letters % 4 == 1 then return nil, "invalid Base64: it is incomplete" end
  return (letters:gsub("...?.?", decode_group))
end

return base64 ---@lazy
