-- Lines from something that may be a pipe, and so can be read only once and from the front.

local file = require("host.file")
local process = require("host.process")

local M = {}

local MAX_LINE = 64 * 1024 * 1024

---@alias tools.InputLine string|false false is one of over 64 MiB
---@alias tools.Splitter fun(chunk: string): tools.InputLine[]

---A function that takes the next chunk, or "" at the end, and gives the lines that it completes.
---@return tools.Splitter
function M.splitter()
  local partial, size = {}, 0
  return function(chunk)
    local lines, from = {}, 1
    if chunk == "" then chunk = "\n" end
    while from <= #chunk do
      local stop = chunk:find("\n", from, true)
      local piece = chunk:sub(from, stop and stop - 1)
      size, from = size + #piece, from + #piece + 1
      partial[#partial + 1] = size <= MAX_LINE and piece or nil
      if stop then
        lines[#lines + 1] = size <= MAX_LINE and table.concat(partial)
        partial, size = {}, 0
      end
    end
    return lines
  end
end

---Calls `each` for every line of a file. Raises if it cannot be read.
---@param path string "-" is stdin
---@param each fun(line: string|false)
function M.read(path, each)
  local fd, problem = 0, nil ---@type integer?, string?
  if path ~= "-" then
    fd, problem = file.open(path, "read")
  end
  if not fd then error("cannot read " .. problem, 0) end
  local split, first = M.splitter(), true
  repeat
    process.poll({ [fd] = "read" })
    local chunk, cause = file.read(fd)
    if not chunk then error(("cannot read %s: %s"):format(path, cause), 0) end
    if first and (chunk:find("^\xFF\xFE") or chunk:find("^\xFE\xFF")) then
      error(path .. " is UTF-16; save it as UTF-8", 0)
    end
    first = false
    for _, line in ipairs(split(chunk)) do
      each(line)
    end
  until chunk == ""
  if fd ~= 0 then file.close(fd) end
end

return M ---@lazy
