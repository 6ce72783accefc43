---@meta host.file

---@class host.file
---@field ENOENT integer
---@field ENOTDIR integer
---@field EAGAIN integer
---@field open fun(path: string, how: "read"|"create"|"append", mode: integer?): integer?, string?, integer?
---@field close fun(fd: integer): true?, string?
---@field read fun(fd: integer, offset: integer?, size: integer?): string?, string?, integer? up to 64 KiB; "" at the end
---@field write fun(fd: integer, text: string, skip: integer?): integer?, string?, integer?
---@field sync fun(fd: integer): true?, string?
---@field chmod fun(fd: integer, mode: integer): true?, string?
---@field chown fun(fd: integer, owner: integer, group: integer): true?, string?
---@field lock fun(fd: integer, wait: boolean, shared: boolean?): true?, string?
---@field isatty fun(fd: integer): boolean
---@field stat fun(path: string|integer, itself: boolean?): fs.Status?, string?, integer? `itself` may give the type "link"
---@field readlink fun(path: string): string?
---@field symlink fun(target: string, path: string): true?, string?
---@field cwd fun(): string?, string?
---@field list fun(path: string, marked: boolean?): string[]?, string?
---@field mkdir fun(path: string, mode: integer): true?, string?
---@field remove fun(path: string): true?, string?
---@field rename fun(from: string, to: string): true?, string?
local M

return M
