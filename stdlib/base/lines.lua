-- A file's lines, each with its ending, with little of the file in memory.

local filesystem = require("base.filesystem")

local M = {}

local FIRST_BLOCK, BLOCK = 4 * 1024, 64 * 1024

---From an offset on. With each line comes the offset after it.
---@param file string
---@param offset integer
---@return fun(): string?, integer?
function M.from(file, offset)
  local block, at, size = "", 1, FIRST_BLOCK
  return function()
    local pieces
    while true do
      local ending = block:find("\n", at, true)
      local piece = block:sub(at, ending)
      offset, at = offset + #piece, at + #piece
      if ending and not pieces then return piece, offset end
      pieces = pieces or {}
      pieces[#pieces + 1] = piece
      if not ending then
        block, at, size = assert(filesystem.slice(file, offset, size)), 1, math.min(2 * size, BLOCK)
      end
      if ending or block == "" then
        local line = table.concat(pieces)
        return line ~= "" and line or nil, offset
      end
    end
  end
end

---From an offset back to the start.
---@param file string
---@param offset integer
---@return fun(): string?
function M.before(file, offset)
  local pieces = {} -- of the block that was read last; the first may begin in the block before it
  return function()
    local line = {}
    while pieces[1] or offset > 0 do
      if not pieces[1] then
        local size = math.min(BLOCK, offset)
        offset = offset - size
        for piece in assert(filesystem.slice(file, offset, size)):gmatch("[^\n]*\n?") do
          pieces[#pieces + 1] = piece ~= "" and piece or nil
        end
      elseif line[1] and pieces[#pieces]:byte(-1) == 10 then
        break
      else
        table.insert(line, 1, table.remove(pieces))
      end
    end
    return line[1] and table.concat(line)
  end
end

return M ---@lazy
