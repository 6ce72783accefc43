-- The addresses that a call reaches. A host that two programs could read in two ways is not guessed.

local arguments = require("shell.programs.arguments")
local git_settings = require("base.git_settings")
local is_known = require("base.is_known")
local lookup = require("shell.programs.lookup")
local place = require("shell.eval.place")
local repositories = require("base.repository")
local tables = require("base.tables")
local uses_of = require("shell.files.uses")

---@class tool.URL
---@field scheme string in lower case
---@field host string in lower case, without a final dot or the brackets of IPv6
---@field port integer? as given, or else the scheme's
---@field path string without query and fragment; a shape

---@class calls.URLs
---@field list tool.URL[]
---@field commands table<tool.URL, shell.Command> the one that reaches each
---@field current shell.Command?
---@field unknown tool.Unknown[]
local URLs = {}
URLs.__index = URLs

local PORTS = {
  http = 80,
  https = 443,
  ws = 80,
  wss = 443,
  ftp = 21,
  ssh = 22,
  sftp = 22,
  git = 9418,
  rsync = 873,
}
local PROXIES = { "http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY" }
local SCHEME = "^(%a[%w+.-]*)://"

---@return calls.URLs
function URLs.new() return setmetatable({ list = {}, commands = {}, unknown = {} }, URLs) end

---Marks the list as incomplete.
---@param address string? as written, if it is one whose host cannot be determined
function URLs:add_unknown(address)
  local why = address and "a host cannot be determined" or "a program may reach other hosts"
  table.insert(
    self.unknown,
    { about = "network", why = why, address = address, command = self.current }
  )
end

---@param authority string
---@return string? host
---@return string? port
local function host_of(authority)
  local user, rest = authority:match("^([^@]*)@(.*)$")
  if user and user:find("[\\%s]") then return nil end
  local host, port = (rest or authority):match("^%[([%x:.]+)%]:?(%d*)$")
  if not host then
    host, port = (rest or authority):match("^([%w_.\x80-\xFF-]+):?(%d*)$")
  end
  return host and host:lower():match("^(.-)%.?$"), port
end

---@param shape string an address
---@param scheme string where it has none
---@param text string? as written
function URLs:add(shape, scheme, text)
  local given, rest = shape:match(SCHEME .. "(.*)")
  scheme = (given or scheme):lower():match("[^+]*$") -- git+https
  if scheme == "file" then return end
  local authority, path = (rest or shape):match("^([^/?#]*)([^?#]*)")
  local host, port = host_of(authority)
  -- What is unknown before an @ may hold a slash, and a host of its own.
  local is_unknown = not is_known(authority) and not authority:find("^[^\0]*:[^:]*@[^\0]*$")
  if not host or is_unknown or not given and authority:find(":$") then
    return self:add_unknown(text or shape)
  end
  local number = math.tointeger(tonumber(port)) or PORTS[scheme]
  table.insert(
    self.list,
    { scheme = scheme, host = host, port = number, path = path == "" and "/" or path }
  )
  self.commands[self.list[#self.list]] = self.current
end

---@param word shell.Word
---@param scheme string
function URLs:word(word, scheme) self:add(word.shape or word.text, scheme, word.text) end

---An address as scp has it, `host:path`, or a URL. Anything else is a local path.
---@param word shell.Word
function URLs:remote(word)
  local shape = word.shape or word.text
  local host, path = shape:match("^([^/:]+):(.*)")
  if shape:find(SCHEME) then
    self:word(word, "ssh")
  elseif host then
    self:add(host .. "/" .. path:gsub("^/", ""), "ssh", word.text)
  end
end

---Whether a program reaches no other machine, as none does whose files are all known.
---@param command shell.Command
---@return boolean
local function stays_here(command)
  local _, unknown = uses_of(command)
  return not (unknown.reads or unknown.writes)
end

---By the `reaches` of a record.
---@type table<string, fun(urls: calls.URLs, reading: shell.Reading, words: shell.Word[])>
local FETCHERS = {}

function FETCHERS.curl(urls, reading, words)
  for i, word in ipairs(words) do
    local value = arguments.may_be_value(reading, reading.at[i]) and not word.text:find("[.:$]")
    if not value or #words == 1 then urls:word(word, "http") end
  end
  for _, name in ipairs(reading.record.addresses or {}) do
    for _, word in ipairs(arguments.values(reading, name)) do
      if word.text ~= "" then urls:word(word, "http") end
    end
  end
  for _, name in ipairs(PROXIES) do
    local proxy = reading.command.env[name]
    if proxy ~= nil and proxy ~= "" then urls:add(proxy or "\0", "http", "$" .. name) end
  end
  for _, name in ipairs(reading.record.detours) do
    if reading.flags[name] then urls:add_unknown(("%s %s"):format(reading.command.name, name)) end
  end
end

---HTTPie and its like: a method may come first, and `:3000/x` is on localhost.
function FETCHERS.http(urls, reading, words)
  for i, word in ipairs(words) do
    local value = words[i + 1]
      and arguments.may_be_value(reading, reading.at[i])
      and not word.text:find("[./]")
    if not word.text:find("^%u+$") and not value then
      local shape = (word.shape or word.text):gsub("^:%f[%d]", "localhost:"):gsub("^:", "localhost")
      return urls:add(shape, reading.command.name:find("s$") and "https" or "http", word.text)
    end
  end
end

function FETCHERS.ssh(urls, reading, words)
  for _, option in ipairs(arguments.values(reading, "-o")) do
    local name = option.text:lower()
    if name:find("^hostname") or name:find("^proxy") then
      urls:add_unknown("ssh -o " .. option.text)
    end
  end
  for _, jumps in ipairs(arguments.values(reading, "-J")) do
    for jump in (jumps.shape or jumps.text):gmatch("[^,]+") do
      urls:add(jump, "ssh", jumps.text)
    end
  end
  local port = tonumber(reading.flags["-p"]) and ":" .. reading.flags["-p"] or ""
  if words[1] then urls:add((words[1].shape or words[1].text) .. port, "ssh", words[1].text) end
end

function FETCHERS.scp(urls, _, words)
  for _, word in ipairs(words) do
    urls:remote(word)
  end
end

function FETCHERS.sftp(urls, _, words)
  local word = words[#words]
  if word and word.text:find(":") then return urls:remote(word) end
  if word then urls:word(word, "ssh") end
end

---The host appears before the port, which is last.
function FETCHERS.nc(urls, reading, words)
  local needs_port = reading.command.program ~= "telnet"
  local port = words[2]
    and (needs_port or words[#words].text:find("^%d"))
    and table.remove(words).text
  local host = not reading.flags["-l"] and not reading.flags["-U"] and words[#words]
  if host then
    urls:add((host.shape or host.text) .. (tonumber(port) and ":" .. port or ""), "tcp", host.text)
  end
end

function FETCHERS.socat(urls, _, words)
  for _, word in ipairs(words) do
    local kind, address = (word.shape or word.text):match("^([%w-]+):([^,]+:[^,]+)")
    if kind and not kind:lower():find("^exec") then urls:add(address, "tcp", word.text) end
  end
  urls:add_unknown()
end

local REACHING = tables.set({ "clone", "fetch", "pull", "push", "ls-remote" })
local NAMING = tables.set({ "remote", "submodule" })

---The addresses of a remote that the repository knows by name; with none, of all that it knows.
---@param reading shell.Reading
---@param name string?
---@return string[]
local function remote_addresses(reading, name)
  local folder, addresses = place.within(reading), {}
  local repository = is_known(folder) and repositories.find(folder)
  local settings = repository and git_settings.read(repository) or {}
  for _, key in ipairs(tables.keys(settings)) do
    local remote, kind = key:match("^remote%.(.+)%.(%l*)url$")
    if
      remote
      and remote == (name or remote)
      and (kind == "" or reading.subcommand[1] == "push")
    then
      tables.extend(addresses, settings[key])
    end
  end
  return addresses
end

function FETCHERS.git(urls, reading, words)
  local action = reading.subcommand[1]
  if NAMING[action] then
    urls:add_unknown()
    return FETCHERS.scp(urls, reading, words)
  end
  if not REACHING[action] then
    if not stays_here(reading.command) then urls:add_unknown() end
    return
  end
  local word = arguments.values(reading, "--repo")[1] or words[1]
  if word and word.text:find(":") then return urls:remote(word) end
  if word and not word.known and not word.shape:find("^[./]") then
    return urls:add_unknown(word.text)
  end
  local addresses = action ~= "clone" and remote_addresses(reading, word and word.text) or {}
  if not addresses[1] and action ~= "clone" then urls:add_unknown() end
  for _, address in ipairs(addresses) do
    urls:remote({
      text = "the remote " .. (word and word.text or ""),
      shape = address,
      known = false,
    })
  end
end

---Signs that a one-liner fetches the URLs in it.
-- stylua: ignore
local FETCHING_CODE = {
  "urlopen", "urlretrieve", "requests%.", "httpx", "fetch ?%(", "axios", "https?['\"]?%)?%.get",
  "https?%.request", "Net::HTTP", "LWP", "URI%.open", "file_get_contents",
}

---A program that luahook does not know is taken to reach the URLs that it is given.
---@param command shell.Command
function URLs:guess(command)
  self:add_unknown()
  for i = 2, #command.words do
    local word = command.words[i]
    local address = (word.shape or word.text)
      :gsub("^%-[%w-]+=", "")
      :gsub("^[%w._-]+ ?@ ?%f[%a]", "")
    if address:find(SCHEME .. "%S*$") then self:add(address, "", word.text) end
  end
  local code = command.inline and (command.inline.code.shape or command.inline.code.text) or ""
  for _, sign in ipairs(FETCHING_CODE) do
    if code:find(sign) then
      for address in code:gmatch("%f[%a]https?://[^%s'\"`]+") do
        self:add(address, "")
      end
      return
    end
  end
end

---@param command shell.Command
function URLs:command(command)
  for _, redirect in ipairs(command.redirects) do
    local scheme, host, port = (redirect.file or { text = "" }).text:match(
      "^/dev/([tu][cd]p)/([^/]+)/(.+)"
    )
    if scheme then self:add(host .. ":" .. port, scheme) end
  end
  if command.name == "" or command.calls_function then return end
  local fetcher = FETCHERS[(lookup.record(command.program) or {}).reaches]
  if fetcher then
    local reading = arguments.read(command)
    return fetcher(self, reading, arguments.words(reading))
  end
  if not stays_here(command) then self:guess(command) end
end

return URLs ---@lazy
