---@meta host.os

---@class host.os
---@field name "linux"|"macos"
---@field executable fun(): string? the real path of this program
---@field random fun(): integer 64 bits from the system, for names and codes
---@field microseconds fun(): integer since 1970
---@field copy fun(from: string, to: string): true?, string? to a new file of mode 0600
local M

return M
