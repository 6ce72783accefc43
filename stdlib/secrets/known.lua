-- The secrets that are known by value: those of the hook's environment and of the project's dotenv
-- files. They stay in this process's memory, and no script is handed one. A project may have very
-- many values, so whether one is a secret is decided only when a text contains it.

local dotenv = require("secrets.dotenv")
local files = require("secrets.files")
local filesystem = require("base.filesystem")
local heuristics = require("secrets.heuristics")
local json = require("base.json")
local Needles = require("base.needles")
local percent = require("base.percent")
local process = require("host.process")
local tables = require("base.tables")
local walk = require("secrets.walk")

local MAX_FILE = 1024 * 1024
local SHORTEST = 8
---In a text of this size, a search for each of a few secrets is quicker than one pass for all values.
local LARGE, FEW_VALUES, FEW_SECRETS = 16 * 1024, 2000, 30

---These are no dotenv files, and asking about one costs more than the rest of a usual walk.
local EVERYWHERE = tables.set({ ".git", ".gitignore", ".luarc.json" })
local IDENTIFIES = tables.set({ "USER", "USERNAME", "NAME", "DATABASE" })

---Where a value was found.
---@class secrets.Origin
---@field name string the variable's
---@field label string what it is called there: for a part of a variable's value, such as "password"
---@field next secrets.Origin? another place

---@class secrets.Known
---@field needles base.Needles each spelling of each value
---@field count integer of the values
---@field values table<string, string> by their other spellings
---@field origins table<string, secrets.Origin> by value
---@field published table<string, true> the values of example files
---@field names table<string, string|false> by value, once that is decided
local Known = {}
Known.__index = Known

---@param path string
---@param take fun(name: string, value: string)
local function read_dotenv(path, take)
  local status = filesystem.stat(path) -- a password manager may have put a pipe there
  local readable = status and status.type == "file" and status.size <= MAX_FILE
  dotenv(readable and filesystem.read(path) or "", take)
end

---@param character string
---@return string
local function json_escape(character)
  local code = utf8.len(character) and utf8.codepoint(character)
  return code and code <= 0xFFFF and ("\\u%04x"):format(code) or character
end

---@param character string
---@return string
local function url_escape(character) return ("%%%02X"):format(character:byte()) end

---The other ways in which programs print a value: in a URL, in JSON (and PHP's, Go's and Python's),
---by a shell, in YAML and by Compose.
---@param value string
---@return string[]
local function spellings(value)
  local list = { (value:gsub("[^%w_.~-]", url_escape)), (value:gsub("/", "\\/")) }
  if not value:find("[%c\"'`$&<>\\\x80-\xFF]") then return list end
  local quoted = json.encode(value):sub(2, -2)
  return tables.extend(list, {
    quoted,
    (quoted:gsub("[<>&]", json_escape)),
    (quoted:gsub("[\xC2-\xF4][\x80-\xBF]*", json_escape)),
    (value:gsub('["$`\\]', "\\%0")),
    (value:gsub("'", [['\'']])),
    (value:gsub("'", "''")),
    (value:gsub("%$", "$$")),
  })
end

---@param name string
---@param value string
---@return boolean
local function is_secret(name, value)
  local named = heuristics.secret_name(name)
  if not named then return false end
  if heuristics.ordinary(value) then return heuristics.numeric_password(name, value) end
  return named == "surely" or heuristics.made_up(value)
end

---Visits what may be a secret in a variable: the password of a URL or a connection string, or else
---its whole value and the parts that a program may print alone.
---@param name string
---@param value string
---@param visit fun(name: string, label: string, text: string?)
local function each_part(name, value, visit)
  if not value:find("[:;,=%s]") then return visit(name, name, value) end
  local user, password = value:match("^[%w+:]+://([^:/]*):([^/]+)@")
  if not user then
    user, password = value:match("^([%w_.-]+):(.+)@%l+%(") -- as Go has it for MySQL
  end
  if password and password ~= user then
    local decoded = percent.decode(password)
    visit(name, "password", password)
    visit(name, "password", not decoded:find("\0", 1, true) and decoded or nil)
  end
  visit(name, "key", value:match("^https?://([^:/@]+)@git"))
  for field, at in (value:find("[=:][^=]") and value or ""):gmatch("%f[%w_]([%w_]+)()") do
    visit(name, field, value:match('^=([^%s;&"]+)', at) or value:match('^":%s*"([^"]+)', at))
  end
  if password then return end
  visit(name, name, value)
  if not value:find("[ :,\n]") or not is_secret(name, value) then return end
  visit(name, "key", value:match("^%w+[ :](%S+)$")) -- after `Bearer`, or a user
  for part in (value:find("^[^{].*[,\n]") and value or ""):gmatch("[^,\n]+") do
    visit(name, "key", part)
  end
end

---Whether a variable's value is a secret, or has one in it.
---@param name string
---@param value string
---@return boolean
function Known.holds_secret(name, value)
  local found = false
  each_part(
    name,
    value,
    function(_, label, text) found = found or text ~= nil and is_secret(label, text) end
  )
  return found
end

---@param roots string[] the project's folders
---@param cwd string resolved
---@return secrets.Known
function Known.learn(roots, cwd)
  local needles, values, origins, published, count = Needles.new(SHORTEST), {}, {}, {}, 0
  local function add(name, label, value)
    if not value or #value < SHORTEST then return end
    local earlier = origins[value]
    if earlier and earlier.label == label then return end
    origins[value] = { name = name, label = label, next = earlier }
    if earlier then return end
    count = count + 1
    needles:add(value)
    if not value:find("[^%w_.~-]") then return end
    for _, spelling in ipairs(spellings(value)) do
      needles:add(spelling)
      values[spelling] = value
    end
  end
  local function add_published(_, label, value)
    if value and is_secret(label, value) then published[value] = true end
  end
  local function learn(name, value) each_part(name, value, add) end
  local function publish(name, value) each_part(name, value, add_published) end

  walk(roots, cwd, function(folder, name)
    if not (name:byte() == 46 or name:find("env", 1, true)) or EVERYWHERE[name] then return end
    local path = folder .. "/" .. name
    if files.kind(path) == "dotenv" then return read_dotenv(path, learn) end
    if files.is_example(name) then read_dotenv(path, publish) end
  end)
  for _, variable in ipairs(process.environ()) do
    learn(variable:match("^([^=]*)=?(.*)"))
  end
  return setmetatable({
    needles = needles,
    count = count,
    values = values,
    origins = origins,
    published = published,
    names = {},
  }, Known)
end

---@param value string
---@param origin secrets.Origin?
---@return string|false # the first variable in which it is a secret
local function decide(value, origin)
  local name = false ---@type string|false
  while origin do
    if is_secret(origin.label, value) then
      name = origin.name
    elseif IDENTIFIES[origin.label:match("%u*$")] and not heuristics.made_up(value) then
      return false -- a password that is also the user's name, or the database's, is a development setup's
    end
    origin = origin.next
  end
  return name
end

---@param spelling string
---@return string? # the name of the variable whose secret that is
function Known:name_of(spelling)
  local value = self.origins[spelling] and spelling or self.values[spelling]
  if not value or self.published[value] then return nil end
  if self.names[value] == nil then self.names[value] = decide(value, self.origins[value]) end
  return self.names[value] or nil
end

---@return string[]? # the spellings of all the secrets, if they are few
function Known:few_secrets()
  if self.count > FEW_VALUES then return nil end
  local list = {}
  for spelling in pairs(self.needles.set) do
    list[#list + 1] = self:name_of(spelling) and spelling
  end
  return #list <= FEW_SECRETS and list or nil
end

---Visits each secret in a text.
---@param text string
---@param visit fun(name: string, from: integer, to: integer)
function Known:each(text, visit)
  local function found(spelling, from)
    local name = self:name_of(spelling)
    if name then visit(name, from, from + #spelling - 1) end
  end
  local few = #text >= LARGE and self:few_secrets()
  if not few then return self.needles:each(text, found) end
  for _, spelling in ipairs(few) do
    local from = text:find(spelling, 1, true)
    while from do
      found(spelling, from)
      from = text:find(spelling, from + #spelling, true)
    end
  end
end

return Known ---@lazy
