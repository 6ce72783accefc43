-- A list of names as a table to look them up in.

---@param list string[]
---@return table<string, true>
return function(list)
  local members = {}
  for _, name in ipairs(list) do
    members[name] = true
  end
  return members
end
