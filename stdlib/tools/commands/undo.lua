-- luahook undo

local console = require("tools.console")
local file = require("host.file")
local filesystem = require("base.filesystem")
local flags = require("runtime.flags")
local gather = require("runtime.snapshots.gather")
local json = require("base.json")
local masking = require("runtime.masking")
local pathname = require("base.pathname")
local percent = require("base.percent")
local plans = require("tools.undo.plan")
local project = require("runtime.project")
local project_file = require("tools.settings.project_file")
local restore = require("tools.undo.restore")
local snapshots = require("tools.undo.snapshots")
local store = require("runtime.snapshots.store")
local tables = require("base.tables")

local MAX_SHOWN = 20

---@param snapshot tools.Snapshot
---@return string
local function call_of(snapshot)
  if snapshot.undoes then return "luahook undo " .. snapshot.undoes end
  return (masking.mask(snapshot.command or tostring(snapshot.tool or "a script")))
end

---@param snapshot tools.Snapshot
---@return string[] # those of its files and links; else of its folders
local function paths_of(snapshot)
  local paths = {}
  for _, saved in ipairs(snapshot.files) do
    paths[#paths + 1] = saved.type ~= "directory" and saved.path or nil
  end
  return paths[1] and paths or { snapshot.files[1].path }
end

---@param snapshot tools.Snapshot
local function show(snapshot)
  local paths = paths_of(snapshot)
  local names =
    table.concat(tables.map(tables.slice(paths, 1, math.min(#paths, 3)), console.short), ", ")
  console.say(
    "%s  %s  %s%s\n    %s%s",
    console.paint("bold", snapshot.id),
    os.date("%Y-%m-%d %H:%M:%S", snapshot.time),
    console.harmless(call_of(snapshot), 100),
    snapshot.is_undone and "  (undone)" or "",
    names,
    #paths > 3 and (" and %d more"):format(#paths - 3) or ""
  )
end

---@param own tools.Snapshot[]
---@param as_json boolean?
---@return integer
local function list(own, as_json)
  local records = json.array({})
  for _, snapshot in ipairs(own) do
    if snapshot.problem then
      console.complain(snapshot.problem)
    elseif as_json then
      records[#records + 1] = {
        id = snapshot.id,
        time = os.date("!%Y-%m-%dT%H:%M:%SZ", snapshot.time),
        call = call_of(snapshot),
        tool = snapshot.tool,
        session = snapshot.session,
        undone = snapshot.is_undone,
        files = paths_of(snapshot),
      }
    else
      show(snapshot)
    end
  end
  if as_json or not own[1] then
    console.say("%s", as_json and json.encode(records) or "This project has no snapshots.")
  end
  return 0
end

---@param snapshot tools.Snapshot
---@param paths string[]
---@return string? # the first that the snapshot has nothing of
local function lacking(snapshot, paths)
  for _, path in ipairs(paths) do
    local is_held = false
    for _, saved in ipairs(snapshot.files) do
      is_held = is_held or pathname.below(saved.path, path) ~= nil
    end
    if not is_held then return path end
  end
end

---The snapshot of the newest call that has something to undo.
---@param own tools.Snapshot[]
---@param options tools.UndoOptions
---@return tools.Snapshot?
local function newest(own, options)
  for _, snapshot in ipairs(own) do
    if snapshot.problem then
      error(snapshot.problem .. ". To restore another, pass its id: see luahook undo --list", 0)
    end
    local is_open = not (
      snapshot.undoes
      or snapshot.is_undone
      or lacking(snapshot, options.paths or {})
    )
    if is_open and plans.make(snapshot, options)[1] then return snapshot end
  end
end

---Takes the id off the operands, if the first is one.
---@param operands string[]
---@param all tools.Snapshot[]
---@return tools.Snapshot?
local function named(operands, all)
  for _, snapshot in ipairs(all) do
    if snapshot.id == operands[1] then return table.remove(operands, 1) and snapshot end
  end
end

---@param operands string[]
---@param options tools.UndoOptions gets the paths
---@param own tools.Snapshot[]
---@return tools.Snapshot?
local function choose(operands, options, own)
  local snapshot = named(operands, options.history)
  local function locate(p) return gather.locate(project.absolute(p, pathname.cwd())) end
  options.paths = operands[1] and tables.map(operands, locate)
  if snapshot then snapshots.verify(snapshot, options.force) end
  for i, path in ipairs(options.paths or {}) do
    local is_held = false
    for _, other in ipairs(snapshot and { snapshot } or own) do
      is_held = is_held or not other.problem and not lacking(other, { path })
    end
    if not is_held then
      local form = snapshot and "snapshot " .. snapshot.id .. " has no copy of %s"
        or "%s is neither a snapshot id nor a path in a snapshot. See luahook undo --list"
      error(form:format(console.harmless(operands[i])), 0)
    end
  end
  return snapshot or newest(own, options)
end

---@param changes tools.Change[]
---@param verbs { [boolean]: string } for a path that goes, and one that comes back
local function report(changes, verbs)
  for i = 1, math.min(#changes, MAX_SHOWN) do
    local saved = changes[i].saved
    local slash = saved.type == "directory" and "/" or ""
    console.say("%s %s%s", verbs[saved.type ~= "absent"], console.short(saved.path), slash)
  end
  if #changes > MAX_SHOWN then console.say("and %d more", #changes - MAX_SHOWN) end
end

---@param snapshot tools.Snapshot
---@param changes tools.Change[]
---@return string id of the snapshot that reverses it
local function carry_out(snapshot, changes)
  local replaced = tables.map(changes, function(change) return change.now end)
  local about = { projects = tables.map(snapshot.projects, percent.encode), undoes = snapshot.id }
  local id, name = store.save(replaced, about, function() return false end)
  local folder = store.folder() .. "/" .. name
  local ok, problem = pcall(restore.apply, changes)
  if not ok then
    filesystem.remove_tree(folder)
    error(problem, 0)
  end
  pcall(store.note, folder)
  return id
end

---@param snapshot tools.Snapshot
---@param options tools.UndoOptions
---@param is_dry boolean?
---@return integer status
local function undo(snapshot, options, is_dry)
  snapshots.verify(snapshot, options.force)
  local changes, refused, can_force = {}, {}, false
  for _, change in ipairs(plans.make(snapshot, options)) do
    table.insert(change.refusal and refused or changes, change)
  end
  console.say("Snapshot %s, from before: %s", snapshot.id, console.harmless(call_of(snapshot), 100))
  if is_dry then
    report(changes, { [true] = "would restore", [false] = "would remove" })
  elseif changes[1] then
    local ok, result = pcall(carry_out, snapshot, changes)
    if not ok then console.die("%s. Nothing was changed.", result) end
    report(changes, { [true] = "restored", [false] = "removed" })
    console.say("To reverse this: luahook undo %s", result)
  end
  if not (changes[1] or refused[1]) then
    console.say("Nothing that the call changed is left to restore.")
  end
  for _, change in ipairs(refused) do
    console.say(
      "left alone %s: %s",
      console.short(change.saved.path),
      console.harmless(change.refusal)
    )
    can_force = can_force or change.can_force == true
  end
  if can_force then
    console.say("--force restores a file that has changed, after saving a copy of it.")
  end
  if not (is_dry or refused[1] or options.paths) then
    snapshots.mark(snapshot, true)
    local origin = snapshot.undoes and named({ snapshot.undoes }, options.history)
    if origin then snapshots.mark(origin, false) end
  end
  return refused[1] and 1 or 0
end

---@param given runtime.Options
---@return integer
local function run(given)
  if given.json and not given.list then console.die("--json requires --list") end
  if given.list and given.operands then console.die("--list takes no id or path") end
  local opened <close> = not given.list and file.stat(store.folder()) and store.open() or nil
  if opened then store.must(file.lock(opened.fd, true, true)) end -- so that nothing is pruned
  local root, own = project_file.root(), {}
  local options = { force = given.force, history = snapshots.all() }
  for _, snapshot in ipairs(options.history) do
    own[#own + 1] = snapshots.belongs(snapshot, pathname.resolve(root) or root) and snapshot or nil
  end
  if given.list then return list(own, given.json) end
  local snapshot = choose(given.operands or {}, options, own)
  if snapshot then return undo(snapshot, options, given.dry_run) end
  console.say("There is nothing to undo in %s.", console.harmless(root))
  return 1
end

---@type tools.Command
return {
  summary = "restore files that a call deleted or overwrote",
  usage = [[
Usage: luahook undo [OPTION...] [ID] [PATH...]

Restores files from a snapshot. Without an ID, it uses the most recent call in this project that
has not been undone. With a PATH, it restores only that file or folder. It first takes a snapshot
of the files that it replaces, and prints the command that reverses the undo.

  --list       show this project's snapshots, newest first
  --json       with --list: print them as JSON
  --dry-run    show what would be restored
  --force      also restore files that have changed since the call

The exit status is 1 if a file was skipped, or there was nothing to undo.]],
  flags = {
    ["--list"] = flags.SWITCH,
    ["--json"] = flags.SWITCH,
    ["--dry-run"] = flags.SWITCH,
    ["--force"] = flags.SWITCH,
  },
  run = run,
}
