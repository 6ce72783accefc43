-- What a call does to a repository through its host: by gh or glab, the host's API, or an MCP tool.

local arguments = require("shell.programs.arguments")
local run = require("runtime.run")
local script_files = require("calls.script_files")
local tables = require("base.tables")

local M = {}

---@class tool.HostedEffect
---@field action "write"|"merge"|"unprotect"|"publish"
---@field branch string? that it writes or merges into, as a shape; nil is the default branch
---@field command shell.Command? nil for the tool's own

---@class calls.ApiRequest
---@field method string in capitals
---@field path string a shape
---@field fields table<string, string> shapes

local UNKNOWN = "\0"
local MERGE = { action = "merge", branch = UNKNOWN } -- only the host knows a pull request's base
local UNPROTECT, PUBLISH = { action = "unprotect" }, { action = "publish" }

-- stylua: ignore
local MUTATIONS = {
  mergePullRequest = MERGE, enablePullRequestAutoMerge = MERGE, enqueuePullRequest = MERGE, mergeBranch = MERGE,
  createCommitOnBranch = { action = "write", branch = UNKNOWN }, updateRef = { action = "write", branch = UNKNOWN },
  deleteRef = { action = "write", branch = UNKNOWN }, deleteBranchProtectionRule = UNPROTECT,
  updateBranchProtectionRule = UNPROTECT, deleteRepositoryRuleset = UNPROTECT, updateRepositoryRuleset = UNPROTECT,
}

---@param fields table<string, any>
---@return table? # the effect of changing these settings of a repository
local function of_settings(fields)
  if fields.visibility == "public" or tostring(fields.private) == "false" then return PUBLISH end
  return fields.default_branch and UNPROTECT or nil
end

---@param request calls.ApiRequest
---@return table?
local function of_request(request)
  local path, fields = "/" .. request.path:gsub("%?.*", ""):gsub("%%2[Ff]", "/"), request.fields
  if request.method == "GET" or request.method == "HEAD" then return nil end
  if path:find("/graphql$") then
    for name in (fields.query or ""):gmatch("(%a+)%s*%(") do
      if MUTATIONS[name] then return MUTATIONS[name] end
    end
    return nil
  end
  if
    path:find("/contents/")
    or path:find("/repository/files/")
    or path:find("/repository/commits$")
  then
    return { action = "write", branch = fields.branch }
  end
  if
    path:find("/rulesets")
    or path:find("/branches/.*/protection")
    or path:find("/protected_branches")
  then
    local adds = path:find("/rulesets$")
      or path:find("/enforce_admins$")
      or path:find("/required_signatures$")
    return not (adds and request.method == "POST") and UNPROTECT or nil
  end
  if path:find("/pulls/[^/]+/merge$") or path:find("/merge_requests/[^/]+/merge$") then
    return MERGE
  end
  if path:find("/merges$") then return { action = "merge", branch = fields.base or UNKNOWN } end
  local branch = path:match("/git/refs/heads/(.+)") or path:match("/branches/(.+)/rename$")
  if branch then return { action = "write", branch = branch } end
  local is_repository = path:find("/repos/[^/]+/?[^/]*/?$") or path:find("/projects/[^/]+$")
  return is_repository and of_settings(fields) or nil
end

---Adds the fields of a JSON text, which may have unknown parts, or of a form.
---@param fields table<string, string>
---@param text string
local function add_body(fields, text)
  for name, value in text:gmatch('"([%w_]+)"%s*:%s*"?([^",}%s]*)') do
    fields[name] = fields[name] or value
  end
  for name, value in ("&" .. text):gmatch("&([%w_]+)=([^&]*)") do
    fields[name] = value
  end
  fields.query = fields.query and text
end

---@param call calls.Call
---@param reading shell.Reading
---@param effects tool.Effects
---@return table<string, string> fields
---@return boolean has_body
local function fields_of(call, reading, effects)
  local fields, command = {}, reading.command
  local has_body = reading.flags["--input"] ~= nil
  for _, option in ipairs(command.program == "curl" and { "-d", "--data-raw" } or { "-f", "-F" }) do
    for _, word in ipairs(arguments.values(reading, option)) do
      add_body(fields, word.shape or word.text)
      has_body = true
    end
  end
  local body = command.stdin and command.stdin.body
  if body then add_body(fields, body.shape or body.text) end
  for _, use in ipairs(has_body and effects.files or {}) do
    if use.command == command and use.reads then
      add_body(fields, script_files.text_of(call, use.path) or "")
    end
  end
  return fields, has_body
end

---@param reading shell.Reading
---@return table?
local function of_subcommand(reading)
  local flags, name = reading.flags, table.concat(reading.subcommand, " ")
  if name == "pr merge" or name == "mr merge" or name == "mr accept" then
    return not flags["--disable-auto"] and MERGE or nil
  elseif name == "repo edit" or name == "repo update" then
    local visibility = flags["--visibility"]
    local is_unknown = type(visibility) == "string" and visibility:find("[$`]")
    return of_settings({
      visibility = is_unknown and "public" or visibility,
      default_branch = flags["--default-branch"],
    })
  elseif name == "repo create" or name == "repo new" then
    return flags["--public"] and (flags["--source"] or flags["-s"] or flags["--push"]) and PUBLISH
      or nil
  end
  local forces = name == "repo sync" and flags["--force"] and reading.operands[1]
  return forces and { action = "write", branch = flags["--branch"] or flags["-b"] } or nil
end

---@param call calls.Call
---@param command shell.Command
---@param effects tool.Effects
---@return table?
local function of_command(call, command, effects)
  local reading, path = arguments.read(command), nil
  if reading.flags["--help"] then return nil end
  if command.program == "curl" then
    for _, request in ipairs(effects.network) do
      local is_api = request.host == "api.github.com" or request.path:find("^/api/v[34]/")
      path = request.command == command and is_api and request.path or path
    end
  elseif reading.subcommand[1] == "api" then
    local word = arguments.words(reading)[1]
    path = word and (word.shape or word.text)
  else
    return of_subcommand(reading)
  end
  if not path then return nil end
  local fields, has_body = fields_of(call, reading, effects)
  local method = tostring(reading.flags["-X"] or has_body and "POST" or "GET"):upper()
  return of_request({ method = method, path = path, fields = fields })
end

local WRITING_TOOLS =
  tables.set({ "push_files", "create_or_update_file", "delete_file", "create_commit" })

---@param input table
---@param tool string its name
---@return table?
local function of_tool(input, tool)
  local name = tool:lower():match("^mcp__.*__(.*)") or ""
  if not (input.repo or input.project_id) then return nil end
  if WRITING_TOOLS[name] then
    return { action = "write", branch = type(input.branch) == "string" and input.branch or nil }
  end
  if name:find("^merge_") or name:find("auto_?merge") and not name:find("disable") then
    return MERGE
  end
  local changes = name:find("^update_")
    or name:find("^delete_")
    or name:find("^remove_")
    or name:find("^edit_")
  if changes and (name:find("protection") or name:find("ruleset")) then return UNPROTECT end
  return changes and name:find("_repo%l*$") and of_settings(input) or nil
end

---@param call calls.Call
---@param senders shell.Command[]
---@param effects tool.Effects
---@return tool.HostedEffect[]
function M.of(call, senders, effects)
  local list = {}
  local function add(effect, command)
    if not effect then return end
    local branch = effect.branch
      and effect.branch:gsub("^refs/heads/", ""):gsub("{branch}", UNKNOWN)
    list[#list + 1] = { action = effect.action, branch = branch, command = command }
  end
  if call.tool.is_unknown and type(call.input) == "table" then
    for _, name in ipairs(run.event.tool_aliases or { run.event.tool_name }) do
      if not list[1] then add(of_tool(call.input, name)) end
    end
  end
  for _, command in ipairs(senders) do
    local program = command.program
    if program == "gh" or program == "glab" or program == "curl" then
      add(of_command(call, command, effects), command)
    end
  end
  return list
end

return M ---@lazy
