-- Credentials in text: the common providers' keys, private keys, and passwords in URLs.
-- Only known formats count, so hashes and UUIDs are left alone, and so are placeholders.

local FORMATS = require("runtime.credentials")
local codec = require("runtime.codec")
local run = require("runtime.run")

local secrets = {}

---@class secrets.Finding
---@field kind string such as "GitHub token"; never the secret itself
---@field from integer its first byte in the string that holds it
---@field to integer
---@field line integer

local MASK, ANY_MASK = "[masked by luahook: %s]", "%[masked by luahook: [%w ]+%]"
local SHORTEST = 9 -- as in ://:abc@h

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

---Whether any of a format's literal texts is present. Compiling a pattern costs far more.
---@param text string
---@param literals string
---@return boolean
local function may_hold(text, literals)
  for literal in literals:gmatch("[^|]+") do
    if text:find(literal, 1, true) then return true end
  end
  return false
end

---@param text string
---@return secrets.Finding[] # in order, without overlaps
local function scan(text)
  local found = {}
  for rank, format in ipairs(#text >= SHORTEST and FORMATS or {}) do
    if may_hold(text, format[2]) then
      for match, from, to in require("re").gmatch(text, format[3]) do
        if not is_placeholder(format[1], match[0]) then
          found[#found + 1] = { kind = format[1], from = from, to = to, rank = rank }
        end
      end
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

---A copy of a value with each string, keys too, put through `change`.
---@param value any
---@param change fun(text: string): string
---@param depth integer
---@return any
local function map(value, change, depth)
  if type(value) == "string" then return change(value) end
  if type(value) ~= "table" then return value end
  if depth > 250 then run.misuse("secrets: the value holds a cycle") end
  local copy = {}
  for key, item in pairs(value) do
    copy[map(key, change, depth)] = map(item, change, depth + 1)
  end
  return codec.type(value) == "array" and codec.array(copy) or copy
end

---The credentials in a string, or anywhere in a table.
---@param value any
---@return secrets.Finding[]
function secrets.find(value)
  local all = {}
  map(value, function(text)
    local findings = scan(text)
    table.move(findings, 1, #findings, #all + 1, all)
    return text
  end, 0)
  return all
end

---A copy with each credential replaced by `[masked by luahook: KIND]`, in the same shape.
---@generic T
---@param value T
---@return T masked
---@return secrets.Finding[] findings
function secrets.mask(value)
  local all = {}
  local masked = map(value, function(text)
    local pieces, at = {}, 1
    for _, finding in ipairs(scan(text)) do
      pieces[#pieces + 1] = text:sub(at, finding.from - 1) .. MASK:format(finding.kind)
      all[#all + 1], at = finding, finding.to + 1
    end
    return at == 1 and text or table.concat(pieces) .. text:sub(at)
  end, 0)
  return masked, all
end

---How many masks a string or a table holds.
---@param value any
---@return integer
function secrets.masks(value)
  local count = 0
  map(value, function(text)
    if text:find("[masked by luahook: ", 1, true) then count = count + select(2, text:gsub(ANY_MASK, "")) end
    return text
  end, 0)
  return count
end

return secrets
