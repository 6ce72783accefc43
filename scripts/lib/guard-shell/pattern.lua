-- A rule's pattern is a program, then the words that its subcommand and operands begin with, then
-- options:
--
--   git push -f|--force !--dry-run
--
-- `a|b` is either, `*` any characters, `...` any operands, and `!` an option that must be absent.

local matches_any = require("guard-shell.matches_any")

local pattern = {}

---A command, as patterns see it.
---@class guard.Line
---@field names string[] in lower case
---@field words string[]
---@field flags table<string, string|true>
---@field loose table<string, true> the words that may be the value of an unknown option

---@param choices string
---@param flags table<string, string|true>
---@return boolean
local function has_option(choices, flags)
  for name in choices:gmatch("[^|]+") do
    if flags[name] and flags[name] ~= "false" then return true end
  end
  return false
end

---@param command shell.Command
---@param options shell.Options|shell.Arguments
---@return guard.Line
function pattern.line(command, options)
  local words, loose = { table.unpack(options.subcommand or {}) }, {}
  table.move(options.operands, 1, #options.operands, #words + 1, words)
  for _, given in ipairs(options.given) do
    if given.unknown and not given.value then loose[command.argv[given.at + 1] or ""] = true end
  end
  local names = { (command.program or ""):lower(), (command.name or ""):lower() }
  return { names = names, words = words, flags = options.flags, loose = loose }
end

---Whether it only shows its help, or what it would do.
---@param line guard.Line
---@return boolean
local function rehearses(line)
  local flags = line.flags
  return flags["--dry-run"] ~= "none" and has_option("--help|--dry-run|--dryrun", flags)
end

---@param text string
---@param line guard.Line
---@return boolean
function pattern.matches(text, line)
  local programs, rest = text:match("^%s*(%S*)(.*)")
  programs = programs:lower()
  local named = matches_any(programs, line.names[1]) or matches_any(programs, line.names[2])
  if not named then return false end
  local words, starts, anywhere = line.words, { true }, false -- where the next word may appear
  for token in rest:gmatch("%S+") do
    local absent, names = token:match("^(!?)(%-.+)")
    if names then
      if has_option(names, line.flags) ~= (absent == "") then return false end
    elseif token == "..." then
      anywhere = true
    else
      local ends, open = {}, false
      for i, word in ipairs(words) do
        open = starts[i] or open and (anywhere or line.loose[words[i - 1]])
        local bare = open and word:match("^%./(.+)")
        if open and matches_any(token, word) or bare and matches_any(token, bare) then
          ends[i + 1] = true
        end
      end
      if not next(ends) then return false end
      starts, anywhere = ends, false
    end
  end
  return not rehearses(line)
end

return pattern
