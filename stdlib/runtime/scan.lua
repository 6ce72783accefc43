-- Finds the credentials in one text, for secrets.lua.

local FORMATS = require("runtime.credentials")

local LARGE = 64 * 1024 -- bytes from which one regex is cheaper than a search for each literal

---Values from manuals and templates.
local PLACEHOLDERS = {
  "example", "xxxxxx", "placeholder", "redacted", "changeme", "dummy", "000000000000",
  "your[-_]", "[-_]here$", "^%[masked",
}
local STOCK_PASSWORDS = " pass passwd password pwd pw secret token test user username admin root guest postgres \z
  mysql redis mypassword mysecret mysecretpassword yourpassword my_password api_key apikey access_token x-oauth-basic "

---@param kind string
---@param text string
---@return boolean
local function is_placeholder(kind, text)
  if kind == "private key" then return text:find("^[^%w]*[xX]+[^%w]*$") ~= nil end
  local lower = text:lower()
  for _, pattern in ipairs(PLACEHOLDERS) do
    if lower:find(pattern) then return true end
  end
  if kind ~= "password in a URL" then return false end
  local template = text:find("^[$%%{[(#]") and not text:find("^%%%x%x") or text:find("^[*x.]+$")
  return (template or text:find("^[%u_]+$") or STOCK_PASSWORDS:find(" " .. lower .. " ", 1, true)) ~= nil
end

---The formats of which a literal text is present. Compiling their patterns costs far more.
---@param text string
---@return table<integer, true> # by rank
local function candidates(text)
  local ranks, absent = {}, {}
  for rank, format in ipairs(FORMATS) do
    for literal in format[2]:gmatch("[^|]+") do
      if #text >= LARGE then absent[literal] = rank end
      if #text < LARGE and text:find(literal, 1, true) then ranks[rank] = true end
    end
  end
  local at = 1 ---@type integer?
  while at and next(absent) do -- one pass in all, since each search goes on from the last
    local re, choices = require("re"), {}
    for literal in pairs(absent) do
      choices[#choices + 1] = re.escape(literal)
    end
    local match
    match, at = re.match(text, table.concat(choices, "|"), at)
    if match then
      ranks[absent[match[0]]], absent[match[0]] = true, nil
    end
  end
  return ranks
end

---@param text string
---@return secrets.Finding[] # in order, without overlaps
return function(text)
  local found = {}
  for rank in pairs(candidates(text)) do
    local kind = FORMATS[rank][1]
    for match, from, to in require("re").gmatch(text, FORMATS[rank][3]) do
      if not is_placeholder(kind, match[0]) then found[#found + 1] = { kind = kind, from = from, to = to, rank = rank } end
    end
  end
  table.sort(found, function(a, b) return a.from < b.from or a.from == b.from and a.rank < b.rank end)
  local findings, line, counted = {}, 1, 0
  for _, finding in ipairs(found) do
    local last = findings[#findings]
    if last and finding.from <= last.to then
      last.to = math.max(last.to, finding.to)
    else
      line, counted = line + select(2, text:sub(counted + 1, finding.from - 1):gsub("\n", "")), finding.from - 1
      findings[#findings + 1] = { kind = finding.kind, from = finding.from, to = finding.to, line = line }
    end
  end
  return findings
end
