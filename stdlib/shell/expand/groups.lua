-- zsh's groups in a glob. The alternatives of `(a|b)` become words, as those of braces do. A last
-- group with none holds qualifiers, which select among the matches, change them, or run code.

local code = require("shell.eval.code")
local scope = require("shell.eval.scope")
local tables = require("base.tables")
local values = require("shell.eval.values")

local CLOSERS = { ["("] = ")", ["["] = "]", ["{"] = "}", ["<"] = ">" }

---The qualifiers that only select or sort.
local SELECTORS = {
  "^[amc][Mwhmsd]?[-+]?%d+()",
  "^L[kKmMgGtTpP]?[-+]?%d+()",
  "^[ldYug][-+]?%d+()",
  "^f[-+=]?[0-7?]+()",
  "^[oO][nLlamcdN]()",
  "^%[[-%d,]+%]()",
  "^%%[bc]()",
  "^[-/F.@=p*%%rwxAIERWXsStUG^MTNDn,]()",
}

---@param text string
---@param at integer
---@return integer? after
local function selector(text, at)
  for _, pattern in ipairs(SELECTORS) do
    local after = text:match(pattern, at)
    if after then return after end
  end
end

---Follows code that is run for each match, in the shell itself.
---@param w shell.Walk
---@param shape string
local function run(w, shape)
  local mark = #w.trail
  w:may_hide("it has a glob qualifier that runs code")
  scope.set(w, "REPLY", nil)
  code.follow(w:derive({ sink = {}, offset = false }), shape)
  scope.blur(w, mark)
end

---@param w shell.Walk
---@param text string the qualifiers' shape
---@param effects table takes what they do to the matches
local function qualify(w, text, effects)
  local at = text:match("^#q()") or 1
  while at <= #text do
    w:spend(1)
    local after = selector(text, at)
    local letter, opener, inner = text:match("^[oO]?([ePugf])(.)()", at)
    local close = not after and letter and text:find(CLOSERS[opener] or opener, inner, true)
    local name, past = text:match("^[oO]?%+([%w_]+)()", at)
    if after then
      effects.hidden = effects.hidden or text:sub(at, at) == "D"
    elseif close then
      after, effects.changed = close + 1, effects.changed or letter == "e" or letter == "P"
      if letter == "e" then run(w, text:sub(inner, close - 1)) end
    elseif name then
      after, effects.changed = past, true
      run(w, name)
    else -- modifiers; else what the shell rejects, unless an unknown value gives it a meaning
      after, effects.changed = #text + 1, true
      if text:find("\0", at, true) then run(w, "\0") end
      if text:sub(at, at) ~= ":" then w:may_hide("it has a glob qualifier that is not known") end
    end
    at = after
  end
end

---@param group shell.Part
---@return boolean
local function has_alternatives(group)
  if group.text:find("^%(#q") then return false end
  for i = 2, #group.inner do
    local part = group.inner[i]
    if part.kind == "text" and not part.quoted and part.text:find("[|(]") then return true end
  end
  return false
end

local BRACES = { ["("] = "{", ["|"] = ",", [")"] = "}" }

---Appends a group as braces, or just its content if it has no alternatives.
---@param parts shell.Part[]
---@param group shell.Part
local function as_braces(parts, group)
  local inner = group.inner
  if not has_alternatives(group) then
    table.move(inner, 2, #inner - 1, #parts + 1, parts)
    return
  end
  for _, part in ipairs(inner) do
    local plain = part.kind == "text" and not part.quoted
    parts[#parts + 1] = plain and { kind = "text", text = part.text:gsub("[(|)]", BRACES) } or part
  end
end

---Under extended_glob, `^name` and `glob~name` leave out some files: they are taken to leave none.
---@param part shell.Part
---@return shell.Part? # what ends the word instead
local function without_exclusion(part)
  if part.kind ~= "text" or part.quoted then return nil end
  local folder = ("/" .. part.text):match("^(.*/)%^")
  local text = folder and folder:sub(2) .. "*" or part.text:match("^(.-[*?].-)~")
  return text and { kind = "text", text = text }
end

---@param parts shell.Part[]
---@return boolean
local function may_be_empty(parts)
  for _, part in ipairs(parts) do
    if part.kind == "group" or part.kind == "text" and part.text ~= "" then return false end
  end
  return true
end

---@param w shell.Walk
---@param written shell.Part[]
---@return shell.Part[] parts with no group among them
---@return { hidden: boolean?, changed: boolean? }? effects if it has any group
return function(w, written)
  local parts, effects, grouped = {}, {}, false
  for i, part in ipairs(written) do
    grouped = grouped or part.kind == "group"
    local covering = w.variables["!extended"] and without_exclusion(part)
    if covering then
      parts[#parts + 1] = covering
      break
    elseif part.kind ~= "group" then
      parts[#parts + 1] = part
    elseif part.text:find("^%(#q") or i == #written and not has_alternatives(part) then
      local word = values.single(w, tables.slice(part.inner, 2, #part.inner - 1))
      qualify(w, word.shape or word.text, effects)
    elseif not part.text:find("^%(#%w+%)$") then -- flags, such as (#i)
      if not has_alternatives(part) and may_be_empty(tables.slice(written, i + 1)) then
        w:may_hide("it has what may be a glob qualifier")
      end
      as_braces(parts, part)
    end
  end
  return parts, grouped and effects or nil
end
