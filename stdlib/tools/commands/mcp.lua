-- luahook mcp: a stdio MCP server with one tool, each call of which is a forked run of the hook.

local adapters = require("agents.adapters")
local audit = require("tools.fork.audit")
local collect = require("tools.fork.collect")
local dry_run = require("tools.fork.dry_run")
local file = require("host.file")
local filesystem = require("base.filesystem")
local host = require("host.answer")
local json = require("base.json")
local lines = require("tools.lines")
local options = require("runtime.options")
local process = require("host.process")
local tables = require("base.tables")
local VERSION = require("base.version")

local mcp_input = adapters.part(adapters.default, "mcp_input")

local VERSIONS = { "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05" }
local PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
local MAX_JOBS = 64 -- at once; further requests wait
local MAX_BACKLOG = 1024 * 1024 -- bytes that wait for stderr; more are dropped
local PIPE_BUF = 512 -- bytes that a pipe with any room takes at once
local GRACE = 1 -- seconds that calls get after the end of input

local TOOL = {
  name = "hook",
  description = "Runs the Lua hook scripts on one Claude Code event. It is for mcp_tool hooks, not for the model.",
  inputSchema = {
    type = "object",
    properties = { hook_event_name = { type = "string" } },
    required = { "hook_event_name" },
    additionalProperties = true,
  },
}

---The requests of one line, whose replies go out together.
---@alias tools.Batch { open: integer, replies: table[], single: boolean }

---@class tools.Request
---@field message any
---@field batch tools.Batch
---@field id any
---@field options runtime.Options? of a call

---@class tools.Server
---@field line table what its command line gave
---@field jobs tools.Job[] calls, which have a `request`, and writers of the audit log
---@field waiting tools.Request[]
---@field taken integer how many of those have been begun
---@field split tools.Splitter
---@field backlog string for stderr, which nobody need be reading
---@field closing number? when the calls that remain are stopped
local Server = {}
Server.__index = Server

---Takes no more calls, and ends those under way.
function Server:stop()
  self.closing, self.waiting = 0, {}
end

---@param text string
function Server:log(text) self.backlog = (self.backlog .. text):sub(1, MAX_BACKLOG) end

---Writes as much to stderr as cannot block.
function Server:flush()
  local done = 0
  while done < #self.backlog and process.poll({ [2] = "write" }, 0)[2] do
    done = done + (file.write(2, self.backlog:sub(done + 1, done + PIPE_BUF)) or #self.backlog)
  end
  self.backlog = self.backlog:sub(done + 1)
end

---Every request ends here, once.
---@param request tools.Request
---@param reply table? none for a notification, or a call that was cancelled
function Server:settle(request, reply)
  local batch = request.batch
  if reply then
    reply.jsonrpc, reply.id = "2.0", request.id or json.null
    table.insert(batch.replies, reply)
  end
  batch.open = batch.open - 1
  if batch.open > 0 or not batch.replies[1] then return end
  local line = json.encode(batch.single and reply or batch.replies) .. "\n"
  if not filesystem.write(1, line) then self:stop() end
end

---@param code integer
---@param message string
---@return table reply
local function refusal(code, message) return { error = { code = code, message = message } } end

---There is no exit status here, and a tool error fails open: the refusal is all in the text.
---@param request tools.Request
---@param result tools.Result
function Server:answer(request, result)
  local given = request.options --[[@as runtime.Options]]
  local shown = given.dry_run and dry_run(given, result) or result
  local text = shown.stdout
  local fields = shown.status == 2 and (json.decode(text) or {})
  local own = fields and fields.hookSpecificOutput or {}
  if fields and not (fields.decision or own.decision or own.permissionDecision) then
    fields.decision, fields.reason = "block", shown.report.reason or shown.report.failure
    text = json.encode(fields)
  end
  local content = { { type = "text", text = text == "" and "{}" or text } }
  self:settle(request, { result = { content = content } })
  self:log(shown.stderr)
  if not given.audit then return end
  local started, writer = pcall(audit.start, given, result)
  if started then
    table.insert(self.jobs, writer)
  else
    self:log(("luahook: %s\n"):format(writer))
  end
end

---Each gives its result, or leaves the request to be settled later. An error is in the params.
---@type table<string, fun(self: tools.Server, params: table, request: tools.Request): table?>
local METHODS = {}

function METHODS.initialize(_, params)
  local version = VERSIONS[1]
  for _, known in ipairs(VERSIONS) do
    if known == params.protocolVersion then version = known end
  end
  local about = { name = "luahook", version = VERSION }
  return { protocolVersion = version, capabilities = { tools = {} }, serverInfo = about }
end

function METHODS.ping() return {} end

METHODS["tools/list"] = function() return { tools = { TOOL } } end

METHODS["tools/call"] = function(self, params, request)
  if params.name ~= TOOL.name then error("Unknown tool: the only one is hook", 0) end
  local arguments = json.type(params.arguments) == "object" and params.arguments or {}
  local line = tables.copy(self.line)
  if arguments.hook_event_name == "PostToolUse" and not line.scripts[1] then
    line.on_failure = line.on_failure or "halt" -- as on that event's command hook
  end
  local given = options.complete(line) -- the configuration file may have changed
  request.options = given
  local event, problem = mcp_input.restore(arguments)
  if problem then return self:answer(request, collect.failure(given, event, problem)) end
  local started, job = pcall(collect.start, given, event)
  if not started then return self:answer(request, collect.failure(given, event, tostring(job))) end
  job.request = request
  table.insert(self.jobs, job)
end

---@param id any
function Server:cancel(id)
  for _, job in ipairs(self.jobs) do
    if job.request and job.request.id == id then
      job.cancelled = true
      process.kill(job.pid, collect.SIGTERM)
    end
  end
end

---@param request tools.Request
function Server:begin(request)
  local message = request.message
  if json.type(message) ~= "object" then
    return self:settle(request, refusal(INVALID_REQUEST, "A request must be an object"))
  end
  local id, method, params = message.id, message.method, message.params or {}
  request.id = (type(id) == "string" or type(id) == "number" and id - id == 0) and id or nil
  if method == nil and (message.result or message.error) then -- a response; we ask nothing
    self:settle(request)
  elseif message.jsonrpc ~= "2.0" or type(method) ~= "string" or id ~= request.id then
    self:settle(request, refusal(INVALID_REQUEST, "Invalid request"))
  elseif id == nil then
    if method == "notifications/cancelled" and type(params) == "table" then
      self:cancel(params.requestId)
    end
    self:settle(request)
  elseif not METHODS[method] then
    self:settle(request, refusal(NO_METHOD, "Method not found"))
  elseif json.type(params) ~= "object" then
    self:settle(request, refusal(INVALID_PARAMS, "The params must be an object"))
  else
    local ok, result = pcall(METHODS[method], self, params, request)
    if not ok then return self:settle(request, refusal(INVALID_PARAMS, tostring(result))) end
    if result then self:settle(request, { result = result }) end
  end
end

---Queues the requests of one line.
---@param line string|false
function Server:receive(line)
  local batch = { open = 1, replies = {}, single = true }
  if not line then
    local reply = refusal(INVALID_REQUEST, "The line is longer than the limit of 64 MiB")
    return self:settle({ batch = batch }, reply)
  end
  if not line:find("%S") then return end
  local value, problem = json.decode(line)
  if problem then
    return self:settle({ batch = batch }, refusal(PARSE_ERROR, "Parse error: " .. problem))
  end
  local messages = json.type(value) == "array" and #value > 0 and value or { value }
  batch.open, batch.single = #messages, messages ~= value
  for _, message in ipairs(messages) do
    table.insert(self.waiting, { message = message, batch = batch })
  end
end

---Reads once from stdin. No request is waiting.
function Server:read()
  local chunk, _, errno = file.read(0)
  if errno == file.EAGAIN then return end
  if not chunk or chunk == "" then self.closing = host.elapsed() + GRACE end
  self.waiting, self.taken = {}, 0
  for _, line in ipairs(self.split(chunk or "")) do
    self:receive(line)
  end
end

---Answers the calls that are over.
function Server:reap()
  local jobs = self.jobs
  self.jobs = {}
  for _, job in ipairs(jobs) do
    if not job.status then
      table.insert(self.jobs, job)
    elseif not job.request then
      self:log(table.concat(job.chunks[2]))
    elseif job.cancelled then
      self:settle(job.request)
    else
      self:answer(job.request, collect.result(job))
    end
  end
end

---@param given runtime.Options
---@return integer
local function run(given)
  local server = { line = given.line, jobs = {}, waiting = {}, taken = 0, backlog = "" }
  setmetatable(server, Server).split = lines.splitter()
  local signals = collect.signals()
  while true do
    while server.taken < #server.waiting and #server.jobs < MAX_JOBS do
      server.taken = server.taken + 1
      server:begin(server.waiting[server.taken])
    end
    server:flush()
    if server.closing and not server.jobs[1] then return 0 end
    local left = server.closing and server.closing - host.elapsed()
    for _, job in ipairs(server.jobs) do
      if left and left <= 0 and job.request then process.kill(job.pid, collect.SIGTERM) end
    end
    local wanted = { [signals] = "read" }
    if not server.closing and server.taken == #server.waiting then wanted[0] = "read" end
    if server.backlog ~= "" then wanted[2] = "write" end
    local ready = collect.step(server.jobs, wanted, left and math.max(left, 0.05))
    if ready[signals] and file.read(signals) then server:stop() end
    server:reap()
    if ready[0] and not server.closing then server:read() end
  end
end

---@type tools.Command
return {
  summary = "serve the scripts as an mcp_tool hook",
  usage = [[
Usage: luahook mcp [OPTION...] [SCRIPT...]

Runs the scripts in an MCP server on stdin and stdout, for Claude Code's mcp_tool hooks. The server
has one tool, "hook". It accepts the options in `luahook --help`. To set it up, run
`luahook init --mcp`.]],
  runs_scripts = true,
  operand = options.script, -- as on a hook entry
  run = run,
}
