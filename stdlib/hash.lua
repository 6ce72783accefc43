-- Digests, in lower-case hexadecimal.

local check = require("base.check")
local sha256 = require("base.sha256")

local hash = {}

local BLOCK = 64 -- bytes, of SHA-256

---@param hex string
---@return string
local function bytes_of(hex)
  return (hex:gsub("..", function(pair) return string.char(tonumber(pair, 16)) end))
end

---@param text string
---@return string
function hash.sha256(text) return sha256(check.expect(text, "string", "hash.sha256: the text")) end

---HMAC-SHA256 (RFC 2104), which webhooks use for signatures.
---@param key string
---@param text string
---@return string
function hash.hmac_sha256(key, text)
  check.expect(key, "string", "hash.hmac_sha256: the key")
  check.expect(text, "string", "hash.hmac_sha256: the text")
  key = #key > BLOCK and bytes_of(sha256(key)) or key
  local function padded(pad)
    return (key .. ("\0"):rep(BLOCK - #key)):gsub(
      ".",
      function(c) return string.char(c:byte() ~ pad) end
    )
  end
  return sha256(padded(0x5C) .. bytes_of(sha256(padded(0x36) .. text)))
end

return hash ---@lazy
