-- A hook with --audit or --dry-run: the run is a child, and this process passes its answer on.

local audit = require("tools.fork.audit")
local collect = require("tools.fork.collect")
local dry_run = require("tools.fork.dry_run")
local file = require("host.file")
local hook = require("runtime.hook")
local host = require("host.answer")
local process = require("host.process")

local LINGER = 0.2 -- seconds that the exit waits for the log

---@param options runtime.Options
---@param text string?
---@return tools.Result
local function run_child(options, text)
  local signals = collect.signals()
  local job = collect.start(options, text)
  while not job.status do
    local ready = collect.step({ job }, { [signals] = "read" })
    local signal = ready[signals] and file.read(signals)
    if signal and not job.status then process.kill(job.pid, signal:byte()) end
  end
  return collect.result(job)
end

---Never returns.
---@param options runtime.Options
---@param text string? the event; default: read stdin
return function(options, text)
  host.limit(options.run_timeout + 2, nil)
  local nothing = options.agent and "{}\n" -- some agents take silence for a failure
  if options.dry_run then host.prepare(0, nothing, "luahook" .. host.HOLE .. "\n") end
  local ok, result = pcall(run_child, options, text)
  if not ok then -- with no process to spare, the verdict matters more than its record
    file.write(2, ("luahook: %s\n"):format(result))
    if options.dry_run then host.send(0, nothing) end
    hook(options, text)
  end
  local shown = options.dry_run and dry_run(options, result) or result
  local logs = options.audit and not result.report.yielded -- then another hook entry has the call
  host.send(shown.status, shown.stdout, (shown.stderr:gsub("\0", "")), nil, logs and LINGER or nil)
  local writer = collect.wait(audit.start(options, result))
  file.write(2, table.concat(writer.chunks[2]))
  host.send(shown.status)
end
