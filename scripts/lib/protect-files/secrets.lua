-- What protect-files says about a use of a file that holds secrets, by what would be shown or lost.

local existence = require("protect-files.existence")
local fs = require("fs")
local output = require("protect-files.output")
local path = require("path")
local re = require("re")
local scratch = require("scratch")
local secrets = require("secrets")
local shell = require("shell")
local decisions = require("protect-files.decisions")
local variables = require("protect-files.variables")

local M = {}

local READING =
  "read %s: it contains secrets. An example file may list the names in it. If you need a value, \z
    ask the user for it."
local WRITING =
  "write %s: it contains secrets. Change its example file, and tell the user what to put in the \z
    real one."
local STORED =
  "write %s: it is stored with the user's credentials. Tell the user what to change there."
local OTHER_LINE = [[(?m)^(?![ \t]*(#|\r?$|(export )?[\w.-]+ ?=))]]

---A PEM file may hold a key or a certificate. Its text tells, and failing that its name.
---@param place protect.Place
---@param remote boolean?
---@return boolean
function M.is_certificate(place, remote)
  local p, name = place.path, path.basename(place.path):lower()
  if place.kind ~= "key" or place.stored or not name:find("%.pem$") then return false end
  local text = not remote and (fs.stat(p) or {}).type == "file" and path.inside(p) and fs.read(p)
  if text then
    return text:find("-----BEGIN ", 1, true) ~= nil and not text:find("PRIVATE KEY", 1, true)
  end
  if name:find("priv") or name:find("key") and not name:find("pub") then return false end
  local public = name:find("cert") or name:find("chain") or name:find("pub")
  return (public or name:find("%f[%a]ca%f[%A]")) ~= nil
end

---Whether each line is NAME=VALUE or a comment: cutting at `=` would leave any other line whole.
---@param use shell.Use
---@param place protect.Place
---@return boolean
local function has_only_settings(use, place)
  local p = place.path
  if place.kind ~= "dotenv" or not use.resolved or not path.inside(p) then return false end
  local status = fs.stat(p)
  if not status then return true end
  local text = status.type == "file" and fs.read(p)
  return text and not re.test((text:gsub("^\u{FEFF}", "")), OTHER_LINE) or false
end

---Whether a copy is a dotenv file on this machine too, as a backup or another worktree's is.
---@param call protect.Call
---@param use shell.Use
---@return boolean
local function stays_secret(call, use)
  for _, copy in ipairs(use.remote and {} or call.uses) do
    if copy.command == use.command and copy.from == use.path then
      local p = copy.resolved
      return p ~= nil and secrets.file(p) == "dotenv" and not scratch.holds(p)
    end
  end
  return false
end

---@param call protect.Call
---@param use shell.Use
---@param place protect.Place
local function judge_read(call, use, place)
  local p, command = place.path, use.action == "read" and use.command
  local fate = use.action == "load" and "loaded" or command and output.fate(command, call.commands)
  if use.action == "copy" and use.command.program == "git" and place.kind == "dotenv" then
    if fs.stat(p) and not secrets.in_file(p)[1] then return end
    return decisions.refuse(
      call,
      "protect.secret-stage",
      p,
      "stage %s: it contains secrets. Add it to .gitignore instead."
    )
  end
  if use.action == "copy" and place.kind == "dotenv" and stays_secret(call, use) then
    return decisions.question(
      call,
      "protect.secret-copy",
      p,
      "copying %s: that would put its secrets in another place."
    )
  end
  if fate == "named" and has_only_settings(use, place) then return end
  if not fate or fate == "named" then
    return decisions.refuse(call, "protect.secret-read", p, READING)
  end
  if fate == "tested" or not use.remote and scratch.holds(p) then return end
  -- A shell repeats a line that it cannot run, and only a dotenv file is made to be run.
  if fate == "passed" or place.kind ~= "dotenv" or variables.may_be_shown(use, call.commands) then
    decisions.question(
      call,
      "protect.secret-load",
      p,
      "loading %s: this command may show its secrets."
    )
  end
end

---Whether the command that writes a file takes it from an example.
---@param call protect.Call
---@param use shell.Use
---@return boolean
local function follows_example(call, use)
  if not use.command or use.action == "remove" or use.action == "move" then return false end
  for _, other in ipairs(call.uses) do
    if other.command == use.command and other.reads and other.path == (use.from or other.path) then
      local name = path.basename(other.path):lower()
      local example = name:find("example") or name:find("sample") or name:find("template")
      if example or name:find("%.dist$") or name:find("%.tm?pl$") then return true end
    end
  end
  return false
end

---A call may make a file where there is none. What it fills from an example is not a secret yet.
---@param call protect.Call
---@param use shell.Use
---@param place protect.Place
local function judge_replacing(call, use, place)
  local p, example = place.path, follows_example(call, use)
  local fills = not use.reads and use.action ~= "remove" or call.created[p]
  if (example or fills and place.kind ~= "listed") and existence.is_absent(call, use, p) then
    call.created[p], call.made[p] = true, example or nil
  elseif example and existence.waits_for_absence(use) then
    return
  elseif example and (not use.resolved or existence.is_tested(call, p)) then
    decisions.question(
      call,
      "protect.secret-replace",
      p,
      "writing %s: its secrets would be lost if it exists."
    )
  else
    decisions.refuse(call, "protect.secret-write", p, WRITING)
  end
end

---@param call protect.Call
---@param use shell.Use
---@param place protect.Place
local function judge_write(call, use, place)
  local p, status = place.path, fs.stat(place.path)
  if use.action == "mode" or use.action == "create" and not use.from then
    local makes_folder = use.command and use.command.program == "mkdir"
    if place.stored and not makes_folder then
      decisions.question(
        call,
        "protect.credentials",
        p,
        "changing %s: it is stored with credentials."
      )
    end
  elseif use.remote then
    decisions.question(
      call,
      "protect.secret-replace",
      p,
      "writing %s on another machine: it contains secrets."
    )
  elseif status and use.from and shell.arguments(use.command).flags["-n"] then
    return -- as with `cp -n`, what is there stays
  elseif not place.stored and place.kind ~= "listed" and scratch.holds(p) then
    call.made[p] = use.action == "write" or not status or nil
  elseif place.stored then
    decisions.refuse(call, "protect.secret-write", p, STORED)
  else
    judge_replacing(call, use, place)
  end
end

---@param call protect.Call
---@param use shell.Use
---@param place protect.Place it holds secrets, or lies among credentials
function M.judge(call, use, place)
  if use.action == "test" or M.is_certificate(place, use.remote) then return end
  if use.writes then judge_write(call, use, place) end
  local shown = use.reads and use.action ~= "edit" and place.kind
  if shown and not call.made[place.path] then judge_read(call, use, place) end
end

return M
