-- Writes the scripts that `luahook init` is asked for, and the defaults, and lists them in the
-- configuration.

local arguments = require("tools.operands")
local bundle = require("runtime.bundle")
local catalog = require("tools.catalog")
local filesystem = require("base.filesystem")
local listed = require("tools.settings.listed")
local options = require("runtime.options")
local pathname = require("base.pathname")
local probe = require("tools.settings.probe")
local project = require("runtime.project")
local project_file = require("tools.settings.project_file")
local sections = require("tools.settings.sections")
local splice = require("tools.settings.splice")
local starter = require("tools.settings.starter")
local survey = require("tools.inspect.survey")
local tables = require("base.tables")

local M = {}

---@param defaults boolean those that a plain `init` sets up, or the others
---@return string[]
function M.names(defaults)
  local names = {}
  for _, name in ipairs(tables.keys(catalog)) do
    if defaults == (catalog[name].default ~= nil) then names[#names + 1] = name end
  end
  return names
end

---Adds a `use` for each ready-made script that a file's code lacks. A comment is no code.
---@param plan tools.Plan
---@param file string
---@param names string[]
local function append_uses(plan, file, names)
  local old, used, added = plan:text(file), survey({ path = file }, nil, plan.after).used, ""
  for _, name in ipairs(names) do
    added = added .. (used[name] and "" or ('use("%s")\n'):format(name))
  end
  if not old or added == "" then return end
  added = (old:find("[^\n]$") and "\n" or "") .. added
  plan:put(file, old .. added:gsub("\n", old:match("\r\n") or "\n"))
end

---@param plan tools.Plan
---@param setup tools.Setup
---@param names string[]
local function write_policy(plan, setup, names)
  local file, uses, cases = setup:script("policy"), "", ""
  for _, name in ipairs(names) do
    uses, cases = uses .. ('use("%s")\n'):format(name), cases .. (starter.CASES[name] or "")
  end
  local own = pathname.basename(file)
  plan:put(file, starter.POLICY:format(own, uses, pathname.basename(setup.config)))
  plan:create(file:sub(1, -#".lua" - 1) .. "_test.lua", starter.TEST:format(own) .. cases)
end

---A local copy of a shared script starts with the team's options.
---@param plan tools.Plan
---@param setup tools.Setup
---@param name string
local function write_wrapper(plan, setup, name)
  local about = catalog[name].about:gsub("\n", "\n-- ")
  local shared = catalog[name].default and plan:text(("%s/%s.lua"):format(setup.folder, name))
  plan:create(setup:script(name), shared or ('-- %s\n\nuse("%s")\n'):format(about, name))
  append_uses(plan, setup:script(name), { name })
end

---Lists a script, so that it runs on all of its events.
---@param plan tools.Plan
---@param setup tools.Setup
---@param file string
---@param added table<string, true> gets its path
local function list(plan, setup, file, added)
  local section, is_listed = sections.of(plan, setup.config, file)
  local name = pathname.basename(file):match("^[^.]*")
  local entry = catalog[name]
    and survey({ path = file }, nil, plan.after).used[name]
    and catalog[name]
  sections.write(plan, setup.config, section, not is_listed and entry and entry.flags or {})
  if file:find("%.lua$") and arguments.needs_background(plan:text(file), file) then
    plan:set(setup.config, splice.within(section, "background"), true)
  end
  for _, key in ipairs({ "run", "skip-events" }) do
    local is_set = plan:get(setup.config, section, "object")[key] ~= nil
    if is_set then plan:set(setup.config, splice.within(section, key), nil) end
  end
  added[project.locate(file)] = true
end

---The file that a name or a path on the command line means.
---@param plan tools.Plan
---@param setup tools.Setup
---@param operand string
---@return string
function M.file_of(plan, setup, operand)
  if not options.is_word(operand) then
    local file = pathname.normalise(project.absolute(operand, pathname.cwd()))
    local beside = pathname.absolute(operand, setup.folder)
    return not filesystem.stat(file) and filesystem.stat(beside) and beside or file
  end
  if operand ~= "policy" and not catalog[operand] then
    error(bundle.no_script(operand) .. "; a script path must end in .lua or contain a /", 0)
  end
  local in_policy = operand ~= "policy" and catalog[operand].default == "policy"
  return setup:script(in_policy and not plan:text(setup:script(operand)) and "policy" or operand)
end

---The ready-made scripts whose files are there, as after the configuration was lost.
---@param plan tools.Plan
---@param setup tools.Setup
---@return string[] names
function M.present(plan, setup)
  local names = {}
  for _, name in ipairs(M.names(false)) do
    names[#names + 1] = plan:text(setup:script(name)) and name or nil
  end
  return names
end

---The ready-made scripts that the setup's scripts use, whether those run or not.
---@param plan tools.Plan
---@param setup tools.Setup
---@return table<string, true>
local function in_use(plan, setup)
  local found, entry = probe.nothing(), listed.planned(plan, setup.config, setup.project)
  entry.scripts = entry.entries
  probe.merge(found, probe.text(entry, plan.after))
  for _, handler in ipairs(setup:handlers(plan)) do
    if handler.line.given.scripts[1] then probe.merge(found, probe.text(handler.line.options)) end
  end
  return found.used
end

---@param plan tools.Plan
---@param setup tools.Setup
---@param file string
---@return boolean # whether the user has decided about it: it is turned off, or listed and there
local function is_settled(plan, setup, file)
  local section, is_listed = sections.of(plan, setup.config, file)
  return is_listed
    and (plan:text(file) ~= nil or plan:get(setup.config, section, "object").run == false)
end

---Adds each default that no script uses.
---@param plan tools.Plan
---@param setup tools.Setup
---@param added table<string, true>
---@param wants_policy boolean whether the policy's defaults are wanted too
---@return string[] names
local function add_defaults(plan, setup, added, wants_policy)
  local policy, starters, names = setup:script("policy"), {}, {}
  if wants_policy and plan:text(policy) then list(plan, setup, policy, added) end
  local used = in_use(plan, setup)
  for _, name in ipairs(M.names(true)) do
    local for_policy = catalog[name].default == "policy"
    local is_wanted = (wants_policy or not for_policy)
      and not is_settled(plan, setup, setup:script(name))
    if is_wanted and not used[name] then
      names[#names + 1] = name
      if for_policy and not plan:text(policy) then
        starters[#starters + 1] = name
      else
        write_wrapper(plan, setup, name)
        list(plan, setup, setup:script(name), added)
      end
    end
  end
  if starters[1] then
    write_policy(plan, setup, starters)
    list(plan, setup, policy, added)
  end
  return names
end

---@param plan tools.Plan
---@param setup tools.Setup
---@param operands string[] ready-made scripts' names, and files
---@return table<string, true> added the paths of the scripts that were added, or added to
---@return string[] defaults the names of those that were added without being asked for
function M.add(plan, setup, operands)
  local added, policy = {}, setup:script("policy")
  -- A guard that was taken out of the policy stays out. And beside a shared policy, a personal
  -- notifier needs no second set of guards.
  local has_shared = setup.scope == "local"
    and plan:text(setup.folder .. "/" .. project_file.SHARED)
  local wants_policy = not is_settled(plan, setup, policy) and not (has_shared and operands[1])
  for _, operand in ipairs(operands) do
    local file = M.file_of(plan, setup, operand)
    if file == policy and options.is_word(operand) and not plan:text(policy) then
      wants_policy = true
    else
      if catalog[operand] and file == policy then
        append_uses(plan, policy, { operand })
      elseif catalog[operand] then
        write_wrapper(plan, setup, operand)
      elseif not filesystem.stat(file) then
        error("there is no script " .. file, 0)
      end
      list(plan, setup, file, added)
    end
  end
  return added, setup.adds_no_defaults and {} or add_defaults(plan, setup, added, wants_policy)
end

return M ---@lazy
