-- Percent-encoding, as in a URL.

local M = {}

---Leaves text that JSON can hold: UTF-8 stays as it is, apart from the percent sign.
---@param bytes string
---@return string
function M.encode(bytes)
  local unsafe = utf8.len(bytes) and "%%" or "[%%\x80-\xFF]"
  return (bytes:gsub(unsafe, function(byte) return ("%%%02X"):format(byte:byte()) end))
end

---@param text string
---@return string
function M.decode(text)
  return (text:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
end

return M ---@lazy
