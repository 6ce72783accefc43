---@meta
-- The C host as Lua sees it. A function that can fail returns nil, a message and errno.

---A file that is compiled in: its bytes, or with `only_ask` a true value; nothing if there is none.
---@param name string
---@param only_ask boolean?
---@return string
function embedded(name, only_ask) end

---@class host.answer
---@field HOLE string stands for ": CAUSE", or ":LINE: CAUSE", in a prepared answer
---@field MEND string the last sentence of every failure
---@field prepare fun(status: integer, stdout: string?, stderr: string?, report: string?, source: string?) what to send if the run is cut short
---@field send fun(status: integer, stdout: string?, stderr: string?, report: string?, linger: number?) exits, at once or within `linger` seconds
---@field limit fun(seconds: number?, bytes: integer?) from the start of the run; nil is none
---@field elapsed fun(): number
---@field relay fun(fd: integer) has requests to stop written there, a byte each
---@field where fun(): string?, integer? the innermost call in a script

---@class host.file
---@field ENOENT integer
---@field EAGAIN integer
---@field open fun(path: string, how: "read"|"create"|"append", mode: integer?): integer?, string?, integer?
---@field close fun(fd: integer): true?, string?
---@field read fun(fd: integer, offset: integer?, size: integer?): string?, string?, integer? up to 64 KiB; "" at the end
---@field write fun(fd: integer, text: string, skip: integer?): integer?, string?, integer?
---@field sync fun(fd: integer): true?, string?
---@field chmod fun(fd: integer, mode: integer): true?, string?
---@field lock fun(fd: integer, wait: boolean): true?, string?
---@field isatty fun(fd: integer): boolean
---@field stat fun(path: string|integer): fs.Status?, string?
---@field readlink fun(path: string): string?
---@field cwd fun(): string?, string?
---@field list fun(path: string): string[]?, string?
---@field mkdir fun(path: string, mode: integer): true?, string?
---@field remove fun(path: string): true?, string?
---@field rename fun(from: string, to: string): true?, string?

---@class host.json
---@field scan fun(text: string, lifted: string[]?): string?, string? the text for cjson, or what is wrong
---@field read fun(lifted: string[]?): string?, string? the same from stdin
---@field cjson table

---@class host.process
---@field pipe fun(ours: 0|1): integer?, integer|string its two ends, of which ours never blocks
---@field spawn fun(path: string, argv: string[], environment: string[], cwd: string, ...: integer): integer?, string?
---@field release fun() the spawned group is no longer killed with the run
---@field fork fun(...: integer): integer?, string? takes the child's stdout, stderr and report
---@field wait fun(pid: integer, block: boolean?): integer?
---@field kill fun(pid: integer, signal: integer): true?
---@field poll fun(wanted: table<integer, "read"|"write">, seconds: number?): table<integer, true>
---@field pid fun(): integer
---@field environ fun(): string[]
---@field setenv fun(name: string, value: string|false|nil)

---@class host.regex
---@field compile fun(pattern: string): userdata?, table<integer, string>|string
---@field find fun(regex: userdata, subject: string, init: integer, not_empty: boolean?): table?, integer, integer
