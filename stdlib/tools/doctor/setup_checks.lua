-- The checks that `luahook doctor` makes on a setup as a whole: that each script runs, and that
-- they all run together.

local common = require("agents.settings")
local console = require("tools.console")
local document = require("base.document")
local filesystem = require("base.filesystem")
local handlers = require("tools.settings.handlers")
local index = require("runtime.ready_made.index")
local lua_files = require("tools.lua_files")
local mirror = require("tools.init.mirror")
local pathname = require("base.pathname")
local probe = require("tools.settings.probe")
local program = require("tools.settings.program")
local project_file = require("tools.settings.project_file")
local config_file = require("runtime.config.file")
local Setup = require("tools.init.setup")
local survey = require("tools.inspect.survey")
local tables = require("base.tables")
local upgrade = require("tools.init.upgrade")

local M = {}

---The ready-made scripts that pass a program's output on to the model.
local RELAYING = { "format", "lint", "test-gate" }

---Each says whether a hook gives some protection, and what another hook does that needs it.
---@type { gives: (fun(name: string): any), needs: (fun(hook: tools.Hook): string?), cure: string }[]
local PROTECTIONS = {
  {
    gives = function(name) return index[name].masks end,
    needs = function(hook)
      if hook.found.called.rewrite_output and hook.lines.PostToolUse then
        return "rewrites output in an entry of its own, which can undo the masking of secrets"
      end
      for _, name in ipairs(hook.own and RELAYING or {}) do
        if hook.found.used[name] then
          return "can show secrets, since guard-secrets runs in another entry"
        end
      end
    end,
    cure = "guard-secrets",
  },
  {
    gives = function(name) return name == "guard-shell" end,
    needs = function(hook)
      local rewrites = hook.found.called.rewrite_input and hook.lines.PreToolUse
      return rewrites and "rewrites input in an entry of its own, so no guard checks the result"
        or nil
    end,
    cure = "guard-shell",
  },
}

---@param hook tools.Hook
---@return any # the same for the scripts that run together
local function run_of(hook)
  return hook.own and hook.first.source.agent.name .. hook.options.config or hook
end

---An agent runs its entries side by side, so a guard in one does not cover a script in another.
---@param visit tools.Visit
function M.check_together(visit)
  for _, protection in ipairs(PROTECTIONS) do
    local covered = {} -- runs, and agents
    for _, hook in pairs(visit.hooks) do
      for name in pairs(hook.found.used) do
        if protection.gives(name) then
          covered[run_of(hook)], covered[hook.first.source.agent] = true, true
        end
      end
    end
    for _, key in ipairs(tables.keys(visit.hooks)) do
      local hook = visit.hooks[key]
      local fault = covered[hook.first.source.agent]
        and not covered[run_of(hook)]
        and protection.needs(hook)
      if fault then
        local name, scope = console.short(hook.files[1] or "-e"), visit:needs_init(hook.first)
        local fix = hook.own and ("run luahook init%s %s"):format(scope, protection.cure)
          or ('delete that entry and run luahook init%s %s, or add use("%s") to the script'):format(
            scope,
            name,
            protection.cure
          )
        visit:about(hook.first)(name .. " " .. fault, fix)
      end
    end
  end
end

---@param visit tools.Visit
local function check_separate(visit)
  for _, handler in ipairs(visit.lines) do
    local is_kept = false
    for _, hook in pairs(visit.hooks) do
      is_kept = is_kept or hook.own ~= nil and hook.first.source.file == handler.source.file
    end
    if
      upgrade.is_from_init(handler)
      and not is_kept
      and not handler.source.plugin
      and handler.source.scope ~= "managed"
    then
      visit:note(
        ("Each script has its own entries, so they cannot see each other's results, and a secret \z
          may go unmasked. Run luahook init%s to merge them."):format(
          visit:needs_init(handler)
        )
      )
    end
  end
end

---@param visit tools.Visit
local function check_windows(visit)
  for _, handler in ipairs(visit.lines) do
    if handler.event == "PreToolUse" and handlers.lacking(handler) then
      local text =
        "On native Windows, the entries in %s let every call through. Run luahook init%s."
      visit:note(text:format(console.short(handler.source.file), visit:needs_init(handler)))
    end
  end
end

---@param visit tools.Visit
local function check_shareable(visit)
  for _, handler in ipairs(visit.lines) do
    if handler.line.options.listed and program.is_personal(handler) then
      local text =
        "The shared entries start %s, which other machines may not have. Put luahook on \z
        PATH, and run luahook init%s."
      visit:note(text:format(handler.line.program, visit:needs_init(handler)))
    end
  end
end

---@param visit tools.Visit
---@param folder string
local function check_mirror(visit, folder)
  local setup = Setup.new("project", common.repository(folder))
  local ok, missing, stale = pcall(mirror.compare, visit.plan, setup)
  if not ok or not (missing[1] or stale[1]) or not filesystem.stat(setup.config) then return end
  visit.outdated.project = setup.project
  visit:note(("%s does not have the shared entries, which Claude Code needs when it starts in a \z
    subfolder. Run luahook init in %s."):format(console.short(setup.mirror.file), setup.project))
end

---All that could start a script: what the hooks load, their settings, and the frontmatter of
---subagents, skills and commands.
---@param visit tools.Visit
---@param claude string a .claude
---@return table<string, true> paths resolved
---@return string texts
local function known_scripts(visit, claude)
  local found, texts = probe.nothing(), {}
  for _, hook in pairs(visit.hooks) do
    probe.merge(found, { files = tables.set(hook.files) })
    probe.merge(found, probe.text(hook.options))
  end
  for _, name in ipairs({ project_file.SHARED, project_file.LOCAL }) do
    for _, section in ipairs((config_file.read(claude .. "/" .. name) or {}).scripts or {}) do
      if section.run == false then probe.merge(found, survey({ path = section.path })) end
    end
  end
  local paths = {}
  for file in pairs(found.files) do
    paths[pathname.resolve(file) or file] = true
    texts[#texts + 1] = (filesystem.read(file) or ""):gsub("%-%-[^\n]*", "")
  end
  for _, source in ipairs(visit.sources) do
    texts[#texts + 1] = document.text(source.file)
  end
  for _, file in ipairs(lua_files({ claude }, "%.md$")) do
    texts[#texts + 1] = (document.text(file) or ""):match("^%S*%-%-%-(.-)\n%-%-%-")
  end
  return paths, table.concat(texts, "\n")
end

---@param visit tools.Visit
---@param folder string
local function check_unused(visit, folder)
  local claude = folder .. "/.claude"
  local paths, texts = known_scripts(visit, claude)
  for _, place in ipairs({ claude, claude .. "/hooks" }) do
    for _, name in ipairs(filesystem.list(place) or {}) do
      local file, is_script =
        place .. "/" .. name, name:find("^[^.].*%.lua$") and not name:find("_test%.lua$")
      local is_named = texts:find("[^%w_.-]" .. name:gsub("%p", "%%%0"))
      if is_script and not paths[pathname.resolve(file)] and not is_named then
        visit:complainer(console.short(file))(
          "nothing runs this script",
          ('run luahook init %s, or list it with "run": false'):format(console.short(file))
        )
      end
    end
  end
end

---@param visit tools.Visit
---@param folder string where the agent starts
function M.run(visit, folder)
  M.check_together(visit)
  check_separate(visit)
  check_windows(visit)
  check_shareable(visit)
  check_mirror(visit, folder)
  for _, handler in ipairs(visit.lines) do
    if handler.line.options.problem or handler.line.unknown then return end -- its scripts are unknown
  end
  if visit.lines[1] then check_unused(visit, folder) end
end

return M ---@lazy
