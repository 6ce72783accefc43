-- The secrets that files on the disk hold.

local files = require("secrets.files")
local filesystem = require("base.filesystem")
local walk = require("secrets.walk")

local M = {}

local MAX_FILE = 1024 * 1024
local BY_NAME = { key = "private key", credentials = "credentials file", dotenv = "dotenv file" }

---@param path string
---@param find fun(text: string): secrets.Finding[]
---@return string[]
function M.kinds(path, find)
  local status, kind = filesystem.stat(path), files.kind(path)
  if not status or status.type ~= "file" or status.size == 0 then return {} end
  local text = status.size <= MAX_FILE and filesystem.read(path)
  local kinds = {}
  for i, finding in ipairs(text and find(text) or {}) do
    kinds[i] = finding.kind
  end
  local text_decides = text
    and (kind == "dotenv" or kind == "key" and text:find("-----BEGIN ", 1, true))
  return (kinds[1] or text_decides) and kinds or { BY_NAME[kind] }
end

---@param top string
---@return string[]
function M.below(top)
  local paths = {}
  walk({ top }, top, function(folder, name)
    local path = folder .. "/" .. name
    paths[#paths + 1] = files.kind(path) and path
  end)
  return paths
end

return M ---@lazy
