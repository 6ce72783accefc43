-- Reads the names in a repository's index, as gitformat-index(5) has them.

local filesystem = require("base.filesystem")
local git_settings = require("base.git_settings")

local GITLINK, FOLDER = 0xE, 0x4 -- the top four bits of a mode
local EXTENDED = 0x4000

---@class base.IndexEntry
---@field name string from the repository's root
---@field mtime integer of the file when it was added
---@field size integer
---@field is_repository boolean it is a submodule, or another repository that was added

---Raises if the bytes are cut short.
---@param bytes string
---@param hash integer the size of an object's name
---@return base.IndexEntry[]?
local function decode(bytes, hash)
  local magic, version, count, at = string.unpack(">c4I4I4", bytes)
  if magic ~= "DIRC" or version < 2 or version > 4 then return nil end
  local entries, name = {}, ""
  for i = 1, count do
    local start, kind = at, string.unpack(">I4", bytes, at + 24) >> 12
    local flags, dropped = string.unpack(">I2", bytes, at + 40 + hash), #name
    at = at + 42 + hash + (flags & EXTENDED ~= 0 and 2 or 0)
    if version == 4 then -- a name begins like the one before
      dropped = -1
      repeat
        local byte = bytes:byte(at)
        dropped, at = (dropped + 1) << 7 | byte & 0x7F, at + 1
      until byte < 0x80
    end
    local rest, after = string.unpack("z", bytes, at)
    name, at =
      name:sub(1, #name - dropped) .. rest,
      version == 4 and after or start + (after - start + 7) // 8 * 8
    if kind == FOLDER then return nil end -- a sparse index leaves names out
    local mtime, size =
      string.unpack(">I4", bytes, start + 8), string.unpack(">I4", bytes, start + 36)
    entries[i] = { name = name, mtime = mtime, size = size, is_repository = kind == GITLINK }
  end
  return bytes:sub(at, at + 3) ~= "link" and entries or nil -- and so does a split one
end

---@param repository base.Repository
---@return base.IndexEntry[]? # nil if they cannot all be read
return function(repository)
  local name = repository.git_dir .. "/index"
  if not filesystem.stat(name) then return {} end
  local formats = git_settings.read(repository)["extensions.objectformat"] or {}
  local ok, entries =
    pcall(decode, filesystem.read(name), formats[#formats] == "sha256" and 32 or 20)
  return ok and entries or nil
end
