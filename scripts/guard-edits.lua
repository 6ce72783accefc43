-- Refuses, or asks about, an edit that adds a kind of line or deletes a kind of file, whichever
-- tool makes it. A line that was there already is no finding.
--
--   use("guard-edits", { rules = {
--     { files = "*.{ts,tsx}", adds = "@ts-ignore", why = "Fix the type instead." },
--     { files = "*.test.js", matches = [[\b(it|describe)\.(only|skip)\(]] },
--     { files = "tests/", deletes = true, level = "ask" },
--   } })

local catalog = require("catalog")
local final = require("final")
local fs = require("fs")
local path = require("path")
local re = require("re")
local rules = require("rules")
local scratch = require("scratch")
local tool = require("tool")

local options = catalog.declare({
  about = "Stops edits that add lines or delete files that your rules forbid.",
  options = { rules = "table" },
  rules = function(given)
    local list = catalog.stops().rules_of("guard-edits")
    for number, rule in ipairs(given.rules or {}) do
      list[#list + 1] = { id = rule.id or ("edits.rule-" .. number), level = rule.level }
    end
    return list
  end,
  guard = true,
  tools = { "Bash", "Write", "Edit" },
}, ...)

local FIELDS = {
  id = "string",
  files = "string or list",
  adds = "string or list",
  matches = "string",
  deletes = "boolean",
  level = "string",
  why = "string",
}
local LEVELS = { deny = true, ask = true }

---@class guard.EditRule
---@field number integer
---@field id string
---@field files string|string[]
---@field pattern string? for an added line
---@field deletes boolean?
---@field level "deny"|"ask"
---@field why string?

---@param given table
---@param number integer
---@return guard.EditRule
local function compile(given, number)
  catalog.expect(("rules[%s]"):format(number), given, "table")
  local rule = catalog.check(given, FIELDS)
  if not LEVELS[rule.level or "deny"] then catalog.unknown("level", rule.level, LEVELS) end
  local patterns = {}
  for i, text in ipairs(type(rule.adds) == "string" and { rule.adds } or rule.adds or {}) do
    patterns[i] = re.escape(text)
  end
  patterns[#patterns + 1] = rule.matches
  if not patterns[1] and not rule.deletes then
    error(("rule %s needs one of the fields adds, matches or deletes"):format(number), 0)
  end
  local pattern = patterns[1] and table.concat(patterns, "|")
  if pattern then re.compile(pattern) end
  local level, files = rule.level or "deny", rule.files or "*"
  return {
    number = number,
    id = rule.id or ("edits.rule-" .. number),
    files = files,
    pattern = pattern,
    deletes = rule.deletes,
    level = level,
    why = rule.why,
  }
end

local compiled = {} ---@type guard.EditRule[]
for number, given in pairs(options.rules or {}) do
  if math.type(number) ~= "integer" then error("the option rules must be a list of rules", 0) end
  compiled[number] = compile(given, number)
end

---@param rule guard.EditRule
---@param deed string with a %s for the path
---@param p string
---@param is_unknown boolean?
local function stop(rule, deed, p, is_unknown)
  deed = deed:gsub("%%s", function() return p end, 1) .. "."
  local hint =
    'guard-edits stopped a call because of its rule %d. To be asked instead, set level = "ask" in \z
      that rule.'
  rules.report(rule.id, {
    why = is_unknown and "guard-edits cannot rule out that this call would " .. deed
      or catalog.stops().of_deed("guard-edits", deed),
    instead = rule.why,
    level = rule.level,
    paths = { p },
    unsure = is_unknown,
    hint = hint:format(rule.number),
  })
end

---Where the call's paths lead.
---@type table<string, string?>
local resolutions = {}

---@param rule guard.EditRule
---@param p string
---@return boolean
local function covers(rule, p)
  local resolved = resolutions[p] or p
  local is_match = path.matches(p, rule.files)
    or resolved ~= p and path.matches(resolved, rule.files)
  return is_match and not scratch.holds(resolved)
end

---@param line string
---@return string
local function trimmed(line) return line:match("%S.*%S") or line:match("%S") or "" end

---The first added line that matches, but for those that were only indented anew.
---@param rule guard.EditRule
---@param edit tool.Edit
---@return string?
local function added_line(rule, edit)
  local old = {}
  for _, line in ipairs(edit.removed) do
    line = trimmed(line)
    old[line] = (old[line] or 0) + 1
  end
  for _, line in ipairs(edit.added) do
    local bare = trimmed(line)
    old[bare] = (old[bare] or 0) - 1
    if old[bare] < 0 and re.test(line, rule.pattern) then return bare end
  end
end

local MAX_ENTRIES = 10000
local LITTER = { "__pycache__/", "*.pyc", ".pytest_cache/", ".DS_Store" }
local FOREIGN =
  { node_modules = true, [".git"] = true, [".venv"] = true, vendor = true, target = true }

---A file that the rule covers, at a path or below it.
---@param rule guard.EditRule
---@param top string
---@return string? file
---@return boolean? is_unknown if the folder is too large to look through
local function covered_below(rule, top)
  if scratch.holds(resolutions[top] or top) or path.matches(top, LITTER) then return nil end
  if covers(rule, top) then return top end
  local queue = { top }
  for _, folder in ipairs(queue) do
    local own = (fs.stat(folder) or {}).type == "directory" and path.inside(folder)
    for _, name in ipairs(own and not FOREIGN[path.basename(folder)] and fs.list(folder) or {}) do
      local p = folder .. "/" .. name
      if path.matches(p, rule.files) then return p end
      if #queue == MAX_ENTRIES then return top, true end
      queue[#queue + 1] = p
    end
  end
end

---@param rule guard.EditRule
---@param edit tool.Edit
local function judge(rule, edit)
  local from = rule.deletes and edit.from
  if from and not covers(rule, edit.path) then
    local leaves = covers(rule, from) or not path.inside(edit.path) and covered_below(rule, from)
    if leaves then stop(rule, "move away %s", from) end
  end
  if edit.kind == "delete" and rule.deletes then
    local file, is_unknown = covered_below(rule, edit.path)
    if file then stop(rule, "delete %s", file, is_unknown) end
  elseif edit.kind ~= "delete" and rule.pattern and covers(rule, edit.path) then
    local line = added_line(rule, edit)
    if line then
      stop(
        rule,
        "add this line to %s: " .. require("shorten")(line:gsub("\0", "…"), 99),
        edit.path
      )
    end
  end
end

---A command's arguments, but for what a filter is told to look for.
---@param command shell.Command
---@return string
local function brought_by(command)
  local program, text = command.program, table.concat(command.argv, "\n")
  if program == "grep" or program == "rg" then return "" end
  if program ~= "sed" and program ~= "perl" then return text end
  return (text:gsub("%f[%w]s([/|#@]).-%1", ""):gsub("/[^\n]*/d%f[%A]", ""))
end

---All the text that a command and those that feed it could put in a file.
---@param command shell.Command
---@return string
local function text_of(command)
  local stdin = command.stdin or { commands = {} }
  local pieces = { brought_by(command), stdin.body and stdin.body.text or "" }
  for _, source in ipairs(stdin.commands) do
    pieces[#pieces + 1] = brought_by(source)
  end
  return table.concat(pieces, "\n")
end

---What a command such as `sed -i` leaves cannot be determined, but its text shows what it is about.
---@param rule guard.EditRule
---@param uses shell.Use[]
---@param shown table<string, boolean> the files whose new lines are known
local function judge_unseen(rule, uses, shown)
  local writers = {} -- by path: a file is often made under another name, and then moved
  for _, use in ipairs(uses) do
    local p, writer =
      use.path:gsub("^\0", "/…"):gsub("\0", "…"), writers[use.from] or use.command
    if use.writes and use.action ~= "move" then writers[use.path] = writer end
    local is_unknown = use.writes and not use.remote and not shown[use.path]
    if writer and is_unknown and covers(rule, p) then
      if use.action == "remove" then
        if rule.deletes and not use.resolved and not path.matches(p, LITTER) then
          stop(rule, "delete %s", p, true)
        end
      elseif rule.pattern and re.test(text_of(writer), "(?m)" .. rule.pattern) then
        stop(rule, "add a line to %s that matches " .. rule.pattern, p, true)
      end
    end
  end
end

final.on({ "PreToolUse", "PreSkillShellCommand" }, function()
  if not compiled[1] then return end
  local edits, complete = tool.edits()
  local uses, _, unread = tool.files()
  for _, use in ipairs(uses) do
    resolutions[use.path] = use.resolved
  end
  if unread then
    catalog
      .stops()
      .report(
        "edits.unknown",
        { why = "guard-edits cannot tell which files this call changes: " .. unread }
      )
  end
  for _, rule in ipairs(compiled) do
    local shown = {}
    for i, edit in ipairs(edits) do
      if i % 200 == 0 and tool.late() then
        return catalog
          .stops()
          .report("edits.unknown", { why = "guard-edits cannot check this many files in time." })
      end
      judge(rule, edit)
      if not complete and rule.pattern and covers(rule, edit.path) then
        shown[edit.path] = edit.added[1] ~= nil or edit.removed[1] ~= nil
      end
    end
    if not complete then judge_unseen(rule, uses, shown) end
  end
end)
