-- Finds, loads and runs scripts, and gives them `use` and `require`.

local answer = require("runtime.answer")
local codec = require("runtime.codec")
local disk = require("runtime.disk")
local run = require("runtime.run")
local sandbox = require("runtime.sandbox")
local verdicts = require("runtime.verdict")

local M = {}

local GLOBALS =
  " event on use require deny ask allow defer halt rewrite_input rewrite_output add_context \z
  tell_user terminal_notify respond export_env on_failure "
local MAX_DEPTH = 32 -- of use() within use()

---Compiles a file as editors save it. Bytecode is unverified, so it is refused.
---@param name string
---@param env table
---@param text string? default: the file's
---@return function? chunk
---@return string? problem
function M.compile(name, env, text)
  local problem
  if not text then
    text, problem = disk.read(name)
    if not text then return nil, "cannot read " .. problem end
  end
  if text:sub(1, 3) == "\u{FEFF}" then text = text:sub(4) end
  if text:sub(1, 1) == "#" then text = text:gsub("^[^\r\n]*", "") end
  local chunk
  chunk, problem = load(text, "@" .. name, "t", env)
  if chunk then return chunk end
  return nil, require("runtime.diagnose").syntax(name, text, problem --[[@as string]])
end

---@param script runtime.Script
---@param name string
---@param text string?
---@return function? chunk
---@return string? problem
function M.compile_for(script, name, text)
  if not script.builtin then return M.compile(name, script.env, text) end
  local code = embedded(name)
  if not code then return nil, "cannot read " .. name end
  return load(code, name, "b", script.env)
end

---@param script runtime.Script
---@param name any
---@return any
function M.require(script, name)
  run.expect(name, "string", "require: the name")
  if not (name:find("^%l+$") and embedded("stdlib/" .. name .. ".lua", true)) then
    return require("runtime.library")(script, name)
  end
  run.note("required", name)
  script.modules[name] = script.modules[name] or sandbox.read_only(require(name))
  return script.modules[name]
end

---@param problem any
---@return any
local function locate(problem)
  return rawequal(problem, run.END) and problem or require("runtime.diagnose").locate(problem)
end

---Records a failure, and answers at once if that settles it.
---@param mode runtime.Mode?
---@param cause string
local function fail(mode, cause)
  local verdict = run.verdict
  local before = verdict.decision
  verdicts.fail(verdict, mode, cause)
  run.prepared = nil
  if run.notes and (not before or before ~= verdict.decision) then
    verdict.origin = require("runtime.diagnose").origin(cause)
  end
  if verdicts.is_final(verdict) then answer.send() end
end

local use

---Runs one script. Its failure is recorded, not raised.
---@param script table a runtime.Script's name, folder and builtin
---@param text string? default: the file's
---@param ... any its arguments
local function execute(script, text, ...)
  script.caller, script.modules = run.script, {}
  run.script = script
  answer.prepare()
  script.env = sandbox.globals(GLOBALS, function(name)
    if name == "event" then return codec.copy(run.event) end
    if name == "require" then
      return function(module) return M.require(script, module) end
    end
    return name == "use" and use
      or name == "on" and require("runtime.on")
      or require("runtime.verbs")[name]
  end)

  local chunk, problem = M.compile_for(script, script.name, text)
  local ok = false
  if chunk then
    ok, problem = xpcall(chunk, locate, ...)
  end
  if not ok and problem ~= run.END then fail(script.mode, tostring(problem)) end
  run.script = script.caller
end

---@param path string absolute
---@return table
local function file_script(path) return { name = path, folder = path:match("^(.*)/") } end

---@param name any
---@param options any
function use(name, options)
  run.expect(name, "string", "use: the name")
  run.expect(options, "table?", "use: the options")
  local caller = run.script --[[@as runtime.Script]]
  local script
  if require("runtime.options").is_word(name) then
    script = { name = "scripts/" .. name .. ".lua", folder = "scripts", builtin = name }
    if not embedded(script.name, true) then
      run.misuse("use: %s", require("tools.catalog").unknown(name))
    end
    run.note("used", name)
  else
    script = file_script(disk.absolute(name, caller.folder))
    if not disk.stat(script.name) then run.misuse("use: there is no %s", script.name) end
  end
  script.depth = (caller.depth or 0) + 1
  if script.depth > MAX_DEPTH then run.misuse("use: %s is nested over %d deep", name, MAX_DEPTH) end
  execute(script, nil, options)
  answer.prepare()
end

---The files that an argument stands for on this event.
---@param argument string
---@return string[]? paths
---@return string? problem
local function expand(argument)
  local path = disk.absolute(argument)
  local status = path:sub(-4) ~= ".lua" and disk.stat(path)
  if not status or status.type ~= "directory" then return { path } end
  answer.prepare()
  return require("runtime.folder").scripts(path, run.event.hook_event_name)
end

---Runs what the command line names, in order.
---@param arguments { path: string?, code: string? }[]
function M.run_all(arguments)
  for _, argument in ipairs(arguments) do
    if argument.code then
      execute({ name = "(-e)" }, argument.code)
    else
      local ok, paths, problem = pcall(expand, argument.path)
      if not ok or not paths then fail(nil, problem or tostring(paths)) end
      for _, path in ipairs(ok and paths or {}) do
        execute(file_script(path))
      end
    end
  end
end

return M
