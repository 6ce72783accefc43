-- Finds and masks credentials in any value, with what is known of this run's project.

local check = require("base.check")
local json = require("base.json")
local Known = require("secrets.known")
local pathname = require("base.pathname")
local project = require("runtime.project")
local run = require("runtime.run")
local scanner = require("secrets.scan")

local M = {}

local MASK, ANY_MASK = "[masked by luahook: %s]", "%[masked by luahook: [%w_ ]+%]"
local SHORTEST = 8 -- no secret is shorter
local SHORT, LONG_WORD = 1024, ("%S"):rep(20)

---@type fun(): secrets.Known
local known = run.once(
  function() return Known.learn(project.roots(), pathname.resolve(project.cwd()) or "/") end
)

---The strings in a value that could hold a secret, keys too.
---@param value any
---@return string[] texts
---@return any[] keys the one that each is stored under, or false
local function gather(value)
  local texts, keys, count = {}, {}, 0
  local function descend(holder, depth)
    if depth > 250 then check.misuse("secrets: the value contains a cycle") end
    for key, item in pairs(holder) do
      if type(key) == "string" and #key >= SHORTEST then
        count = count + 1
        texts[count], keys[count] = key, false
      end
      local kind = type(item)
      if kind == "table" then
        descend(item, depth + 1)
      elseif kind == "string" and #item >= SHORTEST then
        count = count + 1
        texts[count], keys[count] = item, key
      end
    end
  end
  descend({ value }, 0)
  return texts, keys
end

---A copy of a value in which what `gather` found is replaced by these texts.
---@param value any
---@param texts string[]
---@return any
local function scatter(value, texts)
  local count = 0
  local function copied(item)
    local kind = type(item)
    if kind == "string" and #item >= SHORTEST then
      count = count + 1
      return texts[count]
    end
    if kind ~= "table" then return item end
    local copy = {}
    for key, inner in pairs(item) do
      local name = type(key) == "string" and copied(key) or key
      copy[name] = copied(inner)
    end
    return json.type(item) == "array" and json.array(copy) or copy
  end
  return copied(value)
end

---Every format has 20 characters without a blank, or is a URL. Most commands have neither, and
---nor do many short outputs.
---@param texts string[]
---@return boolean
local function may_have_format(texts)
  local size = 0
  for _, text in ipairs(texts) do
    size = size + #text
    if size >= SHORT or text:find(LONG_WORD) or text:find("://", 1, true) then return true end
  end
  return false
end

---@param value any
---@param options secrets.Options?
---@return secrets.Finding[] findings
---@return string[] texts
---@return integer[] places for each finding, that of its text
local function scan(value, options)
  options = options or {}
  local names, values = options.names ~= false, options.values ~= false
  local texts, keys = gather(value)
  local formats = may_have_format(texts)
  if not (formats or texts[1] and (names or values)) then return {}, texts, {} end
  local findings, places = scanner.find({
    texts = texts,
    formats = formats,
    keys = names and keys or nil,
    known = values and known() or nil,
    is_answer = options.answer,
    exempt = options.exempt,
  })
  return findings, texts, places
end

---@param value any
---@param options secrets.Options?
---@return secrets.Finding[]
function M.find(value, options) return (scan(value, options)) end

---@generic T
---@param value T
---@param options secrets.Options?
---@return T masked
---@return secrets.Finding[] findings
function M.mask(value, options)
  local findings, texts, places = scan(value, options)
  local pieces, at = {}, 1
  for i, finding in ipairs(findings) do
    local text = texts[places[i]]
    pieces[#pieces + 1] = text:sub(at, finding.from - 1) .. MASK:format(finding.kind)
    at = finding.to + 1
    if places[i + 1] ~= places[i] then
      texts[places[i]], pieces, at = table.concat(pieces) .. text:sub(at), {}, 1
    end
  end
  return scatter(value, texts), findings
end

---@param value any
---@return integer
function M.count_masks(value)
  local count = 0
  for _, text in ipairs((gather(value))) do
    if text:find("[masked by luahook: ", 1, true) then
      count = count + select(2, text:gsub(ANY_MASK, ""))
    end
  end
  return count
end

return M ---@lazy
