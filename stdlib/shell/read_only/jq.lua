-- Whether a jq filter reads nothing but its input. The language has no way to write or run anything.

local REACHING = { "env", "ENV", "import", "include", "modulemeta", "get_search_list" }

---@param filter string
---@return boolean
return function(filter)
  for _, name in ipairs(REACHING) do
    if filter:gsub("%.%.", " "):gsub("%d%.", " "):find("%f[%a_.]" .. name .. "%f[^%w_]") then
      return false
    end
  end
  return true
end
