-- After an edit, runs the project's linter on the file, and gives the model its findings. It
-- changes nothing, and never blocks. Each linter needs --allow-run.
--
--   use("lint", {
--     linters = { sql = { "sqlfluff", "lint" }, sh = false },
--     exclude = { "vendor/" },
--     lines = 20,
--   })

local catalog = require("catalog")
local choice = require("toolchain.choice")
local linters = require("lint.linters")
local output = require("toolchain.output")
local proc = require("proc")
local readers = require("lint.readers")
local signs = require("toolchain.config_patterns")
local survey = require("toolchain.survey")
local toolchain = require("toolchain")
local trusted = require("trust")

local options = catalog.declare({
  about = "Lints a file after each edit, and reports problems to the model. "
    .. 'Each linter must be in "allow-run", in luahook.json.',
  options = { linters = "table", exclude = "list", lines = "number" },
  on_failure = "warn",
  flags = { "--timeout=30" },
}, ...)
for extension, argv in pairs(options.linters or {}) do
  if argv then catalog.expect("linters." .. extension, argv, "list") end
end

local MAX_LINE = 300 -- bytes

local tools = choice.with(linters, options.linters, signs.PACKAGES)
proc.needs(function() return survey("lint", tools, options.exclude) end)

---@param lines string[]
---@return string
local function briefly(lines)
  local shown = {}
  for i = 1, math.min(#lines, math.floor(options.lines or 20)) do
    shown[i] = require("shorten")(output.plain(lines[i]), MAX_LINE)
  end
  if #lines > #shown then shown[#shown + 1] = ("and %d more"):format(#lines - #shown) end
  return table.concat(shown, "\n")
end

---@param job toolchain.Job
---@param result proc.Result
local function report(job, result)
  local findings, elsewhere = {}, nil
  if not job.tool.team then
    findings, elsewhere = (job.tool.read or readers.positions)(result, job)
  end
  if findings[1] then
    add_context(("%s found this after the edit:\n%s"):format(job.name, briefly(findings)))
  elseif result.code ~= 0 and not elsewhere then
    local lead = job.tool.team and "%s failed on %s" or "%s could not check %s"
    local files = toolchain.listed({ job }, 1, 1)
    local said = briefly(output.lines(result.stdout .. "\n" .. result.stderr))
    add_context((lead .. ", with exit code %d:\n%s"):format(job.name, files, result.code, said))
  end
end

on("PostToolUse", "Write|Edit|MultiEdit", function()
  local jobs = toolchain.jobs("lint", tools, options.exclude)
  if not (jobs[1] and trusted("lint")) then return end
  for i, job in ipairs(jobs) do
    local result = toolchain.run("lint", job)
    if result and result.timed_out then
      local message = ("lint: %s timed out, so %s went unchecked."):format(
        job.name,
        toolchain.listed(jobs, i, #jobs)
      )
      add_context(message)
      return tell_user(message .. " A longer --timeout gives it more time.")
    end
    if result then report(job, result) end
  end
end)
