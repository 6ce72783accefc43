-- What a team has exempted from guard-secrets.

local fs = require("fs")
local path = require("path")

local MAX_FILE = 1024 * 1024

local exempt = {}

---The paths of the project that may match one of gitignore's globs, and those below them.
---@param glob string
---@return string[]
local function candidates(glob)
  if glob:find("^!") or glob:find("^[~/]/") then return {} end
  local pattern = (glob:find("/.") and "" or "**/") .. glob:match("^/?(.-)/?$")
  return fs.glob(pattern .. "{,/**/*,/**/.*}")
end

---The values that the options exempt, and the text of each file that they exempt. What appears in
---such a file is not a secret wherever it shows: in a search, or in a failing test.
---@param options table
---@return string[]
function exempt.texts(options)
  local texts = { table.unpack(options.exempt_values or {}) }
  for _, glob in ipairs(options.exempt or {}) do
    for _, p in ipairs(candidates(glob)) do
      local status = exempt.all({ p }, options) and fs.stat(p)
      if status and status.type == "file" and status.size <= MAX_FILE then
        texts[#texts + 1] = fs.read(p)
      end
    end
  end
  return texts
end

---Whether each of these paths is exempt, and leads nowhere else.
---@param paths string[]
---@param options table
---@return boolean
function exempt.all(paths, options)
  for _, p in ipairs(paths) do
    if not path.matches(path.resolve(p) or "/", options.exempt) then return false end
  end
  return true
end

return exempt
