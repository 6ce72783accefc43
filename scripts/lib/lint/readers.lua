-- The findings in what a linter prints, each as `FILE:LINE…`.

local choice = require("toolchain.choice")
local json = require("json")
local output = require("toolchain.output")
local path = require("path")

local readers = {}

local FINDING = "%s:%s:%s: %s (%s)"

---Its second result says whether there were findings in other files.
---@alias lint.Reader fun(result: proc.Result, job: toolchain.Job): string[], boolean?

---@type lint.Reader
function readers.eslint(result)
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
function readers.biome(result, job)
  local findings = {}
  local annotation = "::%l+ title=([^,]*),file=([^\n]-),line=(%d+),[^\n]-col=(%d+)[^\n]-::([^\n]*)"
  for rule, file, line, column, message in result.stdout:gmatch(annotation) do
    findings[#findings + 1] = FINDING:format(path.join(job.cwd, file), line, column, message, rule)
  end
  return findings
end

---A linter may give paths from its workspace or its settings, and not from where it ran.
---@param name string
---@param job toolchain.Job
---@return string? # the edited file that it names
local function edited(name, job)
  for _, base in ipairs(choice.upward(job.cwd)) do
    for _, file in ipairs(job.files) do
      if path.normalise(path.join(base, name)) == file then return file end
    end
  end
end

---Lines that begin `FILE:LINE`, for the files that were edited.
---@type lint.Reader
function readers.positions(result, job)
  local findings, elsewhere = {}, false
  for _, line in ipairs(output.lines(output.uncoloured(result.stdout .. "\n" .. result.stderr))) do
    local name, rest = line:match("^(%S.-)(:%d+[: ].*)")
    local file = name and edited(name, job)
    findings[#findings + 1] = file and file .. rest or nil
    elsewhere = elsewhere
      or not file and name ~= nil and name:find("^%S+%." .. job.tool.types[1] .. "$") ~= nil
  end
  return findings, elsewhere
end

return readers
