-- The files that a search selects, for the command that gets them: from -exec, xargs or $(…).

local arguments = require("shell.programs.arguments")
local place = require("shell.eval.place")
local tables = require("base.tables")

local M = {}

---The globs that a name or a path must match one of, if there are any.
---@class shell.Selection
---@field [integer] string
---@field narrowed boolean? whether any test narrows it
---@field loose boolean? it may also take files that match none of the globs
---@field only "empty"|"links"|nil it takes nothing else
---@field spares_folders boolean? it takes only files, or what is empty
---@field containing string? a text that the files hold, hidden ones too; "" if that is not known

local GLOBS = tables.set({ "-name", "-path" })
local PATTERNS = tables.set({ "-name", "-path", "-regex", "-lname" })
local ACTIONS = tables.set({ "-delete", "-exec", "-execdir" })
-- stylua: ignore
local TESTS = tables.set({
  "-empty", "-mtime", "-newer", "-size", "-inum", "-samefile", "-xtype", "-user", "-group", "-nouser",
  "-nogroup", "-perm", "-links",
})

---@param find shell.Reading
---@param after integer a place among the options
---@return boolean # whether another branch follows it
local function has_alternative(find, after)
  for i = after + 1, #find.given do
    if find.given[i].name == "-o" then return true end
  end
  return false
end

---What a find's first action gets.
---@param find shell.Reading
---@return shell.Selection
function M.selection(find)
  local selection, branch, before, spares_folders = {}, 1, nil, nil
  local negations = 0 -- how deep in parentheses that are negated
  local loose, only = false, nil
  for i, given in ipairs(find.given) do
    if given.name == "(" and (before == "!" or negations > 0) then negations = negations + 1 end
    local test, value = before ~= "!" and negations == 0 and given.name, given.value or ""
    if given.name == ")" and negations > 0 then negations = negations - 1 end
    if ACTIONS[test] then
      loose = loose or has_alternative(find, i)
      break
    end
    if test == "-o" then
      loose = loose or #selection < branch and before ~= "-prune"
      selection = tables.slice(selection, 1, before == "-prune" and branch - 1 or nil)
      branch = #selection + 1
    elseif PATTERNS[test] and not value:find("^[./*]*$") then
      selection.narrowed = true
      if GLOBS[test] or value:find(".git", 1, true) then selection[#selection + 1] = value end
    elseif TESTS[test] or test == "-type" and value == "l" then
      selection.narrowed = true
    end
    if test == "-empty" or test == "-type" and value ~= "d" then spares_folders = true end
    if test == "-empty" or test == "-size" and value:find("^0c?$") then only = "empty" end
    if test == "-type" and value == "l" or test == "-xtype" and value == "l" then only = "links" end
    before = given.name
  end
  ---@cast selection shell.Selection
  selection.only = not has_alternative(find, 0) and only or nil
  selection.spares_folders, selection.loose = spares_folders, loose or #selection < branch or nil
  return selection
end

---@type table<string, fun(reading: shell.Reading): shell.Word[], shell.Selection>
local SEARCHES = {}

function SEARCHES.find(reading) return arguments.words(reading), M.selection(reading) end

function SEARCHES.fd(reading)
  local pattern, roots = reading.operands[1] or "", arguments.words(reading, 2)
  local selection = { not pattern:find("^[.*]*$") and pattern:gsub("[\\^$]", "") or nil }
  selection.loose = selection[1] and true -- that is a regex
  for _, extension in ipairs(arguments.values(reading, "-e")) do
    selection[#selection + 1] = "*." .. extension.text
  end
  selection.narrowed = selection[1] and true
  return roots, selection
end

---With -l, it lists the files that match.
function SEARCHES.grep(reading)
  local flags, selection = reading.flags, { narrowed = true, spares_folders = true }
  local is_given = arguments.has(reading, reading.record.instead)
  for _, glob in
    ipairs(arguments.values(reading, reading.record.name == "rg" and "-g" or "--include"))
  do
    selection[#selection + 1] = not glob.text:find("^!") and glob.text or nil
  end
  local sees_hidden = reading.record.name == "grep"
    or arguments.has(reading, { "-u", "-.", "--hidden" })
  if sees_hidden and not selection[1] and not arguments.has(reading, { "--exclude", "-g" }) then
    local pattern = not (is_given or flags["-v"]) and reading.operands[1] or ""
    selection.containing = pattern:match("^[%w_ =-]*$") or ""
  end
  return arguments.words(reading, is_given and 1 or 2), selection
end
SEARCHES.rg = SEARCHES.grep

---@param command shell.Command
---@return boolean # whether it prints the names of the files that it finds
local function is_search(command)
  if SEARCHES[command.program] ~= SEARCHES.grep then return SEARCHES[command.program] ~= nil end
  local reading = arguments.read(command)
  local recursive = reading.record.recursive
  return reading.flags["-l"]
      and (reading.flags[recursive] or recursive == true)
      and not command.stdin
    or false
end

---Adds what a search selects below each of its roots.
---@param uses shell.Uses
---@param action shell.Action
---@param search shell.Command
---@param tree boolean?
---@param narrowed boolean? whether its output is filtered further
function M.add_search(uses, action, search, tree, narrowed)
  local roots, selection = SEARCHES[search.program](arguments.read(search))
  selection.narrowed = selection.narrowed or narrowed
  for _, root in ipairs(roots[1] and roots or { place.here() }) do
    local path = place.of(root.shape or root.text, search.place)
    local recoverable = uses.reading.record.recoverable
    local use =
      { command = search, path = path, selects = selection, tree = tree, recoverable = recoverable }
    uses:add(action, root, use)
  end
end

---Adds a word's files, if they come from a search.
---@param uses shell.Uses
---@param action shell.Action
---@param word shell.Word
---@param tree boolean?
---@return boolean # whether they do, and the word is nothing else
function M.add(uses, action, word, tree)
  local sources = word.shape:find("\0$") and word.commands or {}
  local source, narrowed = #sources == 1 and sources[1] or nil, nil
  while source and not is_search(source) do
    if source.program == "wc" then return false end
    local filters = source.program == "grep" or source.program == "rg"
    narrowed = narrowed or filters and not arguments.read(source).flags["-v"] or nil
    source = source.stdin and source.stdin.commands[1]
  end
  if not source then return false end
  M.add_search(uses, action, source, tree, narrowed)
  return word.shape == "\0" or word.item ~= nil and word.shape == word.item.shape
end

return M ---@lazy
