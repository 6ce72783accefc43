-- What background scripts have to tell the user. It waits in the state folder for the project's
-- next event that can carry a message. docs/formats.md describes the files.

local digest = require("base.digest")
local file = require("host.file")
local filesystem = require("base.filesystem")
local json = require("base.json")
local project = require("runtime.project")
local run = require("runtime.run")
local state_home = require("base.state_home")
local verdicts = require("runtime.verdict")

local M = {}

local MAX_LOG = 1024 * 1024 -- bytes, at which it is rotated
local LIFETIME = 7 * 24 * 60 * 60

---@param home string
---@param script string
---@param text string
local function log(home, script, text)
  local name = home .. "/background.jsonl"
  if (filesystem.stat(name) or { size = 0 }).size > MAX_LOG then file.rename(name, name .. ".1") end
  local fd = file.open(name, "append", filesystem.PRIVATE_FILE)
  if not fd then return end
  local time = os.date("!%Y-%m-%dT%H:%M:%SZ")
  local record = {
    time = time,
    project = project.folder(),
    event = run.event.hook_event_name,
    script = script,
    failure = text,
  }
  filesystem.write(fd, json.encode(record) .. "\n")
  file.close(fd)
end

---The same text is kept once, however often it is left.
---@param script string
---@param text string
---@param is_failure boolean
function M.leave(script, text, is_failure)
  local home = state_home()
  if not home then return end
  local name = ("%s/notices/%s-%s"):format(home, digest(project.roots()[1]), digest(text))
  for _ = 1, 2 do -- a run that finds the folder empty removes it
    filesystem.mkdir(home .. "/notices", filesystem.PRIVATE_FOLDER)
    local lead = is_failure and "A background script failed. " or ""
    if filesystem.replace(name, lead .. text, filesystem.PRIVATE_FILE) then break end
  end
  if is_failure then log(home, script, text) end
end

---Moves this project's notices into the verdict, if the event can carry them.
---@param folder string
function M.deliver(folder)
  if not (verdicts.carries(run.kind, "tell_user") and verdicts.native("tell_user")) then return end
  local prefix = digest(project.roots()[1]) .. "-"
  for _, name in ipairs(filesystem.list(folder) or {}) do
    local path, is_ours = folder .. "/" .. name, name:sub(1, #prefix) == prefix
    local text = is_ours and filesystem.read(path)
    local is_old = (filesystem.stat(path) or { mtime = 0 }).mtime < os.time() - LIFETIME
    if (text or is_old) and filesystem.remove(path) and text then
      run.verdict.message = verdicts.join(run.verdict.message, text)
    end
  end
  filesystem.remove(folder)
end

return M ---@lazy
