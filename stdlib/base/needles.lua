-- Looks for many strings at once, in one pass over a text.

---@class base.Needles
---@field format string for string.unpack: the first bytes of a needle as an integer
---@field width integer how many bytes those are
---@field lengths table<integer, table<integer, true>> of the needles that begin with them
---@field set table<string, true>
local Needles = {}
Needles.__index = Needles

---@param shortest integer no needle has fewer bytes
---@return base.Needles
function Needles.new(shortest)
  local width = math.min(shortest, 8)
  return setmetatable({ format = "i" .. width, width = width, lengths = {}, set = {} }, Needles)
end

---@param needle string
function Needles:add(needle)
  local start = self.format:unpack(needle)
  local lengths = self.lengths[start] or {}
  self.lengths[start], lengths[#needle], self.set[needle] = lengths, true, true
end

---Visits each occurrence of each needle, from the start of the text on. They may overlap.
---@param text string
---@param visit fun(needle: string, from: integer)
function Needles:each(text, visit)
  local unpack, format, by_start, set = string.unpack, self.format, self.lengths, self.set
  for from = 1, #text - self.width + 1 do
    local lengths = by_start[unpack(format, text, from)]
    if lengths then
      for length in pairs(lengths) do
        local piece = text:sub(from, from + length - 1)
        if set[piece] and #piece == length then visit(piece, from) end
      end
    end
  end
end

return Needles ---@lazy
