-- Decides which scripts run on this event, in what order and with what options.

local configuration = require("runtime.config.apply")
local filesystem = require("base.filesystem")
local folders = require("runtime.folder")
local index = require("runtime.ready_made.index")
local outline = require("runtime.ready_made.outline")
local packs = require("runtime.config.packs")
local project = require("runtime.project")
local run = require("runtime.run")
local tables = require("base.tables")

local M = {}

---One script of a run, with its options. The scripts that it loads with `use` share them.
---@class runtime.Job: runtime.ScriptOptions
---@field id string
---@field name string its absolute path, or "(-e)"
---@field pack runtime.Pack? the one that it belongs to
---@field folder string? where its lib/ is; nil for the project
---@field text string? nil if it cannot be read
---@field problem string? why not
---@field skipped boolean? it has nothing to do on this event, except perhaps to mask
---@field uses runtime.Use[]? its calls of `use`, if it has no other code
---@field masker { name: string, options: table? }? the ready-made script in its text that masks
---@field only_masks boolean? it does nothing else, so its failure leaves nothing to mask with
---@field has_masked boolean? it has called `final.mask` through that script
---@field spent number? the seconds that it has run for
---@field has_begun boolean?
---@field ended_early boolean? it failed, or was ended by a verdict
---@field verdict runtime.Verdict? its own, in a dry run
---@field slot integer? its place in the verdict's `scripts`

---The files that a script or a folder stands for on this event.
---@param argument string
---@return string[] paths
---@return string? problem
local function expand(argument)
  local ok, path = pcall(project.absolute, argument)
  if not ok then return { argument }, path end
  local status = path:sub(-4) ~= ".lua" and filesystem.stat(path)
  if not status or status.type ~= "directory" then return { path } end
  local paths, problem = folders.scripts(path, run.event.hook_event_name)
  return paths or { path }, problem
end

---Works out from a job's text whether it needs to run, and whether it masks.
---@param job runtime.Job
local function read_outline(job)
  local event, uses = run.event.hook_event_name, job.text and outline.wrapped(job.text)
  local has_work = not uses
  for _, use in ipairs(uses or {}) do
    has_work = has_work or outline.handles_event(use.name)
    if index[use.name].masks then job.masker = job.masker or tables.copy(use) end
    for handled in pairs(run.trace and index[use.name].events or {}) do
      run.record("handled", handled)
    end
  end
  if job.text and not uses then
    local name, options = outline.masker(job.text, job.folder)
    job.masker = name and { name = name, options = options }
  end
  job.uses, job.skipped = uses, not (has_work and configuration.runs_on(job, event))
  job.only_masks = job.masker and uses and not uses[2] and event == "PostToolUse"
end

---@param argument runtime.Argument
---@return runtime.Job[]
local function jobs_of(argument)
  local jobs = {}
  local paths, problem = { "(-e)" }, nil
  if argument.path then
    paths, problem = expand(argument.path)
  end
  for _, path in ipairs(paths) do
    local job = configuration.script_options(run.options, argument.path and path, argument) --[[@as table]]
    job.name, job.text, job.problem = path, argument.code, problem
    job.pack = run.options.packs and packs.holding(run.options.packs, path)
    if argument.path and not problem and job.run ~= false then
      job.folder, job.text, job.problem = path:match("^(.*)/"), filesystem.read(path)
      job.problem = job.problem and "cannot read " .. job.problem
    end
    jobs[#jobs + 1] = job.run ~= false and job or nil
  end
  return jobs
end

---The jobs of this run, in order. Those of a configuration that can block come before those that
---only warn. Scripts that the command line names keep its order.
---@return runtime.Job[]
function M.list()
  local blocking, warning = {}, {}
  for _, argument in ipairs(run.options.scripts) do
    for _, job in ipairs(jobs_of(argument)) do
      job.id = tostring(#blocking + #warning + 1)
      read_outline(job)
      table.insert(run.options.listed and job.on_failure == "warn" and warning or blocking, job)
    end
  end
  return tables.extend(blocking, warning)
end

return M ---@lazy
