-- After an edit, runs the project's formatter on the file. It changes layout only: a lint
-- fix could delete an import whose use is yet to be written. Each formatter needs --allow-run.
--
--   use("format", {
--     formatters = { sql = { "sqlfmt", "--quiet" }, md = false },
--     exclude = { "vendor/" },
--   })

local catalog = require("catalog")
local choice = require("toolchain.choice")
local formatters = require("format.formatters")
local fs = require("fs")
local output = require("toolchain.output")
local path = require("path")
local proc = require("proc")
local re = require("re")
local survey = require("toolchain.survey")
local toolchain = require("toolchain")
local trusted = require("trust")

local options = catalog.declare({
  about = 'Formats a file after each edit. Each formatter must be in "allow-run", in luahook.json.',
  options = { formatters = "table", exclude = "list" },
  on_failure = "warn",
  flags = { "--timeout=30" },
}, ...)
for extension, argv in pairs(options.formatters or {}) do
  if argv then catalog.expect("formatters." .. extension, argv, "list") end
end

local tools = choice.with(formatters, options.formatters)
proc.needs(function() return survey("format", tools, options.exclude) end)

---Tells the model of a failure. One that points into a file is most likely that file's fault.
---@param job toolchain.Job
---@param result proc.Result
local function report(job, result)
  local said = output.plain(result.stderr:find("%S") and result.stderr or result.stdout)
  local what = toolchain.listed({ job }, 1, 1)
  for _, file in ipairs(job.files) do
    if re.test(said, re.escape(path.basename(file)) .. [[:(?:\d| SyntaxError| Cannot parse)]]) then
      what = toolchain.shown(file) .. ", which may have a syntax error"
    end
  end
  said = said:find("%S") and require("shorten")(said, 2000) or "It exited with code " .. result.code
  add_context(("%s could not format %s:\n%s"):format(job.name, what, said))
end

on("PostToolUse", "Write|Edit|MultiEdit", function()
  local jobs = toolchain.jobs("format", tools, options.exclude)
  if not (jobs[1] and trusted("format")) then return end
  for i, job in ipairs(jobs) do
    local name, before = job.name, {}
    for _, file in ipairs(job.files) do
      before[file] = fs.read(file)
    end
    local result = toolchain.run("format", job)
    if result and result.code ~= 0 and not result.timed_out then report(job, result) end
    for _, file in ipairs(job.files) do
      if fs.read(file) ~= before[file] then
        local shown = toolchain.shown(file)
        add_context(
          ("%s reformatted %s after the edit, so its text has changed."):format(name, shown)
        )
      end
    end
    if result and result.timed_out then
      return tell_user(("format: %s timed out, so %s may not be formatted. A longer --timeout \z
        gives it more time."):format(name, toolchain.listed(jobs, i, #jobs)))
    end
  end
end)
