---@meta host.answer

---@class host.answer
---@field HOLE string stands for ": CAUSE", or ":LINE: CAUSE", in a prepared answer
---@field ADVICE string the sentences that end every failure
---@field prepare fun(status: integer, stdout: string?, stderr: string?, report: string?, source: string?, progress: string?, place: string?) what to send if the run is cut short, or to hand to the standby
---@field standby fun(wanted: boolean?): integer? replaces the standby; in one that takes over, gives the descriptor with the progress
---@field send fun(status: integer, stdout: string?, stderr: string?, report: string?, linger: number?) exits, at once or within `linger` seconds
---@field limit fun(seconds: number?, bytes: integer?) from the start of the run; nil is none
---@field elapsed fun(): number
---@field relay fun(fd: integer) has requests to stop written there, a byte each
---@field where fun(): string?, integer? the innermost call in a script
local M

return M
