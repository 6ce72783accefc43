-- Type definitions for editors, cut from the annotated sources that are compiled in.

local MODULES = "fs git json path proc re secrets shell state testing tool"

---A module's types, and the heads of its public functions and fields, each with its comment.
---@param name string
---@return string
local function stub(name)
  local parts, comment = { ("---@meta %s\n\nlocal %s = {}\n"):format(name, name) }, ""
  local folder = name == "testing" and "stdlib/tools/" or "stdlib/"
  for line in (embedded(folder .. name .. ".lua") .. "\n"):gmatch("(.-)\n") do
    if line:find("^%-%-%-") then
      comment = comment .. line .. "\n"
    else
      local head, field =
        line:match("^function " .. name .. "%.[%w_]+%b()"), line:match("^" .. name .. "%.[%w_]+ = ")
      local declares = line == "" and (comment:find("@class") or comment:find("@alias"))
      parts[#parts + 1] = head and comment .. head .. " end\n"
        or field and comment .. field .. "nil\n"
        or declares and comment
        or nil
      comment = ""
    end
  end
  return table.concat(parts, "\n") .. "\nreturn " .. name .. "\n"
end

---@return table<string, string> # by file name
return function()
  local files = { ["globals.lua"] = embedded("stdlib/meta/globals.lua") }
  for name in MODULES:gmatch("%S+") do
    files[name .. ".lua"] = stub(name)
  end
  return files
end
