-- Runs one program to its end: feeds it, drains it, and stops it when its time is up.
-- No grants are asked here. The fakes of `luahook test` replace these functions.

local file = require("host.file")
local filesystem = require("base.filesystem")
local host = require("host.answer")
local process = require("host.process")

local M = {}

local SIGKILL, SIGTERM = 9, 15
local MAX_OUTPUT = 4 * 1024 * 1024 -- for each stream: the first half and the last
local CUT = "\n[luahook cut some output here]\n"

---@param name string
---@return boolean
function M.is_program(name)
  local status = filesystem.stat(name)
  return status ~= nil and status.type == "file" and status.mode & tonumber("111", 8) ~= 0
end

---Looks on the hook's own PATH. Its relative entries would follow the agent, and are skipped.
---@param name string
---@return string?
function M.which(name)
  for folder in (os.getenv("PATH") or "/usr/local/bin:/usr/bin:/bin"):gmatch("[^:]+") do
    if folder:sub(1, 1) == "/" and M.is_program(folder .. "/" .. name) then
      return folder .. "/" .. name
    end
  end
end

---@class base.Stream
---@field head string[]
---@field tail string[]
---@field size integer

---Reads once. The middle of a flood is dropped.
---@param fd integer
---@param stream base.Stream
---@return boolean? more false at the end, nil if nothing is there yet
local function drain(fd, stream)
  local chunk = file.read(fd)
  if not chunk or chunk == "" then return chunk and false end
  table.insert(stream.size < MAX_OUTPUT // 2 and stream.head or stream.tail, chunk)
  stream.size = stream.size + #chunk
  if #stream.tail > 128 then stream.tail = { table.concat(stream.tail):sub(-MAX_OUTPUT // 2) } end
  return true
end

---Writes once.
---@param fd integer
---@param input { text: string, fed: integer }
---@return boolean more
local function feed(fd, input)
  local count, _, errno = file.write(fd, input.text, input.fed)
  input.fed = input.fed + (count or 0)
  return input.fed < #input.text and (count ~= nil or errno == file.EAGAIN)
end

---@param stream base.Stream
---@return string
local function text_of(stream)
  local text = table.concat(stream.head) .. table.concat(stream.tail)
  if stream.size <= MAX_OUTPUT then return text end
  return text:sub(1, MAX_OUTPUT // 2) .. CUT .. text:sub(-MAX_OUTPUT // 2)
end

---@class base.Launch
---@field path string
---@field argv string[]
---@field environment string[]
---@field cwd string
---@field stdin string
---@field side_input string? what it can read from descriptor 3
---@field stops_flood boolean? it is killed once its output would be cut
---@field leaves_nothing boolean? what it has started is killed when it ends
---@field has_terminal boolean? it may ask the user for a password
---@field is_query boolean? it only reads the disk, so a fake world runs it too
---@field seconds number until TERM
---@field grace number from then until KILL

---@param launch base.Launch
---@return integer? pid
---@return integer[]|string ours the ends of its descriptors, in order; or the problem
local function start(launch)
  local ours, theirs, pid, problem = {}, {}, nil, nil
  for i = 1, launch.side_input and 4 or 3 do
    local is_input = i == 1 or i == 4
    local reading, writing = process.pipe(is_input and 1 or 0)
    if not reading then
      problem = writing
      break
    end
    ours[i], theirs[i] = is_input and writing or reading, is_input and reading or writing
  end
  if not problem then
    pid, problem =
      process.spawn(launch.path, launch.argv, launch.environment, launch.cwd, table.unpack(theirs))
  end
  for i, fd in ipairs(theirs) do
    file.close(fd)
    if not pid then file.close(ours[i]) end
  end
  return pid, problem or ours
end

---@param launch base.Launch
---@return proc.Result? result
---@return string? problem
function M.run(launch)
  local pid, ours = start(launch)
  if not pid then
    return nil, ours --[[@as string]]
  end
  if launch.has_terminal then process.foreground(pid) end
  local stdin, stdout, stderr, side = table.unpack(ours --[[@as integer[] ]])
  local open = { [stdin] = "write", [stdout] = "read", [stderr] = "read" }
  local inputs = { [stdin] = { text = launch.stdin, fed = 0 } }
  if side then
    open[side], inputs[side] = "write", { text = launch.side_input, fed = 0 }
  end
  local streams =
    { [stdout] = { head = {}, tail = {}, size = 0 }, [stderr] = { head = {}, tail = {}, size = 0 } }
  local due, timed_out, pause = host.elapsed() + launch.seconds, false, 0.001

  -- A daemon may keep the pipes open, so the end is the child's exit, not theirs.
  local code = process.wait(pid)
  while not code do
    local ready = process.poll(open, pause)
    pause = next(ready) and 0.001 or math.min(2 * pause, 0.02)
    for fd in pairs(ready) do
      local more = inputs[fd] and feed(fd, inputs[fd])
        or streams[fd] and drain(fd, streams[fd]) ~= false
      if not more then
        file.close(fd)
        open[fd] = nil
      end
    end
    if launch.stops_flood and streams[stdout].size > MAX_OUTPUT then process.kill(-pid, SIGKILL) end
    if host.elapsed() >= due then
      process.kill(-pid, timed_out and SIGKILL or SIGTERM)
      due, timed_out = timed_out and due or due + launch.grace, true
    end
    code = process.wait(pid)
  end
  while timed_out and host.elapsed() < due and process.kill(-pid, 0) do -- its children get their grace too
    process.poll({}, 0.01)
  end
  if timed_out or launch.leaves_nothing then process.kill(-pid, SIGKILL) end
  process.release()
  if launch.has_terminal then process.foreground(0) end

  for fd in pairs(open) do
    for _ = 1, streams[fd] and 16 or 0 do -- what the pipe held at the exit, and no more
      if not drain(fd, streams[fd]) then break end
    end
    file.close(fd)
  end
  return {
    code = code,
    stdout = text_of(streams[stdout]),
    stderr = text_of(streams[stderr]),
    timed_out = timed_out,
    cut = math.max(streams[stdout].size, streams[stderr].size) > MAX_OUTPUT or nil,
  }
end

return M ---@lazy
