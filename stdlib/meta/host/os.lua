---@meta host.os

---@class host.os
---@field name "linux"|"macos"
---@field executable fun(): string? the real path of this program
---@field random fun(): integer 64 bits from the system, for names and codes
local M

return M
