-- Puts packs into a project, or takes them out: all of the change, or none.

local changes = require("tools.init.changes")
local file = require("host.file")
local filesystem = require("base.filesystem")
local folders = require("tools.packs.folder")
local packs = require("runtime.config.packs")
local pathname = require("base.pathname")
local Plan = require("tools.settings.plan")
local starter = require("tools.settings.starter")

local M = {}

local IGNORE = "# A pack is committed whole, whatever the project ignores.\n!*\n.DS_Store\n"

---Writes the packs' records, and drops the project's sections for scripts that are gone.
---@param plan tools.Plan
---@param config string
---@param proposals tools.PackChange[]
function M.record(plan, config, proposals)
  plan:create(config, starter.CONFIG)
  for _, proposal in ipairs(proposals) do
    plan:set(config, { "packs", proposal.name }, proposal.record)
    local prefix = ("packs/%s/"):format(proposal.name)
    for key in pairs(plan:get(config, { "scripts" }, "object")) do
      local inner = key:sub(1, #prefix) == prefix and key:sub(#prefix + 1)
      if inner and (not proposal.record or inner:find("%.lua$") and not proposal.files[inner]) then
        plan:set(config, { "scripts", key }, nil)
      end
    end
  end
  if not next(plan:get(config, { "packs" }, "object")) then plan:set(config, { "packs" }, nil) end
end

---@param ok any
---@param problem string?
local function must(ok, problem) return ok or error(problem, 0) end

---Puts the new files in the place of the old, which it moves aside.
---@param folder string
---@param files tools.PackFiles
---@param reversals fun()[] gets what takes each step back
---@return string aside
local function swap(folder, files, reversals)
  local parent = pathname.dirname(folder)
  local draft, aside = filesystem.temporary(parent .. "/"), filesystem.temporary(parent .. "/")
  table.insert(reversals, function()
    filesystem.remove_tree(draft)
    file.remove(parent) -- these two only if they are empty
    file.remove(pathname.dirname(parent))
  end)
  folders.write(draft, files)
  if file.stat(folder, true) then
    must(file.rename(folder, aside))
    table.insert(reversals, function() file.rename(aside, folder) end)
  end
  if next(files) then
    must(file.rename(draft, folder))
    table.insert(reversals, function() file.rename(folder, draft) end)
  end
  return aside
end

---Raises if anything fails, such as a script that does not load.
---@param setup tools.Setup
---@param proposals tools.PackChange[]
---@return tools.Plan saved
---@return tools.Script[] scripts
function M.apply(setup, proposals)
  local reversals, old, scripts, ignore = {}, {}, {}, packs.folder(setup.config, ".gitignore")
  local ok, saved = pcall(function()
    for i, proposal in ipairs(proposals) do
      old[i] = swap(packs.folder(setup.config, proposal.name), proposal.files, reversals)
    end
    return Plan.carry_out(setup.project, function(plan)
      setup.adds_no_defaults = plan:text(setup.config) ~= nil
      M.record(plan, setup.config, proposals)
      if next(plan:get(setup.config, { "packs" }, "object")) then
        plan:create(ignore, IGNORE)
      elseif plan:text(ignore) == IGNORE then
        plan:put(ignore, false)
      end
      scripts = changes.add(plan, setup, {})
    end)
  end)
  for i = ok and 0 or #reversals, 1, -1 do
    reversals[i]()
  end
  must(ok, saved --[[@as string]])
  for _, aside in ipairs(old) do
    filesystem.remove_tree(aside)
  end
  file.remove(pathname.dirname(ignore)) -- if that was the last pack
  return saved, scripts
end

return M ---@lazy
