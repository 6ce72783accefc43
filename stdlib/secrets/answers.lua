-- Finds the values in what a secret store has printed. There a value needs no telling name.

local heuristics = require("secrets.heuristics")
local regex = require("base.regex")

local M = {}

local KIND = "value from a secret store"

-- A value after a label, in JSON, YAML, a table or an assignment; or one that has a line to itself.
local VALUE = [=[(?xm)
  (?: (?<![\w.-]) (?<label>[\w.-]++) "? (?: [ \t]*+ (?: :(?=[ "]) | =(?!=|$) | \| | │ ) [ \t]*+ | [ ]{2,}+ | \t )
    | (?<![^\n\0]) [ \t]*+ )
  (?: " \K (?:[^"\\\n\0]|\\.){8,}+ (?="(?!:)) | ' \K [^'\n\0]{8,}+ (?=')
    | \K [^\s\0"'{\[] [^\s\0]{7,}+ (?(label)|(?=[ \r]*+(?:\n|\0|\z))) ) ]=]

local HOLDS_VALUE = [[(?i)^(?:value|data|payload|plaintext|computed|raw|secret(?:string|binary))$]]
local DESCRIBES =
  [[(?i)(?:id|name|arn|version|date|time|stamp|_at|user|login|ur[il]|path|etag|type|kind|namespace)s?$]]

---@param label string?
---@param value string
---@return boolean
local function is_secret(label, value)
  if label and value:find('^{.*":') then return true end -- JSON inside a string
  if heuristics.ordinary(value) or not value:find("%w") or value:find("^%d+%-%d+%-%d+T") then
    return false
  end
  if not label then return not value:find(":$") end
  if regex.test(label, HOLDS_VALUE) or heuristics.secret_name(label) then return true end
  return not regex.test(label, DESCRIBES) and heuristics.made_up(value)
end

---@param text string
---@param add secrets.Add
function M.find(text, add)
  local pattern = regex.compile(VALUE)
  local match, from, to = regex.find(pattern, text, 1)
  while match and from and to do
    local label = match.label or nil
    local found = is_secret(label, match[0]:sub(1, 256))
    if found then add(KIND, from, to, label) end
    -- In a row of several cells, one that is not a secret is the label of the next.
    match, from, to =
      regex.find(pattern, text, not found and label and to - from < 64 and from or to + 1)
  end
end

return M ---@lazy
