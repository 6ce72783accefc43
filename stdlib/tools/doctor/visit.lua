-- One look at the settings, by `luahook doctor` or after `luahook init`: what it has found.

local console = require("tools.console")
local Plan = require("tools.settings.plan")
local tables = require("base.tables")

---Fixes a fault that has just one cure.
---@alias tools.Fix fun(plan: tools.Plan)

---@alias tools.Complaint fun(fault: string, fix: string, repair: tools.Fix?)

---@class tools.Fault
---@field places string[] where it shows
---@field fault string
---@field fix string
---@field repair tools.Fix?

---@class tools.Visit
---@field plan tools.Plan the files as it read them
---@field faults tools.Fault[]
---@field notes string[] what is worth knowing, and no fault
---@field hooks table<string, tools.Hook> by their agent and scripts
---@field lines tools.Handler[] all that run luahook
---@field sources tools.Source[] those that could be read
---@field dry_runs table<string, true> what enforces nothing, as the start of a sentence
---@field outdated table<agents.Scope, string> the projects in which `init` has something to put right
---@field seen table<string, any> what is said or worked out already
local Visit = {}
Visit.__index = Visit

local FIXABLE = { user = true, project = true, ["local"] = true }

---@return tools.Visit
function Visit.new()
  local visit = { faults = {}, notes = {}, hooks = {}, lines = {}, sources = {}, seen = {} }
  visit.plan, visit.dry_runs, visit.outdated = Plan.new(), {}, {}
  return setmetatable(visit, Visit)
end

---A fault that the user must fix is told once, with one place from each file that shows it.
---@param where string
---@param source tools.Source? the file that fixes go to: a plugin's and an administrator's get none
---@return tools.Complaint
function Visit:complainer(where, source)
  return function(fault, fix, repair)
    local key = table.concat({ source and source.file or where, fault, fix }, "\n")
    repair = source and FIXABLE[source.scope] and repair or nil
    if self.seen[key] and not repair then return end
    self.seen[key] = true
    for _, found in ipairs(self.faults) do
      if not (repair or found.repair) and found.fault == fault and found.fix == fix then
        if not tables.set(found.places)[where] then table.insert(found.places, where) end
        return
      end
    end
    table.insert(self.faults, { places = { where }, fault = fault, fix = fix, repair = repair })
  end
end

---@param handler tools.Handler
---@return tools.Complaint
function Visit:about(handler)
  local where = ("%s: %s"):format(console.short(handler.source.file), console.harmless(handler.key))
  return self:complainer(where, handler.source)
end

---@param source tools.Source
---@return tools.Complaint
function Visit:about_file(source) return self:complainer(console.short(source.file), source) end

---@param text string
function Visit:note(text)
  self.notes[#self.notes + 1], self.seen[text] = not self.seen[text] and text or nil, true
end

---Has `doctor --fix` do what `init` would, if the handler is one that `init` could have written.
---@param handler tools.Handler
---@return string # the option that `init` needs for it, after a space
function Visit:needs_init(handler)
  local scope = handler.source.scope
  self.outdated[scope] = FIXABLE[scope] and handler.line.options.project or nil
  return (scope == "user" or scope == "local") and " --" .. scope or ""
end

---What `compute` gives, the first time that it is asked for under this key.
---@generic T
---@param key string
---@param compute fun(): T
---@return T
function Visit:once(key, compute)
  if self.seen[key] == nil then self.seen[key] = compute() or false end
  return self.seen[key]
end

function Visit:show()
  for _, found in ipairs(self.faults) do
    local places = table.concat(found.places, "\n")
    console.say("%s\n  %s", console.paint("bold", places), console.block(found.fault, "  "))
    console.say("  fix: %s", console.harmless(found.fix))
  end
  for _, subject in ipairs(tables.keys(self.dry_runs)) do
    self:note(subject .. " in a dry run, which enforces nothing.")
  end
  for _, note in ipairs(self.notes) do
    console.say("%s", console.harmless(note))
  end
end

return Visit ---@lazy
