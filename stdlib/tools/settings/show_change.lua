-- Shows the user the lines in which two texts differ.

local console = require("tools.console")

local REACH = 200 -- lines that it looks ahead for the texts to agree again

---@param text string|false
---@return string[]
local function lines_of(text)
  local list = {}
  if not text then return list end
  for line in text:gsub("^\u{FEFF}", ""):gmatch("([^\r\n]*)\r?\n?") do
    list[#list + 1] = line:gsub("\t", "  ")
  end
  return list
end

---How many lines each text has before the two agree again: the fewest in all.
---@param old string[]
---@param new string[]
---@param i integer
---@param j integer
---@return integer removed
---@return integer added
local function gap(old, new, i, j)
  for both = 1, REACH do
    for removed = 0, both do
      local a, b = i + removed, j + both - removed
      if old[a] and old[a] == new[b] and old[a + 1] == new[b + 1] then
        return removed, both - removed
      end
    end
  end
  return #old - i + 1, #new - j + 1
end

---@param before string|false
---@param after string|false
return function(before, after)
  local old, new, i, j = lines_of(before), lines_of(after), 1, 1
  while old[i] or new[j] do
    local removed, added = 1, 1
    if old[i] ~= new[j] then
      removed, added = gap(old, new, i, j)
      console.say("%s", console.paint("faint", ("  line %d"):format(j)))
      for at = i, i + removed - 1 do
        console.say("%s", console.paint("red", "  - " .. console.harmless(old[at])))
      end
      for at = j, j + added - 1 do
        console.say("%s", console.paint("green", "  + " .. console.harmless(new[at])))
      end
    end
    i, j = i + removed, j + added
  end
end
