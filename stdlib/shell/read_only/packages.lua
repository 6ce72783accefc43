-- What the arguments of a package manager must be for it to be read-only, as in operand_checks.lua.

local arguments = require("shell.programs.arguments")
local operands = require("shell.read_only.operands")

local usual, each_matches = operands.usual, operands.each_matches

---@type table<string, shell.Takes>
local M = {}

function M.packages(reading)
  each_matches(reading, "^@?[%w_./-]+$") -- with no version, which would be fetched
  return "files"
end

---To npm a value that an option does not take is one more argument: `--json=--prefix=/`. And what
---looks like a cluster may be an abbreviation.
---@param reading shell.Reading
local function check_npm_options(reading)
  for _, given in ipairs(reading.given) do
    usual(not given.value or not given.unknown and not given.value:find("^%-"), reading)
    usual(not reading.command.argv[given.at]:find("^%-[^-]."), reading)
  end
  if reading.outer then check_npm_options(reading.outer) end
end

function M.npm_nothing(reading)
  check_npm_options(reading)
  each_matches(reading, "", 0)
end

function M.npm_installed(reading, ...)
  check_npm_options(reading)
  return M.packages(reading, ...)
end

---Any name but a registry's is an address to fetch from, even `a/b`.
function M.npm_published(reading)
  check_npm_options(reading)
  for _, operand in ipairs(reading.operands) do
    local name = operand:gsub("^@[%w_-]+/", ""):gsub("@%w[%w.-]*$", "")
    usual(name:find("^%w[%w_.-]*$"), reading)
  end
end

---Without one of these it may write Cargo.lock.
function M.locked(reading)
  usual(arguments.has(reading, { "--locked", "--frozen", "--no-deps" }), reading)
  each_matches(reading, "", 0)
end

return M ---@lazy
