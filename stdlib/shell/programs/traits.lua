-- What a command is for, by the `traits` of its program's record.

local arguments = require("shell.programs.arguments")
local heuristics = require("secrets.heuristics")
local lookup = require("shell.programs.lookup")
local tables = require("base.tables")

local M = {}

---@param reading shell.Reading
---@param words string its subcommand and operands, each followed by a space
---@param form shell.Form
---@return boolean
local function has_form(reading, words, form)
  if type(form) == "string" then form = { form } end
  local start = form[1] and form[1] .. " " or ""
  return words:sub(1, #start) == start
    and (not form.with or arguments.has(reading, form.with))
    and not arguments.has(reading, form.unless)
    and not tables.set(form.except or {})[words:match("^%S*")]
    and not (form.named and not heuristics.secret_name(words:match("(%S*) ?$")))
    and not (form.alone and #words > #start)
end

---@param command shell.Command
---@param trait shell.Trait
---@return boolean
function M.has(command, trait)
  local forms = ((lookup.record(command.program) or {}).traits or {})[trait]
  if not forms or command.calls_function then return false end
  local reading, words = arguments.read(command), ""
  for _, list in ipairs({ reading.subcommand, reading.operands }) do
    words = list[1] and words .. table.concat(list, " ") .. " " or words
  end
  words = words:gsub("/", " ") -- as in kubectl's secret/NAME
  for _, form in ipairs(reading.flags["--help"] and {} or forms) do
    if has_form(reading, words, form) then return true end
  end
  return false
end

return M ---@lazy
