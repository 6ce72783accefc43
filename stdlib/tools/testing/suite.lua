-- The test file that this process runs: `luahook test` and the library both work on it.

---@class tools.Suite
---@field cases { name: string, body: fun() }[] as the file declares them
---@field scratch string? the folder of the case that is running
---@field agent string? for the hooks that name none
---@field lack string? what that agent lacks, if the case cannot be run for it
local suite = { cases = {} }

return suite ---@lazy
