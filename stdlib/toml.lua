-- TOML 1.0, as in pyproject.toml and Cargo.toml.

local check = require("base.check")
local reader = require("base.toml.document")

local toml = {}

---Decodes TOML. Dates and times are returned as strings, as they are written.
---@param text string
---@return table? value nil if the text is not TOML
---@return string? message with the line
function toml.decode(text)
  local value, problem = reader.decode(check.expect(text, "string", "toml.decode: the text"))
  return value, problem and "invalid TOML: " .. problem
end

return toml ---@lazy
