-- Rules: deleting, moving and overwriting files. targets.lua says what a command does to which
-- places, and zones.lua what kind of place each is.

local fs = require("fs")
local path = require("path")
local matches_any = require("guard-shell.matches_any")
local shell = require("shell")
local targets_of = require("guard-shell.targets")

---@param call guard.Call
---@return guard.Target[]
local function targets(call)
  if not call.targets then
    call.targets, call.whole = targets_of(call)
  end
  return call.targets
end

---A test for a rule: whether the command does one of these things in one of these zones.
---@param actions string as in a pattern
---@param zones string
---@return fun(call: guard.Call): string?
local function does(actions, zones)
  return function(call)
    for _, target in ipairs(targets(call)) do
      local there = matches_any(zones, target.zone)
      if there and matches_any(actions, target.action) then return target.shown end
    end
  end
end

---Whether a search that deletes would take a repository whole, or all its files.
---@param target guard.Target
---@param repository string
---@return boolean
local function selects(target, repository)
  local use = target.use
  local selection = use.selects --[[@as shell.Selection]]
  if not selection.narrowed then return true end
  local removes_trees = use.tree and not shell.arguments(use.command).flags["-delete"]
  if selection.spares_folders or not removes_trees then return false end
  for _, glob in ipairs(selection) do
    if path.matches(repository, (glob:gsub("^%*/", "**/"))) then return true end
  end
  return not selection[1]
end

---The repository or worktree that a delete within the project would take along.
---@param call guard.Call
---@return string?
local function takes_repository(call)
  for _, target in ipairs(targets(call)) do
    local use = target.use
    local deletes = target.action == "delete" or target.action == "sweep" and use.selects
    if deletes and target.zone == "inside" and shell.is_known(use.path) then
      local named = use.word.glob and fs.glob(path.relative(use.path, path.project()))
      for _, p in ipairs(named or { use.path }) do
        local is_folder = (fs.stat(p) or {}).type == "directory"
        local found = is_folder
          and require("guard-shell.repositories").taken_with(p, call.disposable)
        if found and (not use.selects or selects(target, found)) then return found end
      end
    end
  end
end

local VITAL = "root|system|home|project|git"
local ELSEWHERE = "outside|system-file|critical|dotfile"
local BY_NAME = "Name the specific files inside the project, or leave this to the user."

---@type guard.Family
return {
  rules = {
    {
      id = "files.delete-vital",
      in_scripts = true,
      when = does("delete", VITAL),
      why = "it deletes the root, a system folder, the home folder, the project or its Git data",
      instead = BY_NAME,
    },
    {
      id = "files.delete-outside",
      when = does("delete", ELSEWHERE .. "|device"),
      why = "it deletes a directory tree outside the project and the temp folders",
      instead = "Leave this to the user.",
    },
    {
      id = "files.delete-unknown",
      level = "ask",
      when = does("delete|sweep", "unknown"),
      why = "it deletes a directory tree whose path cannot be determined from the command",
      instead = "Write out the path so that it can be checked.",
    },
    {
      id = "files.delete-shared",
      level = "ask",
      when = does("delete", "temp-root|nested-git"),
      why = "it deletes a whole temp folder, or a repository's history",
      instead = BY_NAME,
    },
    {
      id = "files.delete-repository",
      level = "ask",
      when = takes_repository,
      why = "it deletes another repository or a worktree, including work that exists only there",
      instead = "`git worktree remove` refuses if there are changes.",
    },
    {
      id = "files.scaffold",
      level = "ask",
      match = "create-*|vue|giget",
      when = does("delete", "inside|git"),
      why = "it empties the folder before creating a new project there",
      instead = "Make the project in a new folder.",
    },
    {
      id = "files.sweep-outside",
      level = "ask",
      when = does("sweep", VITAL .. "|" .. ELSEWHERE),
      why = "it deletes matching files outside the project's working files",
    },
    {
      id = "files.move-vital",
      when = does("move", VITAL),
      why = "it moves a system folder, the home folder, the project or its Git data",
      instead = BY_NAME,
    },
    {
      id = "files.own-vital",
      when = does("own", VITAL),
      why = "it recursively changes permissions or owners in a system folder, the home folder, \z
        the project or .git",
      instead = BY_NAME,
    },
    {
      id = "files.write-device",
      in_scripts = true,
      when = does("overwrite|append|unlink|move|mode", "device"),
      why = "it writes to a raw device, which destroys the file system on it",
      instead = "Write to an image file, or leave this to the user.",
    },
    {
      id = "files.write-unknown",
      level = "ask",
      match = "dd",
      when = does("overwrite", "unknown"),
      why = "its output may be a device, and cannot be determined from the command",
    },
    {
      id = "files.change-system",
      level = "ask",
      when = function(call)
        local appended = does("append", "root|critical")(call)
        return does("unlink|move|overwrite", "critical|dotfile|git")(call)
          or does("unlink", VITAL)(call)
          or does("unlink|move|own", "system-file")(call)
          or does("own|mode", "root|system|critical")(call)
          or appended ~= "/etc/hosts" and appended
      end,
      why = "it removes or changes files that the system, the user's account or Git depends on",
    },
    {
      id = "files.open-modes",
      level = "ask",
      match = "chmod 777|0777|000|0000|a+rwx|a=rwx|ugo+rwx|a-rwx -R",
      when = does("own", ELSEWHERE),
      why = "it makes a directory tree outside the project accessible to everyone, or to nobody",
      instead = "Change permissions only on the files that need it.",
    },
    {
      id = "files.too-many",
      level = "ask",
      when = function(call) return targets(call) and not call.whole end,
      why = "it names too many files to check in time",
    },
    {
      id = "files.shred",
      level = "ask",
      match = { "shred|srm|wipe *", "mv * ... /dev/null" },
      when = function(call)
        return call.command.program == "mv"
          or does("overwrite|unlink|delete|sweep", "inside|unknown|" .. ELSEWHERE)(call)
      end,
      why = "it destroys files beyond recovery",
    },
  },
}
