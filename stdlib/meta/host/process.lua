---@meta host.process

---@class host.process
---@field pipe fun(ours: 0|1): integer?, integer|string its two ends, of which ours never blocks
---@field spawn fun(path: string, argv: string[], environment: string[], cwd: string, ...: integer): integer?, string?
---@field release fun() the spawned group is no longer killed with the run
---@field fork fun(...: integer): integer?, string? takes the child's stdout, stderr and report
---@field detach fun(): boolean?, string? true in the child
---@field wait fun(pid: integer, block: boolean?): integer?
---@field kill fun(pid: integer, signal: integer): true?
---@field poll fun(wanted: table<integer, string?>, seconds: number?): table<integer, true> each is "read" or "write"
---@field pid fun(): integer
---@field environ fun(): string[]
---@field setenv fun(name: string, value: string|false|nil)
---@field foreground fun(group: integer) hands it the terminal on stdin; 0 takes that back
local M

return M
