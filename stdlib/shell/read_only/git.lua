-- What the arguments of a Git subcommand must be for it to be read-only, as in operand_checks.lua.

local AllowedPaths = require("shell.read_only.allowed_paths")
local arguments = require("shell.programs.arguments")
local operands = require("shell.read_only.operands")
local pathname = require("base.pathname")
local repositories = require("base.repository")
local secret_name = require("secrets.heuristics").secret_name
local tables = require("base.tables")

local usual, each_matches, values = operands.usual, operands.each_matches, operands.values

---@type table<string, shell.Takes>
local M = {}

---A path may follow a revision, or a range of lines. A format can have Git check signatures.
function M.revisions(reading, proof, place)
  for _, text in ipairs(tables.extend(values(reading, "-L"), reading.operands)) do
    if text:find("[*?[\\]") or text:find("icase") then
      AllowedPaths.spares_secrets(text:match("[^:)]*$"))
    end
    for path in text:gmatch("[:)]([^:)]*)") do
      proof.allowed:path("./" .. path, place)
    end
  end
  for _, given in ipairs(reading.given) do
    local value = given.value or ""
    usual(not value:find("%%[-+ ]?G") and not value:find("signature"), reading)
  end
  return "files"
end

---Of two paths that are not both in the repository, it shows the files as diff(1) does.
function M.changes(reading, proof, place)
  local repository, names = repositories.find(place), reading.operands
  local function is_outside(name)
    return not (repository and pathname.below(proof.allowed:path(name, place), repository.root))
  end
  if #names == 2 and (is_outside(names[1]) or is_outside(names[2])) then
    proof.allowed:tree(names[1], place, {})
    proof.allowed:tree(names[2], place, {})
  end
  return M.revisions(reading, proof, place)
end

local LISTS = { "--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at" }

---A name makes a branch or a tag, unless an option says that it is a pattern.
function M.listing(reading, proof, place)
  usual(not reading.operands[1] or arguments.has(reading, LISTS), reading)
  M.revisions(reading, proof, place)
end

function M.one(reading) each_matches(reading, "", 1) end -- a second is the new value

function M.reflog(reading, proof, place)
  local first = reading.operands[1] or "HEAD"
  usual(first == "show" or first == "HEAD" or first:find("^%d+$"), reading) -- as after -n
  return M.revisions(reading, proof, place)
end

local SETTINGS =
  tables.set({ "user", "core", "branch", "init", "pull", "push", "commit", "remote" })

function M.setting(reading)
  local name = #reading.operands == 1 and reading.operands[1] or ""
  usual(SETTINGS[name:match("^(%a+)%.")] and secret_name(name) ~= "surely", reading)
end

return M ---@lazy
