-- The places that words name.

local arguments = require("shell.programs.arguments")
local filesystem = require("base.filesystem")
local is_known = require("base.is_known")
local pathname = require("base.pathname")

local M = {}

---@return shell.Word
function M.here() return { text = ".", known = true } end

---The absolute path for a shape.
---@param shape string
---@param base string the shape of the working directory
---@return string # starts with a NUL if even its beginning is unknown
function M.of(shape, base)
  if not shape:find("^[/\0]") then shape = base .. "/" .. shape end
  local hole = shape:find("\0", 1, true)
  if hole and (shape .. "/"):find("/../", hole, true) then -- up from an unknown place
    return "\0/" .. pathname.basename(shape):gsub("^%.%.$", "\0")
  end
  -- Up from a symlink is not where the text seems to say.
  local head, rest = (shape .. "/"):match("^(/[^\0]*/%.%.)(/.*)$")
  return pathname.normalise(head and (pathname.resolve(head) or head) .. rest or shape)
end

---@param shape string
---@return string? # "file", "directory" and so on, if it is known and there
function M.type_of(shape)
  local status = is_known(shape) and filesystem.stat(shape)
  return status and status.type or nil
end

---The folder in which a command works, after options such as Git's -C.
---@param reading shell.Reading
---@return string # a shape
function M.within(reading)
  local place = reading.command.place
  for _, folder in ipairs(arguments.folders(reading)) do
    place = M.of(folder.shape or folder.text, place)
  end
  return place
end

return M ---@lazy
