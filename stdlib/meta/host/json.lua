---@meta host.json

---@class host.json
---@field scan fun(text: string, lifted: string[]?): string?, string? the text for cjson, or what is wrong
---@field read fun(lifted: string[]?): string?, string? the same from stdin
---@field cjson table
local M

return M
