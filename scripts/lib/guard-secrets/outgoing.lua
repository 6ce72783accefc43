-- What guard-secrets says about secrets that would leave the machine, or enter Git's history.

local fs = require("fs")
local path = require("path")
local secrets = require("secrets")
local services = require("guard-secrets.services")
local shell = require("shell")
local tool = require("tool")

local M = {}

local MAX_NEW_FILES = 1000 -- that are searched though their names are not those of secrets

---What the team has exempted.
---@class secrets.Exempt
---@field texts fun(): string[]?
---@field covers fun(path: string): boolean

---@param p string
---@param names boolean whether a name in front of a value counts
---@param exempt secrets.Exempt
---@return string? # the kind of a credential that the file holds
local function held_in(p, names, exempt)
  local how = { names = names or secrets.file(p) ~= nil }
  if not secrets.in_file(p, how)[1] or exempt.covers(p) then return nil end
  how.exempt = exempt.texts()
  return secrets.in_file(p, how)[1]
end

---@param sent tool.Sent
---@param exempt secrets.Exempt
---@return string? # a description of a file with secrets, which is that one or lies in that folder
local function secret_file(sent, exempt)
  local top = sent.file --[[@as string]]
  if not shell.is_known(top) then return nil end
  local is_folder = (fs.stat(top) or {}).type == "directory"
  for _, p in ipairs(is_folder and secrets.below(top) or { top }) do
    local is_left_out = is_folder and sent.except and path.matches(p, sent.except)
    local kind = not is_left_out and held_in(p, true, exempt)
    if kind then return ("a credential (%s) in %s"):format(kind, p) end
  end
end

---@param sent tool.Sent
---@param exempt secrets.Exempt
---@return string? # a description of the secret in it, unless that is used as it is meant to be
local function secret_in(sent, exempt)
  if sent.environment then return "all the environment variables" end
  if sent.file then return secret_file(sent, exempt) end
  if sent.store then
    return not services.expect(sent, sent.store) and "a secret from " .. sent.store or nil
  end
  if sent.variable then
    if not secrets.variable(sent.variable) or services.expect(sent, sent.variable) then
      return nil
    end
    for _, name in ipairs(exempt.texts() or {}) do
      if name == sent.variable then return nil end
    end
    return "the value of " .. sent.variable
  end
  if not secrets.find(sent.text, { names = false })[1] then return nil end
  for _, finding in ipairs(secrets.find(sent.text, { names = false, exempt = exempt.texts() })) do
    local is_own_address = finding.kind == "password in a URL" and sent.as ~= "post"
    if not (is_own_address or services.expect(sent, finding.kind)) then
      return ("a credential (%s)"):format(finding.kind)
    end
  end
end

---@param sent tool.Sent
---@param what string
---@return string
local function reason_for(sent, what)
  local host = shell.is_known(sent.hosts[1]) and sent.hosts[1] or "another machine"
  if sent.as == "site" then
    return ("it would serve %s to the network. Listen on 127.0.0.1, or serve another folder."):format(
      what
    )
  elseif sent.as ~= "post" then
    return ("it would send %s to %s."):format(what, host)
  end
  local hint = sent.variable or sent.environment
  return ("it would put %s where others can read it.%s"):format(
    what,
    hint and " If a quoted text was meant literally, use single quotes." or ""
  )
end

---@param sent tool.Sent
---@param exempt secrets.Exempt
---@return string? # why to ask
function M.sending(sent, exempt)
  local what = secret_in(sent, exempt)
  return what and reason_for(sent, what)
end

---A tracked file is in the history already, so it is searched only if its name is that of a secret.
---@param effect tool.GitEffect
---@param exempt secrets.Exempt
---@return string? why to ask
---@return string[]? paths of the files with credentials
function M.staging(effect, exempt)
  local searched, why, paths = 0, nil, {}
  for _, file in ipairs(effect.staged()) do
    local is_ordinary = file.is_new and searched < MAX_NEW_FILES and not tool.late()
    searched = searched + (is_ordinary and 1 or 0)
    local kind = (is_ordinary or secrets.file(file.path))
      and held_in(file.path, file.is_named, exempt)
    if kind then
      why = why
        or ("it would put a credential (%s) in %s into Git's history. Take it out of the file, or \z
        add the file to .gitignore."):format(kind, file.path)
      paths[#paths + 1] = file.path
    end
  end
  return why, paths
end

return M
