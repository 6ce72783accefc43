-- What a script's text says about it, with nothing run: the names in it that do not exist, and the
-- events, scripts and grants that it names. Only literal names count, so it has no false alarms.

local adapters = require("agents.adapters")
local bundle = require("runtime.bundle")
local catalog = require("tools.catalog")
local child = require("base.child")
local diagnose = require("runtime.diagnose")
local filesystem = require("base.filesystem")
local globals = require("runtime.sandbox.globals")
local grants = require("runtime.sandbox.grants")
local options = require("runtime.options")
local pathname = require("base.pathname")
local project = require("runtime.project")
local run = require("runtime.run")
local suggest = require("base.suggest")
local tables = require("base.tables")
local Unit = require("tools.inspect.unit")
local verdicts = require("runtime.verdict")

---@class tools.Survey
---@field faults string[] each begins with its file and line
---@field missing { place: string, flag: string }[] the grants that are lacking
---@field handled table<string, true> events
---@field used table<string, true> ready-made scripts
---@field files table<string, true> all that were read
---@field called table<string, true> luahook's functions, such as "rewrite_output" or "proc.run"
---@field acts_at_top boolean? it has code outside its handlers, which would run on every event

---A call, with what is needed to judge it.
---@class tools.Site
---@field unit tools.Unit
---@field place string
---@field call tools.Expression
---@field first string? its first argument, if that is literal
---@field survey tools.Survey
---@field follow fun(path: string) surveys another script

---Each raises what a run would raise there.
---@type table<string, fun(site: tools.Site)>
local CALLS = {}

function CALLS.on(site)
  local arguments = site.call.arguments --[[@as table]]
  local names = Unit.items(arguments[1]) or { site.first }
  for _, at in ipairs(tables.keys(names)) do
    local name = adapters.check_event(names[at], "on: ")
    site.survey.handled[name] = true
    if Unit.text(arguments[2]) and not adapters.dialect.events[name].match then
      error(("on: %s has no matcher"):format(name), 0)
    end
  end
end

CALLS["final.on"] = CALLS.on
CALLS["final.mask"] = function(site) site.survey.handled.PostToolUse = true end

function CALLS.use(site)
  local name, given = site.first, site.call.arguments[2]
  if not name then return end
  if not options.is_word(name) then
    local path = project.absolute(name, site.unit.folder)
    if not site.unit:exists(path) then error("use: there is no " .. path, 0) end
    return site.follow(path)
  end
  local entry = catalog[name] or error("use: " .. bundle.no_script(name), 0)
  site.survey.used[name] = true
  for _, key in ipairs(tables.keys(given and not given.changes and given.keys or {})) do
    if not entry.options[key] then
      error(("%s: unknown option %s"):format(name, suggest.among(key, entry.options)), 0)
    end
  end
end

function CALLS.require(site)
  local name = site.first
  if not name or site.unit:library(name) or site.unit:module_file(name) then return end
  local known = bundle.modules()
  for _, file in ipairs(filesystem.list(site.unit.folder .. "/lib") or {}) do
    known[file:gsub("%.lua$", "")] = true
  end
  error(("require: no module '%s'%s"):format(name, suggest.hint(name, known)), 0)
end

function CALLS.on_failure(site)
  if not site.first or verdicts.MODES[site.first] then return end
  error("on_failure: unknown mode " .. suggest.among(site.first, verdicts.MODES), 0)
end

---Calls that only set a script up, whatever the event.
local DECLARING =
  tables.set({ "on", "use", "require", "on_failure", "final.on", "final.mask", "proc.needs" })

---Each asks for its grant as a run would.
---@type table<string, fun(first: string?, argv: string[]?): any>
local GRANTED = {
  ["os.getenv"] = function(name) return name and grants.getenv(name) end,
  export_env = function(name) return name and grants.check_name("export", name) end,
  ["proc.run"] = function(_, argv)
    local name = argv and argv[1]
    if not name then return end
    local program = name:find("/", 1, true) and project.absolute(name) or child.which(name)
    grants.check_program(name, program, child.which)
  end,
}

---@param site tools.Site
---@param ask function
local function note_grant(site, ask)
  run.trace.missing = {}
  pcall(ask, site.first, Unit.items(site.call.arguments[1]))
  local flag = next(run.trace.missing)
  if flag then table.insert(site.survey.missing, { place = site.place, flag = flag }) end
end

---Raises if a function is called that its library does not have.
---@param unit tools.Unit
---@param name string such as "tool.commands"
local function check_member(unit, name)
  local owner, member = name:match("^(%l[%l%d]*)%.(.*)$")
  local library = owner
    and (unit:library(owner) or globals.LUA[owner] and globals.LUA[owner](owner, unit.script))
  if type(library) ~= "table" or library[member] ~= nil then return end
  local hint = suggest.hint(member, tables.copy(library))
  error(("%s has no function '%s'%s"):format(owner, member, hint), 0)
end

---@param unit tools.Unit
---@param file tools.File
---@param survey tools.Survey
---@param follow fun(path: string)
local function survey_file(unit, file, survey, follow)
  local faults, seen = {}, {}
  local function attempt(line, body, ...)
    local ok, problem = pcall(body, ...)
    local fault = not ok and ("%s:%d: %s"):format(file.name, line, problem)
    if fault and not seen[fault] then
      faults[#faults + 1], seen[fault] = fault, line
    end
  end
  for _, read in ipairs(file.reads) do
    local name = Unit.global(read)
    survey.acts_at_top = survey.acts_at_top or read.at_top and name == "event"
    if name and not unit.known[name] and not unit.open then
      attempt(read.line, diagnose.undefined, name, unit.known)
    end
  end
  for _, call in ipairs(file.calls) do
    local name = unit:name_of(call.callee) or ""
    local site = { unit = unit, call = call, survey = survey, follow = follow }
    site.place, site.first = ("%s:%d"):format(file.name, call.line), Unit.text(call.arguments[1])
    survey.called[name] = true
    survey.acts_at_top = survey.acts_at_top or call.at_top and not DECLARING[name]
    attempt(call.line, check_member, unit, name)
    if CALLS[name] then attempt(call.line, CALLS[name], site) end
    if GRANTED[name] then note_grant(site, GRANTED[name]) end
  end
  survey.acts_at_top = survey.acts_at_top or file.calls_unknown
  table.sort(faults, function(a, b) return seen[a] < seen[b] or seen[a] == seen[b] and a < b end)
  tables.extend(survey.faults, faults)
end

---Surveys a script, with its modules and the scripts that it uses.
---@param script { path: string?, code: string?, folder: string? } folder: where its lib/ is
---@param given runtime.Options? whose grants are meant
---@param texts table? files that are not on the disk yet
---@return tools.Survey
return function(script, given, texts)
  local survey = { faults = {}, missing = {}, handled = {}, used = {}, files = {}, called = {} }
  local waiting, known = { script }, {}
  local function follow(path) table.insert(waiting, { path = pathname.resolve(path) or path }) end
  local before = run.options
  run.begin(given or options.parse({}), {})
  for _, next_script in ipairs(waiting) do
    local name = next_script.path or "(-e)"
    if not known[name] then
      known[name] = true
      local unit = Unit.new(next_script, texts or {})
      run.script = next_script == script and unit.script or run.script -- all have its grants
      for _, file in ipairs(unit.files) do
        if not survey.files[file.name] then
          survey.files[file.name], survey.faults[#survey.faults + 1] = true, file.problem
          survey_file(unit, file, survey, follow)
        end
      end
    end
  end
  run.begin(before)
  return survey
end
