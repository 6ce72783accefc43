-- Each record by itself, under each of its names, so that a command loads no others. A subcommand's
-- is under PROGRAM/SUBCOMMAND, and a Mac's own program under PROGRAM@macos.

local tables = require("base.tables")

-- stylua: ignore
local FAMILIES = {
  "archives", "builtins", "cloud", "containers", "databases", "files", "git", "hosts", "languages",
  "macos", "network", "packages", "search", "servers", "system", "text", "vaults", "wrappers",
}

local suffixes, parts = {}, {}

---@param record shell.Program
---@return true? # whether it, or a subcommand, may send data to another machine
local function sends(record)
  local traits = record.traits or {}
  for _, subcommand in pairs(record.subcommands or {}) do
    if subcommand.serves then return true end
  end
  if record.reaches == "git" then return nil end -- most of its commands send nothing of their own
  return (record.reaches or record.serves or traits.posts or traits.uploads) and true or nil
end

---@param prefix string
---@param name string
---@param record shell.Program
---@return boolean? # whether it, or a subcommand, runs other commands
local function add(prefix, name, record)
  local part = tables.copy(record) --[[@as shell.Record]]
  part.name, part.key, part.wraps =
    name, prefix .. name, (record.runs or record.helpers or (record.macos or {}).runs) and true
  part.sends = sends(record)
  part.names, part.subcommands = nil, record.subcommands and {}
  if record.macos then
    local variant = tables.copy(part)
    for field, value in pairs(record.macos) do
      variant[field] = value or nil
    end
    part.macos, variant.macos, parts[part.key .. "@macos"] = {}, nil, variant
  end
  for word, subcommand in pairs(record.subcommands or {}) do
    part.wraps = add(part.key .. "/", word, subcommand) or part.wraps
  end
  for _, each in ipairs({ name, table.unpack(record.names or {}) }) do
    assert(not parts[prefix .. each], prefix .. each .. " has two records")
    parts[prefix .. each] = part
  end
  return part.wraps
end

for _, family in ipairs(FAMILIES) do
  for program, record in pairs(require("shell.programs.records." .. family)) do
    add("", program, record)
    suffixes[program] = record.suffix
  end
end

return { suffixes = suffixes }, parts
