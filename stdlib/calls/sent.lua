-- What a call sends to other machines: in a request, in a post, or by serving a folder.

local arguments = require("shell.programs.arguments")
local heuristics = require("secrets.heuristics")
local lookup = require("shell.programs.lookup")
local place = require("shell.eval.place")
local run = require("runtime.run")
local sources = require("calls.sources")
local tables = require("base.tables")
local traits = require("shell.programs.traits")

local M = {}

---@class tool.Sent: calls.Source
---@field command shell.Command? the one that sends it; nil for the tool itself
---@field hosts string[] "\0" is one that is unknown. For an MCP tool, the server's name.
---@field as tool.SentAs
---@field except string[]? globs for the files of a folder that are left out

---@alias tool.SentAs
---| "login" # it says who is asking, as an Authorization header does
---| "field" # a field or a parameter that is named like a credential
---| "address" # another part of a URL
---| "content"
---| "post" # content for others to read
---| "site" # a folder that is served

local UNKNOWN = "\0"
local LOGIN_PATHS = { "token", "login", "signin", "sign_in", "oauth", "session", "/auth" }
-- stylua: ignore
local POSTING = tables.set({
  "add", "comment", "create", "edit", "post", "publish", "push", "reply", "send", "submit", "update", "upload", "write",
})

---@param name string
---@return boolean
local function names_credential(name)
  return heuristics.secret_name(name) ~= nil
    or name:lower():find("^cookie") ~= nil
    or name == "appid"
end

---Whether each unknown part of a text is the value of a field that is named like a credential; or,
---if all of it is known, whether it has such a field.
---@param shape string
---@return boolean
local function has_credential_field(shape)
  local pattern = shape:find(UNKNOWN, 1, true) and "[\"' ]*[=:][\"' ]*\0" or "[\"']?[=:]"
  for name in shape:gmatch("%f[%w_-]([%w_-]+)" .. pattern) do
    if names_credential(name) then return true end
  end
  return false
end

---@param word shell.Word
---@param option string? the one whose value it is
---@param record shell.Record
---@return tool.SentAs
local function role_of(word, option, record)
  local shape = word.shape or word.text
  local header = shape:gsub("^%-H", ""):gsub("^%-%-header=", ""):match("^([%w-]+):")
  if tables.set(record.authenticates or {})[option] or header and names_credential(header) then
    return "login"
  end
  local is_address = (record.reaches == "curl" or record.reaches == "http")
    and (option or "--url") == "--url"
  -- An address may be a credential itself, as a webhook's is.
  if shape:find("^%a+://[^/]*\0[^/]*@") or is_address and shape:find("^\0[^\0]*$") then
    return "login"
  end
  if has_credential_field(shape) then return "field" end
  return (shape:find("^%a+://") or not option and shape:find("^\0")) and "address" or "content"
end

---The other machines that a command reaches.
---@param command shell.Command
---@param effects tool.Effects
---@return string[] hosts
---@return boolean logs_in whether its address is that of a login
local function hosts_of(command, effects)
  local hosts, logs_in = {}, false
  for _, request in ipairs(effects.network) do
    if request.command == command and not heuristics.is_loopback(request.host) then
      hosts[#hosts + 1] = request.host
      for _, part in ipairs(LOGIN_PATHS) do
        logs_in = logs_in or request.path:lower():find(part, 1, true) ~= nil
      end
    end
  end
  for _, item in ipairs(effects.unknown) do
    local is_local = item.address
      and (item.address:find("//localhost") or item.address:find("//127%."))
    hosts[#hosts + 1] = item.command == command and item.address and not is_local and UNKNOWN or nil
  end
  return hosts, logs_in
end

---@param reading shell.Reading
---@return string? # the folder that it serves to other machines
local function served_folder(reading)
  local server, flags = reading.record.serves, reading.flags
  if not server or server.with and not flags[server.with] or flags["--help"] then return nil end
  if server.named and flags[server.with] ~= server.named then return nil end
  local host = tostring(flags[server.address]):gsub("^tcp://", ""):gsub("([^:]):%d+$", "%1")
  if heuristics.is_loopback(host) and host ~= "0.0.0.0" then return nil end
  local folder = server.folder
  local word = type(folder) == "number" and arguments.words(reading)[folder]
    or table.remove(arguments.values(reading, folder --[[@as string?]]))
    or place.here()
  return place.of(word.shape or word.text, reading.command.place)
end

---The globs that leave files out, also those of the commands whose output it sends.
---@param command shell.Command
---@return string[]
local function exclusions(command)
  local option, globs = (lookup.record(command.program) or {}).excludes, {}
  for i, word in ipairs(option and arguments.values(arguments.read(command), option) or {}) do
    globs[i] = word.text
  end
  return globs
end

---@param list tool.Sent[]
---@param command shell.Command
---@param effects tool.Effects
local function add_command(list, command, effects)
  local record, reading = lookup.record(command.program), arguments.read(command)
  local posts, uploads = traits.has(command, "posts"), traits.has(command, "uploads")
  local hosts, logs_in = hosts_of(command, effects)
  local function add(as)
    as = posts and as ~= "login" and "post" or logs_in and as == "field" and "login" or as
    return function(source)
      source.except = source.file and exclusions(source.reader or command)
      source.command, source.hosts, source.as, source.reader = command, hosts, as, nil
      list[#list + 1] = source
    end
  end

  local folder = not command.remote and served_folder(reading)
  if posts or uploads or folder then hosts[#hosts + 1] = UNKNOWN end
  if folder then return add("site")({ file = folder }) end
  if not hosts[1] then return end
  local trace, options, roles = sources.new(effects), {}, {}
  for _, given in ipairs(reading.given) do
    options[given.at] = given.value and given.name
  end
  local sends_words = posts
    or command.inline
    or record and record.reaches and record.reaches ~= "scp"
  for i = 2, sends_words and #command.words or 0 do
    local word = command.words[i]
    roles[word.text] = role_of(word, options[i], reading.record)
    trace:word(word, command, add(roles[word.text]))
  end
  trace:files(command, add("content"), function(use) return roles[use.word.text] ~= "login" end)
  local body = command.stdin and command.stdin.body
  trace:input(
    command,
    add(body and has_credential_field(body.shape or body.text) and "field" or "content")
  )
  if not sends_words or command.inline then trace:printed(command, add("content")) end
end

---Sorts the strings of a tool's input by whether their fields are named like credentials.
---@param value any
---@param texts table<boolean, string[]>
---@param is_login boolean
local function gather(value, texts, is_login)
  if type(value) == "string" then return table.insert(texts[is_login], value) end
  for key, item in pairs(type(value) == "table" and value or {}) do
    gather(item, texts, type(key) == "string" and names_credential(key))
  end
end

---@param list tool.Sent[]
---@param call calls.Call
---@param effects tool.Effects
local function add_tool(list, call, effects)
  local server, name = run.event.tool_name:match("^mcp__(.*)__(.*)")
  local hosts, as, texts = { server }, "content", { [true] = {}, [false] = {} }
  for word in (name or ""):gmatch("%a%l*") do
    as = POSTING[word:lower()] and "post" or as
  end
  for _, request in ipairs(effects.network) do
    if heuristics.is_loopback(request.host) then return end
    hosts[#hosts + 1], as = request.host, as == "post" and as or "address"
  end
  hosts[1] = hosts[1] or call.tool.query and UNKNOWN or nil
  for _, use in ipairs(hosts[1] and effects.files or {}) do
    if as == "post" and not use.writes then
      table.insert(list, { hosts = hosts, as = as, file = use.path })
    end
  end
  gather(hosts[1] and call.input, texts, false)
  for _, is_login in ipairs({ false, true }) do
    local text = table.concat(texts[is_login], "\n")
    list[#list + 1] = text ~= "" and { hosts = hosts, as = is_login and "login" or as, text = text }
      or nil
  end
end

---@param call calls.Call
---@param senders shell.Command[]
---@param effects tool.Effects
---@return tool.Sent[]
function M.of(call, senders, effects)
  local list = {}
  if not call.text then add_tool(list, call, effects) end
  for _, command in ipairs(senders) do
    add_command(list, command, effects)
  end
  return list
end

return M ---@lazy
