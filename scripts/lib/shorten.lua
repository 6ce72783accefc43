-- Shortens a text for a message. It masks first, since a credential that is cut is no longer recognised.

local secrets = require("secrets")

local REACH = 8192 -- bytes past the cut in which a credential may end

---@param text string
---@param bytes integer
---@return string
return function(text, bytes)
  if #text <= bytes then return text end
  text = secrets.mask(text:sub(1, bytes + REACH))
  if #text <= bytes then return text end
  return text:sub(1, bytes):gsub("[\xC0-\xFF][\x80-\xBF]*$", "") .. "…"
end
