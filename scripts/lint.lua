-- After an edit, runs the project's linter on the file, and gives the model its findings. It
-- changes nothing, and never blocks. Each linter needs --allow-run.
--
--   use("lint", {
--     linters = { rb = { "rubocop", "--format=emacs" }, sh = false },
--     exclude = { "vendor/" },
--     lines = 20,
--   })

local catalog = require("catalog")
local choice = require("toolchain.choice")
local json = require("json")
local output = require("toolchain.output")
local path = require("path")
local proc = require("proc")
local signs = require("toolchain.config_patterns")
local survey = require("toolchain.survey")
local toolchain = require("toolchain")
local trusted = require("trust")

local options = catalog.declare({
  about = "Lints a file after each edit, and tells the model. "
    .. 'Each linter must be in "allow-run", in luahook.json.',
  options = { linters = "table", exclude = "list", lines = "number" },
  on_failure = "warn",
  flags = { "--timeout=30" },
}, ...)
for extension, argv in pairs(options.linters or {}) do
  if argv then catalog.expect("linters." .. extension, argv, "list") end
end

local MAX_LINE = 300 -- bytes
local FINDING = "%s:%s:%s: %s (%s)"

---@alias lint.Reader fun(result: proc.Result, cwd: string): string[]

---@type lint.Reader
local function read_eslint(result)
  local findings = {}
  for _, file in ipairs(json.decode(result.stdout) or {}) do
    for _, found in ipairs(file.messages) do
      local rule = found.ruleId ~= json.null and found.ruleId or "eslint"
      if found.line or found.fatal then -- else it says only that the file is ignored
        local message = found.message:gsub("%s+", " ")
        findings[#findings + 1] =
          FINDING:format(file.filePath, found.line or 1, found.column or 1, message, rule)
      end
    end
  end
  return findings
end

---@type lint.Reader
local function read_biome(result, cwd)
  local findings = {}
  local annotation = "::%l+ title=([^,]*),file=([^\n]-),line=(%d+),[^\n]-col=(%d+)[^\n]-::([^\n]*)"
  for rule, file, line, column, message in result.stdout:gmatch(annotation) do
    findings[#findings + 1] = FINDING:format(path.join(cwd, file), line, column, message, rule)
  end
  return findings
end

---Lines that begin `FILE:LINE:COLUMN:`.
---@type lint.Reader
local function read_positions(result, cwd)
  local findings = {}
  for _, line in ipairs(output.lines(result.stdout)) do
    local file, rest = line:match("^(.-)(:%d+:%d+: .*)")
    if file then findings[#findings + 1] = path.join(cwd, file) .. rest end
  end
  return findings
end

---@type table<string, lint.Reader>
local READERS =
  { eslint = read_eslint, biome = read_biome, ruff = read_positions, shellcheck = read_positions }

local PACKAGES = { "package.json", "pyproject.toml", "Cargo.toml", "go.mod", "Gemfile" }
local BIOME_LINTS = signs.biome("linter")

-- stylua: ignore
---@type toolchain.Tool[]
local LINTERS = {
  {
    "eslint", "--format=json",
    types = { "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte" },
    signs = { ["eslint.config.*"] = true, [".eslintrc"] = true, [".eslintrc.*"] = true, ["package.json"] = '"eslintConfig"' },
    from = { "eslint.config.js", "eslint.config.mjs", "eslint.config.cjs", "eslint.config.ts", "package.json" },
  },
  {
    "biome", "lint", "--reporter=github", "--no-errors-on-unmatched", "--colors=off",
    types = { "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "json", "jsonc", "css" },
    signs = { ["biome.json"] = BIOME_LINTS, ["biome.jsonc"] = BIOME_LINTS },
  },
  {
    "ruff", "check", "--no-fix", "--no-fix-only", "--no-cache", "--force-exclude", "--output-format=concise",
    types = { "py", "pyi" },
    signs = {
      ["ruff.toml"] = true, [".ruff.toml"] = true, [signs.PRE_COMMIT] = signs.hook("ruff"),
      ["pyproject.toml"] = signs.dependency("ruff") .. [[|^\[tool\.ruff\b]],
    },
    or_copy = true,
    from = { "ruff.toml", ".ruff.toml", "pyproject.toml" },
  },
  { "shellcheck", "--format=gcc", "--external-sources", "--source-path=SCRIPTDIR", types = { "sh", "bash" }, from = PACKAGES },
}

local tools = choice.with(LINTERS, options.linters, PACKAGES)
proc.needs(function() return survey(tools, options.exclude) end)

---@param lines string[]
---@return string
local function briefly(lines)
  local shown = {}
  for i = 1, math.min(#lines, math.floor(options.lines or 20)) do
    local line = output.plain(lines[i])
    shown[i] = #line > MAX_LINE and line:sub(1, MAX_LINE) .. "…" or line
  end
  if #lines > #shown then shown[#shown + 1] = ("and %d more"):format(#lines - #shown) end
  return table.concat(shown, "\n")
end

on("PostToolUse", "Write|Edit|MultiEdit", function()
  local jobs = toolchain.jobs(tools, options.exclude)
  if not (jobs[1] and trusted("lint")) then return end
  for i, job in ipairs(jobs) do
    local name, files = path.basename(job.argv[1]), toolchain.listed(jobs, i, i)
    local result = assert(proc.run(job.argv, { cwd = job.cwd }))
    if result.timed_out then
      local message = ("lint: %s timed out, so %s went unchecked."):format(
        name,
        toolchain.listed(jobs, i, #jobs)
      )
      add_context(message)
      return tell_user(message .. " A longer --timeout gives it more time.")
    end
    local findings = job.tool.team and {} or READERS[name](result, job.cwd)
    if findings[1] then
      add_context(("%s found this after the edit:\n%s"):format(name, briefly(findings)))
    elseif result.code ~= 0 then
      local lead = job.tool.team and "%s failed on %s" or "%s could not check %s"
      local said = briefly(output.lines(result.stdout .. "\n" .. result.stderr))
      add_context((lead .. ", with exit code %d:\n%s"):format(name, files, result.code, said))
    end
  end
end)
