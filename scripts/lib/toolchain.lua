-- The runs of formatters or linters that a call's files need, and how to speak of them.

local choice = require("toolchain.choice")
local fs = require("fs")
local ignores = require("toolchain.ignores")
local path = require("path")
local pre_commit = require("toolchain.pre_commit")
local proc = require("proc")
local re = require("re")
local start = require("toolchain.start")
local tell_once = require("toolchain.tell_once")
local tool = require("tool")

local toolchain = {}

---@class toolchain.Job
---@field tool toolchain.Tool
---@field name string the tool's, for messages
---@field argv string[] with the files
---@field cwd string
---@field files string[]

---A file by its way from the root of the worktree that holds it.
---@param file string
---@return string
function toolchain.shown(file) return path.relative(file, choice.root_of(file)) end

---An `operand` for a tool that needs paths from the folder where it runs.
---@param file string
---@param cwd string
---@return string
function toolchain.relative(file, cwd) return (path.relative(file, cwd):gsub("^[-@]", "./%0")) end

---@param chosen toolchain.Tool
---@param file string
---@param where string
---@return string? # why the project's own command would not give the file to the tool
local function why_skipped(chosen, file, where)
  if not chosen[1] then return "the options or the project's settings turn that off" end
  if chosen.team then return nil end
  local reason = ignores.git(file)
  for _, skip in ipairs(chosen.skips or {}) do
    reason = reason or skip(file, where)
  end
  return reason or pre_commit.excludes(chosen, file) and "its pre-commit hook excludes it" or nil
end

---@param chosen toolchain.Tool
---@param file string
---@param where string
---@return toolchain.Job? # without the file
---@return string? why_not
local function job_for(chosen, file, where)
  local reason = why_skipped(chosen, file, where)
  if reason then return nil, reason end
  local folder = path.dirname(file)
  local argv = choice.launcher(chosen, folder)
  if not (chosen.is_chosen or chosen.signs or proc.which(argv[1])) then
    return nil, chosen[1] .. " is not installed"
  end
  local more = not chosen.arguments and {} or chosen.arguments(file, where)
  if not more then return nil, "its settings cannot be read" end
  table.move(chosen, 2, #chosen, #argv + 1, argv)
  local marker = fs.find_up(chosen.from or {}, folder)
  local home = marker and path.dirname(marker)
  return {
    tool = chosen,
    name = choice.name(chosen),
    argv = table.move(more, 1, #more, #argv + 1, argv),
    cwd = home and path.inside(home, choice.root_of(file)) and home or where,
    files = {},
  }
end

---@param tools toolchain.Tool[]
---@param file string
---@param exclude string[]?
---@return toolchain.Choice[]
---@return string? why_none
local function tools_for(tools, file, exclude)
  if (fs.stat(file) or {}).type ~= "file" then return {}, "it is not a file" end
  if not path.inside(file) then return {}, "it is outside the project" end
  if path.matches(file, exclude or {}) then return {}, "the `exclude` option lists it" end
  local choices = choice.choose(tools, choice.type_of(file), path.dirname(file))
  return choices,
    not choices[1] and "the project has no tool configured for this type of file" or nil
end

---What to run for the files that the call has written. Those with the same command share a run.
---It prints why a file is skipped, which `luahook try` shows.
---@param script string
---@param tools toolchain.Tool[]
---@param exclude string[]? globs
---@return toolchain.Job[]
function toolchain.jobs(script, tools, exclude)
  local jobs, by_command = {}, {}
  for _, written in ipairs((tool.writes())) do
    local file = path.resolve(written) or written -- absolute, so never taken for an option
    local function explain(reason)
      if reason then print(("%s skipped %s: %s."):format(script, toolchain.shown(file), reason)) end
    end
    local choices, why_none = tools_for(tools, file, exclude)
    explain(why_none)
    for _, chosen in ipairs(choices) do
      local job, why_not = job_for(chosen.tool, file, chosen.folder)
      explain(why_not)
      if job then
        local key = job.tool.team and file or job.cwd .. "\0" .. table.concat(job.argv, "\0")
        if not by_command[key] then
          by_command[key], jobs[#jobs + 1] = job, job
        end
        job = by_command[key]
        job.files[#job.files + 1] = file
        job.argv[#job.argv + 1] = not job.tool.operand and file or job.tool.operand(file, job.cwd)
      end
    end
  end
  return jobs
end

---The files of the jobs from `first` to `last`, for a message.
---@param jobs toolchain.Job[]
---@param first integer
---@param last integer
---@return string
function toolchain.listed(jobs, first, last)
  local names, seen = {}, {}
  for i = first, last do
    for _, file in ipairs(jobs[i].files) do
      names[#names + 1], seen[file] = not seen[file] and toolchain.shown(file) or nil, true
    end
  end
  return table.concat(names, ", ")
end

---Runs a job. If its tool is not installed or not granted, the user is told once.
---@param script string
---@param job toolchain.Job
---@return proc.Result? # nil if no file was looked at
function toolchain.run(script, job)
  if not proc.which(job.argv[1]) then return tell_once(choice.not_installed(script, job.tool)) end
  local result, problem = start(job.argv, { cwd = job.cwd })
  if not result then
    return tell_once(("%s did not run %s: %s"):format(script, job.name, problem))
  end
  local no_files = result.code ~= 0 and job.tool.no_files
  if no_files and re.test(result.stdout .. result.stderr, no_files) then
    local files = toolchain.listed({ job }, 1, 1)
    return print(("%s skipped %s: the settings of %s exclude it."):format(script, files, job.name))
  end
  return result
end

return toolchain
