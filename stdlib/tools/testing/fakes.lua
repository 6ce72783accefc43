-- A world with no side effects, for test, replay, doctor and init. Files that are written stay in
-- memory, over the real disk; programs do not run, and nothing is sent; state goes to a scratch folder. Grants still hold.

local adapters = require("agents.adapters")
local child = require("base.child")
local curl = require("base.curl")
local file = require("host.file")
local filesystem = require("base.filesystem")
local json = require("base.json")
local notifier = require("base.notifier")
local path = require("path")
local pathname = require("base.pathname")
local process = require("host.process")
local project = require("runtime.project")
local run = require("runtime.run")
local system = require("host.os")
local tables = require("base.tables")
local trust = require("runtime.trust")

local M = {}

---Where `export_env` writes.
M.EXPORTS = "/fake/exports"

---@class tools.World: testing.World
---@field otherwise testing.Outcome? for any other program; default: an error

---@class runtime.Trace
---@field stdins string[]? in a fake world: what each program was given

---A private folder that is removed when the variable that holds it goes out of scope.
---@return { path: string }
function M.scratch()
  local name = ("%s/luahook-%016x"):format(
    pathname.in_variable("TMPDIR") or "/tmp",
    system.random()
  )
  assert(file.mkdir(name, filesystem.PRIVATE_FOLDER))
  return setmetatable({ path = name }, { __close = function() filesystem.remove_tree(name) end })
end

---@param env table<string, string|false>?
function M.set_environment(env)
  for name, value in pairs(env or {}) do
    process.setenv(name, value)
  end
end

---Makes a folder the project, as an agent does for its hooks.
---@param folder string
function M.enter(folder) process.setenv(adapters.default.environment.project, folder) end

---Has the events of this process, which are in the dialect already, count as an agent's.
---@param name string
function M.speak_as(name)
  local agent = tables.copy(adapters.dialect)
  agent.name, agent.title = name, adapters.named(name).title
  function adapters.read(event) ---@diagnostic disable-line: duplicate-set-field
    return event, agent, nil, agent.events[event.hook_event_name] or agent.unknown
  end
end

---@param files table<string, string|false|true> true is a folder
---@param written table<string, string|false>
---@param scratch string
local function fake_files(files, written, scratch)
  local function override(name, fake)
    local real = filesystem[name]
    filesystem[name] = function(target, ...)
      if target:sub(1, #scratch) == scratch then return real(target, ...) end
      return fake(path.normalise(target), real, ...)
    end
  end
  local function missing(target) return nil, target .. ": No such file or directory", file.ENOENT end
  local function below(folder)
    local names = {}
    for name, text in pairs(files) do
      if name:sub(1, #folder + 1) == folder .. "/" then
        local first, more = name:match("^([^/]*)(/?)", #folder + 2)
        names[first] = text ~= false or more ~= "" and nil
      end
    end
    return names
  end
  local function put(target, text)
    files[target], written[path.inside(target) and path.relative(target, path.roots()[1]) or target] =
      text, text
    return true
  end

  override("stat", function(target, real)
    local text = files[target]
    if text == false then return missing(target) end
    if not text and not next(below(target)) then return real(target) end
    local size = type(text) == "string" and #text
    return {
      type = size and "file" or "directory",
      size = size or 0,
      mode = tonumber("755", 8),
      mtime = os.time(),
      inode = 0,
    }
  end)
  override("read", function(target, real)
    if files[target] == false then return missing(target) end
    if type(files[target]) == "string" then return files[target] end
    return real(target)
  end)
  override("slice", function(target, real, offset, size)
    if files[target] == nil then return real(target, offset, size) end
    local text, problem = filesystem.read(target)
    return text and text:sub(offset + 1, offset + size), problem
  end)
  override("list", function(target, real)
    local names, listed, problem = below(target), real(target)
    if not listed and not next(names) and not files[target] then return nil, problem end
    for _, name in ipairs(listed or {}) do
      names[name] = names[name] ~= false
    end
    for name, present in pairs(names) do
      names[name] = present or nil
    end
    return tables.keys(names)
  end)
  override("entries", function(target)
    local plain, folders = {}, {}
    for _, name in ipairs(filesystem.list(target) or {}) do
      local status = filesystem.stat(target .. "/" .. name)
      table.insert(status and status.type == "directory" and folders or plain, name)
    end
    return plain, folders
  end)
  override("replace", function(target, _, text) return put(target, text) end)
  override(
    "append",
    function(target, _, text) return put(target, (filesystem.read(target) or "") .. text) end
  )
  override("remove", function(target)
    if not filesystem.stat(target) then return missing(target) end
    return put(target, false)
  end)
  function filesystem.copy(_, to) return filesystem.append(to, "") end -- a snapshot is never restored
  override("mkdir", function(target)
    files[target] = not filesystem.stat(target) or files[target]
    return true
  end)
end

---@param world tools.World
---@param trace runtime.Trace
---@param lay fun(files: table?)
local function fake_programs(world, trace, lay)
  local programs, which, run_really = world.programs or {}, child.which, child.run
  function trust.covers_project() return true end ---@diagnostic disable-line: duplicate-set-field
  function child.which(name) ---@diagnostic disable-line: duplicate-set-field
    if programs[name] == nil then return which(name) end
    return programs[name] and "/fake/bin/" .. name or nil
  end
  function child.run(launch) ---@diagnostic disable-line: duplicate-set-field
    if launch.is_query then return run_really(launch) end
    local name = path.basename(launch.path)
    local outcome = programs[name] or world.otherwise
    if not outcome then
      error(("proc.run: the test has no fake for the program %s"):format(name), 0)
    end
    if type(outcome) == "function" then outcome = outcome(launch.argv, launch.stdin) or {} end
    table.insert(trace.runs, launch.argv)
    table.insert(trace.stdins, launch.stdin)
    lay(outcome.files)
    return {
      code = outcome.code or 0,
      stdout = outcome.stdout or "",
      stderr = outcome.stderr or "",
      timed_out = outcome.timed_out or false,
    }
  end
end

---@param world tools.World
---@param trace runtime.Trace
local function fake_messages(world, trace)
  function curl.send(request) ---@diagnostic disable-line: duplicate-set-field
    local reply = world.http or {}
    table.insert(trace.requests, request)
    if type(reply) == "function" then reply = reply(M.shown_request(request)) or {} end
    if reply.error then return nil, reply.error end
    local body = reply.json ~= nil and json.encode(reply.json) or reply.body or ""
    return { status = reply.status or 200, headers = reply.headers or {}, body = body }
  end
  function notifier.show(notification) ---@diagnostic disable-line: duplicate-set-field
    table.insert(trace.notifications, notification)
    return true
  end
end

---A request as a test sees it.
---@param request base.Request
---@return testing.Request
function M.shown_request(request)
  local shown = tables.copy(request) --[[@as testing.Request]]
  local is_json = (request.headers["content-type"] or ""):find("json", 1, true)
  shown.json = is_json and request.body and json.decode(request.body) or nil
  return shown
end

---For collect's `prepare`: puts the child in this world. The trace then has the `files` that it
---wrote, its `runs` of programs with their `stdins`, and its `requests` and `notifications`.
---@param world tools.World
---@param scratch string
---@return fun(trace: runtime.Trace)
function M.within(world, scratch)
  return function(trace)
    M.set_environment({ XDG_STATE_HOME = scratch, [run.agent.environment.exports] = M.EXPORTS })
    M.set_environment(world.env)
    local files = {}
    local function lay(more)
      for name, text in pairs(more or {}) do
        files[path.normalise(project.absolute(name))], files[path.resolve(name) or name] =
          text, text
      end
    end
    lay(world.files)
    trace.files, trace.runs, trace.stdins = {}, json.array({}), json.array({})
    trace.requests, trace.notifications, trace.waits = json.array({}), json.array({}), true
    fake_messages(world, trace)
    fake_files(files, trace.files, scratch)
    fake_programs(world, trace, lay)
    if not world.time then return end
    local time, date = os.time, os.date
    -- luacheck: push ignore 122
    function os.time(parts) return parts and time(parts) or world.time end ---@diagnostic disable-line: duplicate-set-field
    function os.date(format, when) return date(format, when or world.time) end ---@diagnostic disable-line: duplicate-set-field
    -- luacheck: pop
  end
end

return M ---@lazy
