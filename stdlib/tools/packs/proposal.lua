-- A version of a pack that has been fetched, and what taking it would change. None of its code runs.

local common = require("agents.settings")
local config_file = require("runtime.config.file")
local console = require("tools.console")
local fetch = require("tools.packs.fetch")
local filesystem = require("base.filesystem")
local folders = require("tools.packs.folder")
local json = require("base.json")
local pack_grants = require("tools.packs.grants")
local packs = require("runtime.config.packs")
local pathname = require("base.pathname")
local show_change = require("tools.settings.show_change")
local tables = require("base.tables")

local M = {}

---@class tools.PackChange
---@field name string
---@field old runtime.PackRecord?
---@field record runtime.PackRecord? nil to remove the pack
---@field files tools.PackFiles

---@class tools.Proposal: tools.PackChange
---@field present tools.PackFiles those in the project now
---@field trial string a scratch folder with the new files
---@field rules table<string, rules.Level>
---@field present_rules table<string, rules.Level>

---Raises if the pack cannot be fetched, or its configuration has a fault.
---@param setup tools.Setup
---@param wanted { name: string, source: string, ref: string?, old: runtime.PackRecord? }
---@param scratch string
---@return tools.Proposal
function M.fetch(setup, wanted, scratch)
  local commit, files =
    fetch.files(wanted.source, wanted.ref, common.in_main_checkout(setup.project))
  local trial = ("%s/%s"):format(pathname.resolve(scratch), wanted.name)
  folders.write(trial, files)
  local ok, config = pcall(packs.read, trial)
  local fault = not ok and tostring(config) or pack_grants.unasked(config, setup.project)[1]
  if fault then
    fault = fault:gsub(trial:gsub("%p", "%%%0") .. "/", "")
    error(("the pack %s has an error: %s"):format(wanted.name, fault), 0)
  end
  for _, section in ipairs(config.scripts) do
    if section.run ~= false and not filesystem.stat(section.path) then
      error(("the pack %s lists %s, but has no such file"):format(wanted.name, section.key), 0)
    end
  end
  local record = { source = fetch.public(wanted.source), ref = wanted.ref, commit = commit }
  record.digest, record.grants = folders.digest(files), pack_grants.wanted(config)
  local folder = packs.folder(setup.config, wanted.name)
  return {
    name = wanted.name,
    old = wanted.old,
    record = record,
    files = files,
    present = folders.read(folder),
    present_rules = (config_file.read(folder .. "/luahook.json") or {}).rules or {},
    trial = trial,
    rules = config.rules or {},
  }
end

---@param proposal tools.Proposal
---@return string[] # as flags
local function new_grants(proposal)
  local list, had, grants =
    {}, (proposal.old or {}).grants or {}, (proposal.record or {}).grants or {}
  for _, key in ipairs(tables.keys(grants)) do
    for _, item in ipairs(grants[key]) do
      list[#list + 1] = not tables.set(had[key] or {})[item] and ("--%s=%s"):format(key, item)
        or nil
    end
  end
  return list
end

---@param proposal tools.Proposal
---@return boolean
function M.changes_anything(proposal)
  local old, new = proposal.old, proposal.record
  if not (old and new) or json.encode(old.grants or {}) ~= json.encode(new.grants) then
    return true
  end
  return old.commit ~= new.commit
    or old.ref ~= new.ref
    or old.digest ~= new.digest
    or folders.digest(proposal.present) ~= new.digest
end

---@param proposal tools.Proposal
local function show_levels(proposal)
  local old, new = proposal.present_rules, proposal.rules
  for _, id in ipairs(tables.keys(tables.set(tables.extend(tables.keys(old), tables.keys(new))))) do
    local may_relax = new[id] and new[id] ~= "deny"
    local note = may_relax and " (ignored where it would relax another script's rule)" or ""
    if old[id] ~= new[id] then
      console.say("rule %s: %s%s", console.harmless(id), new[id] or "no longer set", note)
    end
  end
end

---@param proposal tools.Proposal
function M.show(proposal)
  local old, new = proposal.old, proposal.record --[[@as runtime.PackRecord]]
  local versions = (old and old.commit:sub(1, 10) .. " -> " or "") .. new.commit:sub(1, 10)
  local title = ("%s %s, from %s"):format(proposal.name, versions, new.source)
  console.say("%s", console.paint("bold", console.harmless(title)))
  local names =
    tables.set(tables.extend(tables.keys(proposal.files), tables.keys(proposal.present)))
  for _, name in ipairs(tables.keys(names)) do
    local before, after =
      folders.plain_text(proposal.present[name]), folders.plain_text(proposal.files[name])
    if before ~= after then
      console.say(
        "%s %s",
        not before and "new file" or after and "changed" or "removed",
        console.harmless(name)
      )
      if after and not after:find("\0", 1, true) then show_change(before or false, after) end
    end
  end
  show_levels(proposal)
  local grants = new_grants(proposal)
  for _, flag in ipairs(grants) do
    console.say("%s %s", console.paint("yellow", "new grant"), console.harmless(flag))
  end
  if not grants[1] then console.say("It requests no new grants.") end
end

return M ---@lazy
