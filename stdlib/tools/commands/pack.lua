-- luahook pack. tools/packs/ has the parts.

local audit = require("tools.fork.audit")
local common = require("agents.settings")
local config_file = require("runtime.config.file")
local console = require("tools.console")
local fakes = require("tools.testing.fakes")
local fetch = require("tools.packs.fetch")
local filesystem = require("base.filesystem")
local flags = require("runtime.flags")
local folders = require("tools.packs.folder")
local install = require("tools.packs.install")
local options = require("runtime.options")
local packs = require("runtime.config.packs")
local pathname = require("base.pathname")
local Plan = require("tools.settings.plan")
local policy = require("runtime.config.policy")
local project_file = require("tools.settings.project_file")
local proposals = require("tools.packs.proposal")
local prove = require("tools.init.prove")
local replay = require("tools.commands.replay")
local Setup = require("tools.init.setup")
local suggest = require("base.suggest")
local tables = require("base.tables")
local tell_changes = require("tools.init.tell_changes")

---@class tools.PackCommand
---@field given runtime.Options
---@field operand string?
---@field setup tools.Setup
---@field config runtime.Config?
---@field records table<string, runtime.PackRecord>
---@field scratch string

---Lists the past verdicts of this project that would change. The new code runs in a fake world,
---with only the grants that it had before.
---@param command tools.PackCommand
---@param list tools.Proposal[]
---@return integer
local function replay_log(command, list)
  local setup, plan, line =
    command.setup, Plan.new(), { scripts = {}, grants = {}, pack_folders = {} }
  for _, proposal in ipairs(list) do
    proposal.record.grants = (proposal.old or {}).grants
    line.pack_folders[proposal.name] = proposal.trial
  end
  install.record(plan, setup.config, list)
  line.config, line.config_text = setup.config, plan:text(setup.config)
  fakes.enter(setup.project)
  local trial, named = options.complete(line), command.given.replay
  if trial.problem then error(trial.problem, 0) end
  local log = audit.path(command.config and command.config.options.audit)
  trial.from = type(named) == "string" and { named } or audit.files(log)
  trial.only_project = type(named) ~= "string" and pathname.resolve(setup.project) or nil
  trial.audit, trial.dry_run = nil, nil
  if not trial.from[1] then
    error(
      ('there is no log at %s to replay. To turn logging on, set "audit": true in \z
        .claude/luahook.json.'):format(log),
      0
    )
  end
  return replay.run(trial)
end

---@param command tools.PackCommand
---@param list tools.PackChange[]
---@return integer
local function apply(command, list)
  local saved, scripts = install.apply(command.setup, list)
  for _, proposal in ipairs(list) do
    local verb = not proposal.record and "removed" or proposal.old and "updated" or "added"
    console.say("%s %s", verb, console.short(packs.folder(command.setup.config, proposal.name)))
  end
  if saved.names[1] then tell_changes(saved) end
  return prove(command.setup, scripts, saved)
end

---Shows the changes, and makes them after a yes.
---@param command tools.PackCommand
---@param list tools.Proposal[]
---@return integer
local function offer(command, list)
  local given = command.given
  for _, proposal in ipairs(list) do
    proposals.show(proposal)
  end
  if given.replay then return replay_log(command, list) end
  if given.dry_run then
    console.say("Nothing was changed. Add --replay to see which past verdicts would differ.")
    return 0
  end
  if given.yes or console.confirm("Its scripts will run as this project's hooks. Go ahead?") then
    return apply(command, list)
  end
  console.say("Nothing was changed. To accept this, answer yes or pass --yes.")
  return 1
end

---@param command tools.PackCommand
---@return string[] # the pack that is named, or all of them
local function chosen(command)
  local name = command.operand
  if name and not command.records[name] then
    error(("this project has no pack '%s'%s"):format(name, suggest.hint(name, command.records)), 0)
  end
  return name and { name } or tables.keys(command.records)
end

---@type table<string, fun(command: tools.PackCommand): integer>
local ACTIONS = {}

function ACTIONS.add(command)
  local source, setup =
    command.operand or error("specify the pack's Git URL or path", 0), command.setup
  local base = common.in_main_checkout(setup.project) -- the same from every worktree
  if fetch.is_path(source) then
    local path = pathname.join(pathname.cwd(), pathname.from_home(source))
    source = source:find("^[/~]") and source or pathname.relative(path, base):gsub("^[^.]", "./%0")
  end
  local name = command.given.name
    or (fetch.is_path(source) and pathname.join(base, source) or source)
      :gsub("/*%.git/*$", "")
      :match("([^/:]*)/*$")
  if not name:find(policy.PACK_NAME) then
    error(
      ("'%s' is not a valid pack name. Pass --name with letters, digits, dots and dashes."):format(
        name
      ),
      0
    )
  elseif command.records[name] then
    error(
      ("this project already has a pack named %s. Use luahook pack update, or another \z
        --name."):format(name),
      0
    )
  elseif filesystem.stat(packs.folder(setup.config, name)) then
    error(
      ("%s already exists. Move it, or pass a different --name."):format(
        packs.folder(setup.config, name)
      ),
      0
    )
  end
  local wanted = { name = name, source = source, ref = command.given.ref }
  return offer(command, { proposals.fetch(setup, wanted, command.scratch) })
end

function ACTIONS.update(command)
  local names, list, given = chosen(command), {}, command.given
  if given.ref and names[2] then error("--ref needs the name of one pack", 0) end
  if not names[1] then console.say("This project has no packs.") end
  for _, name in ipairs(names) do
    local old = command.records[name]
    local wanted = { name = name, source = old.source, ref = given.ref or old.ref, old = old }
    local proposal = proposals.fetch(command.setup, wanted, command.scratch)
    if not proposals.changes_anything(proposal) then
      console.say("%s is up to date.", name)
    elseif given.check then
      local is_behind = old.commit ~= proposal.record.commit
      local form = is_behind and "%s is behind: its source is at %s."
        or "%s differs from its source at %s."
      console.say(form, name, proposal.record.commit:sub(1, 10))
    end
    list[#list + 1] = proposals.changes_anything(proposal) and proposal or nil
  end
  if given.check or not list[1] then return list[1] and 1 or 0 end
  return offer(command, list)
end

function ACTIONS.list(command)
  for _, name in ipairs(chosen(command)) do
    local record, grants = command.records[name], {}
    local fault = folders.fault(command.setup.config, name, record)
    local origin = record.source .. (record.ref and " " .. record.ref or "")
    console.say(
      "%s",
      console.harmless(("%s  %s  %s"):format(name, record.commit:sub(1, 10), origin))
    )
    for _, key in ipairs(tables.keys(record.grants or {})) do
      grants[#grants + 1] = ("--%s=%s"):format(key, table.concat(record.grants[key], ","))
    end
    console.say("  grants: %s", grants[1] and console.harmless(table.concat(grants, " ")) or "none")
    if fault then console.say("  %s", fault) end
  end
  if not next(command.records) then console.say("This project has no packs.") end
  return 0
end

function ACTIONS.remove(command)
  if not command.operand then error("specify the name of the pack", 0) end
  local name = chosen(command)[1]
  return apply(command, {
    { name = name, files = {} },
  })
end

---The flags that each action takes.
local TAKES = {
  add = tables.set({ "ref", "name", "yes", "dry_run", "replay" }),
  update = tables.set({ "ref", "yes", "dry_run", "replay", "check" }),
  list = {},
  remove = tables.set({ "yes" }),
}

local FLAGS = {
  ["--ref"] = flags.TEXT,
  ["--name"] = flags.TEXT,
  ["--yes"] = flags.SWITCH,
  ["--check"] = flags.SWITCH,
  ["--dry-run"] = flags.SWITCH,
  ["--replay"] = { value = "optional", read = flags.TEXT.read },
}

---@param given runtime.Options
---@return integer
local function run(given)
  local action, operand, extra = table.unpack(given.operands or {})
  if not ACTIONS[action] then
    error(
      ("specify add, update, list or remove%s. See luahook pack --help."):format(
        suggest.hint(action or "", ACTIONS)
      ),
      0
    )
  end
  if extra then error(("pack %s takes one pack"):format(action), 0) end
  for flag in pairs(FLAGS) do
    if given[flags.field(flag)] and not TAKES[action][flags.field(flag)] then
      error(("pack %s does not take %s"):format(action, flag), 0)
    end
  end
  if given.replay and not given.dry_run then error("--replay requires --dry-run", 0) end
  local scratch <close> = fakes.scratch()
  local setup, config, problem = Setup.new("project", project_file.root()), nil, nil
  if filesystem.stat(setup.config) then
    config, problem = config_file.read(setup.config)
  end
  if problem then error(problem, 0) end
  local records = config and config.packs or {}
  return ACTIONS[action]({
    given = given,
    operand = operand,
    setup = setup,
    config = config,
    records = records,
    scratch = scratch.path,
  })
end

---@type tools.Command
return {
  summary = "share one policy among repositories",
  usage = [[
Usage: luahook pack add [OPTION...] SOURCE
       luahook pack update [OPTION...] [NAME]
       luahook pack list
       luahook pack remove NAME

A pack is a shared policy: a Git repository with a luahook.json at its root. Its files are copied
to .claude/packs/ for you to commit. add and update show the changes and any new grants, and ask
you to confirm them.

  --ref=REF          the branch, tag or commit to use, now and in later updates
  --name=NAME        with add: the pack's name in this project
  --yes              accept the changes without asking
  --check            with update: change nothing, and exit with 1 if a pack is out of date
  --dry-run          show the changes without making them
  --replay[=FILE]    with --dry-run: run the new scripts over the audit log, without side effects,
                     and list the verdicts that would change]],
  flags = FLAGS,
  run = run,
}
