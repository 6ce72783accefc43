-- The texts in a verdict that scripts wrote, which must not go out until they are masked.

local tables = require("base.tables")

local M = {}

local WITHHELD = "luahook withheld a script's text here, because it could not be masked."

---Each text, and what takes its place when it is withheld.
-- stylua: ignore
local TEXTS = {
  reason = WITHHELD, halt = WITHHELD, failure = WITHHELD, instead = WITHHELD,
  allow_reason = false, context = false, message = false, sequence = false,
}

---The fields of `respond` that a model reads.
local FIELDS = { "initialUserMessage", "classifierContext" }

---@param verdict runtime.Verdict
---@return table<string, string>
function M.of(verdict)
  local texts = {}
  for name in pairs(TEXTS) do
    texts[name] = verdict[name]
  end
  for _, name in ipairs(FIELDS) do
    texts[name] = verdict.fields[name]
  end
  return texts
end

---@param verdict runtime.Verdict
---@param texts table<string, string?>
function M.set(verdict, texts)
  for name in pairs(TEXTS) do
    verdict[name] = texts[name]
  end
  verdict.fields = tables.copy(verdict.fields)
  for _, name in ipairs(FIELDS) do
    verdict.fields[name] = texts[name]
  end
end

---Takes the texts out of a verdict. Its decision stays.
---@param verdict runtime.Verdict
---@return table<string, string> texts
function M.withhold(verdict)
  local texts, placeholders = M.of(verdict), {}
  for name in pairs(texts) do
    placeholders[name] = TEXTS[name] or nil
  end
  M.set(verdict, placeholders)
  return texts
end

return M ---@lazy
