-- Whether a text is among some choices: `a|b` is either, and `*` any characters.

---@param choices string
---@param text string
---@return boolean
return function(choices, text)
  if ("|" .. choices .. "|"):find("|" .. text .. "|", 1, true) then return true end
  for choice in (choices:find("*", 1, true) and choices or ""):gmatch("[^|]+") do
    local wild = choice:gsub("%p", "%%%0"):gsub("%%%*", ".*")
    if text:find("^" .. wild .. "$") then return true end
  end
  return false
end
