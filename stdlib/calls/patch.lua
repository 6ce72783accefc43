-- Reads the patches of `apply_patch`. A header is taken wherever an agent might take it, and a
-- fault hides none of the files around it.

local adapters = require("agents.adapters")
local place = require("shell.eval.place")
local read_diff = require("calls.diff")
local run = require("runtime.run")

local M = {}

---@class calls.Hunk
---@field anchor string? a line that appears before it in the file
---@field lines string[] each after its mark: " " kept, "-" removed, "+" added
---@field last boolean? it appears at the end of the file

---@class calls.Section
---@field action "write"|"edit"|"remove"
---@field path string its file, as a shape
---@field to string? where that moves
---@field hunks calls.Hunk[] a write has one
---@field unified boolean? it is of a unified diff, whose hunks are not placed

---Unicode's white space beyond ASCII, each as that many blanks as it has bytes.
local WIDE = {}
for character in
  ("\u{85}\u{A0}\u{1680}\u{2000}\u{2001}\u{2002}\u{2003}\u{2004}\u{2005}\u{2006}\z
  \u{2007}\u{2008}\u{2009}\u{200A}\u{2028}\u{2029}\u{202F}\u{205F}\u{3000}"):gmatch(
    utf8.charpattern
  )
do
  WIDE[character] = (" "):rep(#character)
end

---@param line string
---@param loose boolean? whether a byte order mark is white space too
---@return string trimmed at both ends
---@return string indented trimmed at its end alone
function M.trim(line, loose)
  local plain = line:gsub("[\xC2-\xEF][\x80-\xBF]+", WIDE)
  if loose then plain = plain:gsub("\u{FEFF}", "   ") end
  local first, last = plain:find("%S"), plain:match("^.*()%S")
  if not first then return "", "" end
  return line:sub(first, last), line:sub(1, last)
end

local ACTIONS = { Add = "write", Update = "edit", Delete = "remove" }

---Takes a line of a section's body.
---@param section calls.Section
---@param line string
---@param bare string the line, trimmed
---@return boolean matches
local function add_line(section, line, bare)
  local hunks, mark = section.hunks, line:sub(1, 1)
  local hunk = hunks[#hunks]
  if section.action ~= "edit" then
    if mark == "+" and hunk then table.insert(hunk.lines, line) end
    return mark == "+" and hunk ~= nil or bare == ""
  end
  if mark == "@" and (bare .. " "):find("^@@ ") then
    hunks[#hunks + 1] = { anchor = select(2, M.trim(line)):match("^@@ (.+)"), lines = {} }
  elseif mark == "*" and bare == "*** End of File" and hunk then
    hunk.last = true
  elseif hunk and hunk.last then
    return bare == ""
  elseif mark:find("^[ +-]?$") then
    if not hunk then hunks[1] = { lines = {} } end
    table.insert(hunks[#hunks].lines, mark == "" and " " or line)
  else
    return false
  end
  return true
end

---@param text string
---@return string body what appears between the markers, or all of the text
---@return string? problem
local function unframed(text)
  local first = text:match("%*%*%* Begin Patch[^\n]*\n()")
  local last = text:match("^.*()%*%*%* End Patch")
  if first and last then return text:sub(first, last - 1):match("^.*\n") or "" end
  return text .. "\n",
    ("the patch is missing its *** %s Patch line"):format(first and "End" or "Begin")
end

---@param text string a shape, if a shell made it
---@param folder string where it is applied, as a shape
---@return calls.Section[] sections
---@return string? problem the first
function M.read(text, folder)
  local loose = adapters.part(run.agent, "editing").loose_patches
  local function named(name) return place.of(loose and M.trim(name, loose) or name, folder) end

  local body, problem = unframed(loose and text:gsub("\r\n?", "\n") or text)
  local sections, section = {}, nil ---@type calls.Section[], calls.Section?
  for written in body:gmatch("([^\n]*)\n") do
    local line = written:match("^.*[^\r]") or ""
    local bare = line:find("^[+-]") and line or M.trim(line, loose)
    local updating = section and section.action == "edit" and section
    local hunk = updating and updating.hunks[#updating.hunks]
    local kept = updating and line:find("^ ") and not (hunk and hunk.last)
    local action, name = bare:match("^%*%*%* (%a+) File: (.+)")
    local to = not hunk and (loose or not kept) and bare:match("^%*%*%* Move to: (.+)")
    if updating and to then
      updating.to = named(to)
    elseif ACTIONS[action] and not kept then
      section = { action = ACTIONS[action], path = named(name), hunks = {} }
      if section.action == "write" then section.hunks[1] = { lines = {} } end
      sections[#sections + 1] = section
    elseif not (section and add_line(section, line, bare) or bare == "") then
      local harmless = not section and bare:find("^%*%*%* Environment ID: ")
      if not harmless then
        local start = bare:match("[^\0]*") -- whole words, or a credential would escape masking
        start = #start > 60 and start:sub(1, 60):gsub("%S*$", "…", 1) or start
        problem = problem or ("the patch has an invalid line: " .. start)
      end
    end
  end
  return sections, problem
end

---The patch that a command hands to `apply_patch`, as its argument or its input, or the diff that
---it hands to another program.
---@param command shell.Command
---@return calls.Section[] sections
---@return string? problem
function M.of_command(command)
  if command.program ~= "apply_patch" then return read_diff(command) end
  local word = command.words[2] or (command.stdin or {}).body
  if not word then return {}, "the command does not show its patch" end
  return M.read(word.shape or word.text, command.place)
end

return M ---@lazy
