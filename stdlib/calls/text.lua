-- What each kind of edit makes of a file's text. Where an agent would guess, these give up.

local Needles = require("base.needles")
local patch = require("calls.patch")

local M = {}

local BOM = "\u{FEFF}"
local MANY = 100 -- replacements, each of which would go through the whole text
local MISSING = "the text to replace is not in the file"

---@param text string
---@return string[] lines
---@return string[] endings the last may be ""
local function split(text)
  local lines, endings, at = {}, {}, 1
  while at <= #text do
    local stop = text:find("\n", at, true)
    local ending = not stop and "" or text:byte(stop - 1) == 13 and "\r\n" or "\n"
    stop = stop or #text
    lines[#lines + 1], endings[#lines + 1] = text:sub(at, stop - #ending), ending
    at = stop + 1
  end
  return lines, endings
end

---@param lines string[]
---@param others string[]
---@return string[] # the lines, but for one of its like for each of the others
local function without(lines, others)
  local counts, rest = {}, {}
  for _, line in ipairs(others) do
    counts[line] = (counts[line] or 0) + 1
  end
  for _, line in ipairs(lines) do
    counts[line] = (counts[line] or 0) - 1
    if counts[line] < 0 then rest[#rest + 1] = line end
  end
  return rest
end

---@param text string
---@return string
local function unmarked(text) return text:find("^" .. BOM) and text:sub(#BOM + 1) or text end

local BLOCK = 4096

---Two texts without most of the lines that they begin and end with alike, as a large file's are.
---@param a string
---@param b string
---@return string
---@return string
local function without_common_ends(a, b)
  local head, tail, most = 0, 0, math.min(#a, #b) - BLOCK
  while head <= most and a:sub(head + 1, head + BLOCK) == b:sub(head + 1, head + BLOCK) do
    head = head + BLOCK
  end
  while
    head + tail <= most and a:sub(-tail - BLOCK, -tail - 1) == b:sub(-tail - BLOCK, -tail - 1)
  do
    tail = tail + BLOCK
  end
  local first = a:sub(1, head):match("^.*\n()") or 1
  local kept = #a - (a:find("\n", #a - tail + 1, true) or #a)
  return a:sub(first, #a - kept), b:sub(first, #b - kept)
end

---A line that has only moved, or has another ending, is in neither list.
---@param before string
---@param after string
---@return string[] added
---@return string[] removed
function M.difference(before, after)
  before, after = without_common_ends(unmarked(before), unmarked(after))
  local old, new = split(before), split(after)
  return without(new, old), without(old, new)
end

---@param text string
---@param habits agents.Editing
---@return boolean
local function wants_crlf(text, habits)
  if not text:find("\r\n", 1, true) then return false end
  return habits.keeps_crlf or select(2, text:gsub("\r\n", "")) * 2 > select(2, text:gsub("\n", ""))
end

---@param text string
---@return string
local function with_crlf(text) return (text:gsub("\r?\n", "\r\n")) end

---@param before string
---@param content string
---@param habits agents.Editing
---@return string
function M.write(before, content, habits)
  if habits.keeps_crlf and wants_crlf(before, habits) then return with_crlf(content) end
  local marked = habits.keeps_bom and before:find("^" .. BOM) and not content:find("^" .. BOM)
  return marked and BOM .. content or content
end

---The newline that goes along with a text that is deleted, or "".
---@param text string
---@param old string
---@param habits agents.Editing
---@return string
local function taken_along(text, old, habits)
  if not habits.deletion or old:find("\n$") then return "" end
  for _, ending in ipairs({ "\n", "\r\n" }) do
    local at = text:find(old .. ending, 1, true)
    if at and (habits.deletion == "newline" or at == 1 or text:byte(at - 1) == 10) then
      return ending
    end
  end
  return ""
end

---@param text string
---@param change { old_string: string, new_string: string, replace_all: boolean? }
---@param habits agents.Editing
---@return string? text
---@return string? problem
function M.replace(text, change, habits)
  local old, new = change.old_string, change.new_string
  if old == "" then
    if text:find("%S") then return nil, "the file already exists" end
    return new
  end
  if wants_crlf(text, habits) then
    text, old, new = habits.keeps_crlf and with_crlf(text) or text, with_crlf(old), with_crlf(new)
  end
  local first = text:find(old, 1, true)
  if not first then return nil, MISSING end
  if change.replace_all ~= true and text:find(old, first + #old, true) then
    return nil, "the text to replace is in the file more than once"
  end
  if new == "" then old = old .. taken_along(text, old, habits) end
  local pieces, at = {}, 1
  repeat
    local found = text:find(old, at, true)
    pieces[#pieces + 1], at = text:sub(at, (found or 0) - 1), (found or 0) + #old
  until not found
  local result = table.concat(pieces, new)
  if not habits.keeps_end then return result end
  return result:gsub("\r?\n$", "") .. (text:match("\r?\n$", -2) or "")
end

---Makes many replacements in one pass. Made in turn, they give the same text or fail.
---@param text string
---@param changes { old_string: string, new_string: string, replace_all: boolean? }[]
---@param habits agents.Editing
---@return string? # nil unless each old text is there once, apart from the others
local function replace_at_once(text, changes, habits)
  local spelled = wants_crlf(text, habits) and with_crlf or tostring
  local news, shortest = {}, math.maxinteger
  for _, change in ipairs(changes) do
    local old = spelled(change.old_string)
    if old == "" or news[old] or change.replace_all == true then return nil end
    news[old], shortest = spelled(change.new_string), math.min(shortest, #old)
  end
  local needles, pieces, at, is_plain = Needles.new(shortest), {}, 1, true
  for old in pairs(news) do
    needles:add(old)
  end
  needles:each(text, function(old, from)
    local new = news[old]
    is_plain, news[old] = is_plain and new and from >= at, nil
    if not is_plain then return end
    local around = text:sub(math.max(from - 1, 1), from + #old + 1)
    pieces[#pieces + 1] = text:sub(at, from - 1) .. new
    at = from + #old + (new == "" and #taken_along(around, old, habits) or 0)
  end)
  return is_plain and not next(news) and table.concat(pieces) .. text:sub(at) or nil
end

---@param text string
---@param changes { old_string: string, new_string: string, replace_all: boolean? }[]
---@param habits agents.Editing
---@return string? text
---@return string? problem
function M.replace_each(text, changes, habits)
  local at_once = #changes > MANY and replace_at_once(text, changes, habits)
  if at_once then return at_once end
  for _, change in ipairs(changes) do
    local result, problem = M.replace(text, change, habits)
    if not result then return nil, problem end
    text = result
  end
  return text
end

-- stylua: ignore
local PLAIN = {
  ["\u{2010}"] = "-", ["\u{2011}"] = "-", ["\u{2012}"] = "-", ["\u{2013}"] = "-", ["\u{2014}"] = "-",
  ["\u{2015}"] = "-", ["\u{2212}"] = "-", ["\u{2018}"] = "'", ["\u{2019}"] = "'", ["\u{201A}"] = "'",
  ["\u{201B}"] = "'", ["\u{201C}"] = '"', ["\u{201D}"] = '"', ["\u{201E}"] = '"', ["\u{201F}"] = '"',
  ["\u{A0}"] = " ", ["\u{2002}"] = " ", ["\u{2003}"] = " ", ["\u{2004}"] = " ", ["\u{2005}"] = " ",
  ["\u{2006}"] = " ", ["\u{2007}"] = " ", ["\u{2008}"] = " ", ["\u{2009}"] = " ", ["\u{200A}"] = " ",
  ["\u{202F}"] = " ", ["\u{205F}"] = " ", ["\u{3000}"] = " ",
}

---The ways in which a patch's lines are compared with a file's, the strictest first.
---@type (fun(line: string): string)[]
local LIKENESSES = {
  function(line) return line end,
  function(line) return (select(2, patch.trim(line))) end,
  function(line) return (patch.trim(line)) end,
  function(line) return (patch.trim(line):gsub("[\xC2-\xEF][\x80-\xBF]+", PLAIN)) end,
}

---@param lines string[]
---@param wanted string[]
---@param from integer
---@param ways integer how many of the likenesses count
---@return integer? # where the wanted lines begin
local function seek(lines, wanted, from, ways)
  for way = 1, ways do
    local like, forms = LIKENESSES[way], {}
    for i, line in ipairs(wanted) do
      forms[i] = like(line)
    end
    for at = math.max(from, 1), #lines - #wanted + 1 do
      local same = 0
      while same < #wanted and like(lines[at + same]) == forms[same + 1] do
        same = same + 1
      end
      if same == #wanted then return at end
    end
  end
end

---@param lines string[]
---@param hunk calls.Hunk
---@param from integer
---@param loose boolean?
---@return integer? at where the hunk applies
---@return string[] marked those of its lines that do
local function locate(lines, hunk, from, loose)
  local marked, old = table.move(hunk.lines, 1, #hunk.lines, 1, {}), {}
  for _, line in ipairs(marked) do
    if not line:find("^%+") then old[#old + 1] = line:sub(2) end
  end
  if not old[1] then return loose and hunk.anchor and from or #lines + 1, marked end
  local ways = loose and 2 or #LIKENESSES -- beyond those, a loose agent indents by guesswork
  local at = seek(lines, old, hunk.last and #lines - #old + 1 or from, ways)
  if at or old[#old] ~= "" then return at, marked end
  -- An empty last line may stand for the file's last newline.
  local last = #marked
  while marked[last]:find("^%+") do
    last = last - 1
  end
  old[#old] = nil
  table.remove(marked, last)
  return seek(lines, old, hunk.last and old[1] and #lines - #old + 1 or from, ways), marked
end

---@param text string
---@param hunks calls.Hunk[]
---@param habits agents.Editing
---@return string? text
---@return string? problem
function M.patch(text, hunks, habits)
  local loose, lines, endings = habits.loose_patches, split(text)
  local ending = endings[1] == "\r\n" and "\r\n" or "\n"
  if loose then ending = wants_crlf(text, habits) and "\r\n" or "\n" end
  local added, removed, from = {}, {}, 1 -- by the line of the file, and what is added goes before it
  for _, hunk in ipairs(hunks) do
    local anchor = hunk.anchor and seek(lines, { hunk.anchor }, from, #LIKENESSES)
    if hunk.anchor and not anchor then return nil, MISSING end
    from = anchor and anchor + 1 or from
    local at, marked = locate(lines, hunk, from, loose)
    if not at then return nil, MISSING end
    for _, line in ipairs(marked) do
      if line:find("^%+") then
        added[at] = added[at] or {}
        table.insert(added[at], line:sub(2) .. ending)
      else
        removed[at], at, from = line:find("^%-"), at + 1, at + 1
      end
    end
  end
  local pieces = {}
  for at = 1, #lines + 1 do
    pieces[#pieces + 1] = added[at] and table.concat(added[at])
    if lines[at] and not removed[at] then
      pieces[#pieces + 1] = lines[at] .. ((loose or endings[at] == "") and ending or endings[at])
    end
  end
  local result = table.concat(pieces)
  return loose and not text:find("\n", -1) and result:sub(1, -#ending - 1) or result
end

return M ---@lazy
