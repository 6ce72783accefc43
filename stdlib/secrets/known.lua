-- The secrets that are known by value: those of the hook's environment and of the project's dotenv
-- files. They stay in this process's memory, and no script is handed one.

local dotenv = require("secrets.dotenv")
local file = require("host.file")
local files = require("secrets.files")
local filesystem = require("base.filesystem")
local json = require("base.json")
local heuristics = require("secrets.heuristics")
local pathname = require("base.pathname")
local process = require("host.process")
local tables = require("base.tables")

local M = {}

local MAX_DEPTH, MAX_FOLDERS = 4, 250 -- how far dotenv files are looked for
local MAX_PACKAGES = 1000 -- the same for those in WORKSPACES, which other folders must not crowd out
local MAX_FILE = 1024 * 1024

-- stylua: ignore
local NOT_THE_PROJECTS = tables.set({
  ".git", "node_modules", "vendor", ".venv", "venv", "__pycache__", "target", "dist", "build", ".next",
  ".cache", "fixtures", "testdata", "luahook-types",
})
---Where a monorepo has its packages. Elsewhere a name with a dot is taken for a file's.
local WORKSPACES = tables.set({ "apps", "packages", "services", "sites" })
---These are no dotenv files, and asking about one costs more than the rest of a usual walk.
local EVERYWHERE = tables.set({ ".claude", ".git", ".github", ".gitignore", ".luarc.json" })
local IDENTIFIES = tables.set({ "USER", "USERNAME", "NAME", "DATABASE" })

---@alias secrets.Known table<string, string> from each spelling of a value to its variable's name

---The folders from each root down to `cwd`, and then the others, the nearest first.
---@param roots string[]
---@param cwd string
---@param visit fun(path: string, name: string) gets each entry of each
local function walk(roots, cwd, visit)
  local queue, depths = {}, {}
  local function add(folder, depth)
    if depths[folder] then return end
    queue[#queue + 1], depths[folder] = folder, depth
  end
  for _, root in ipairs(roots) do
    local folder = root
    add(root, 0)
    for name in (pathname.below(cwd, root) or ""):gmatch("[^/]+") do
      folder = folder .. "/" .. name
      add(folder, 1)
    end
  end
  for _, folder in ipairs(queue) do
    local names = not file.readlink(folder) and filesystem.list(folder)
    local holds_packages = WORKSPACES[pathname.basename(folder)]
    for _, name in ipairs(names or {}) do
      visit(folder .. "/" .. name, name)
      local room = depths[folder] < MAX_DEPTH
        and #queue < (holds_packages and MAX_PACKAGES or MAX_FOLDERS)
      local may_be_folder = holds_packages or not name:find(".", 2, true)
      if room and may_be_folder and not NOT_THE_PROJECTS[name] then
        add(folder .. "/" .. name, depths[folder] + 1)
      end
    end
  end
end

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

---A value as programs print it: plain, in JSON (and Go's, and Python's), in a URL, by a shell, in
---YAML and by Compose.
---@param value string
---@return string[]
local function spellings(value)
  local quoted = json.encode(value):sub(2, -2)
  return {
    value,
    quoted,
    (quoted:gsub("[<>&]", json_escape)),
    (quoted:gsub("[\xC2-\xF4][\x80-\xBF]*", json_escape)),
    (value:gsub("[^%w_.~-]", function(c) return ("%%%02X"):format(c:byte()) end)),
    (value:gsub('["$`\\]', "\\%0")),
    (value:gsub("'", [['\'']])),
    (value:gsub("'", "''")),
    (value:gsub("%$", "$$")),
  }
end

---@param name string
---@param value string
---@return boolean
local function is_secret(name, value)
  local named = heuristics.secret_name(name)
  if not named or heuristics.ordinary(value) then return false end
  return named == "surely" or heuristics.made_up(value)
end

---The secrets in a variable: the password of a URL or a connection string, or else its whole value
---and the parts that a program may print alone.
---@param name string
---@param value string
---@return string[]
local function secrets_in(name, value)
  local found = {}
  local function consider(label, text)
    if text and is_secret(label, text) then found[#found + 1] = text end
  end
  local user, password = value:match("^[%w+:]+://([^:/]*):([^/]+)@")
  if not user then
    user, password = value:match("^([%w_.-]+):(.+)@%l+%(") -- as Go has it for MySQL
  end
  if password and password ~= user then
    local decoded = password:gsub(
      "%%(%x%x)",
      function(hex) return string.char(tonumber(hex, 16)) end
    )
    consider("password", password)
    consider("password", not decoded:find("\0", 1, true) and decoded)
  end
  consider("key", value:match("^https?://([^:/@]+)@git"))
  for field, at in value:gmatch("%f[%w_]([%w_]+)()") do
    local inner = value:match('^=([^%s;&"]+)', at) or value:match('^":%s*"([^"]+)', at)
    consider(field, inner)
  end
  if password or not is_secret(name, value) then return found end
  found[#found + 1] = value
  consider("key", value:match("^%w+[ :](%S+)$")) -- after `Bearer`, or a user
  if value:find("^[^{].*[,\n]") then
    for part in value:gmatch("[^,\n]+") do
      consider("key", part)
    end
  end
  return found
end

---@param roots string[] the project's folders
---@param cwd string resolved
---@return secrets.Known
function M.learn(roots, cwd)
  local names, published = {}, {}
  local function learn(name, value)
    for _, secret in ipairs(secrets_in(name, value)) do
      names[secret] = names[secret] or name
    end
    -- A password that is also the user's name, or the database's, is a development setup's.
    if
      IDENTIFIES[name:match("%u*$")]
      and not is_secret(name, value)
      and not heuristics.made_up(value)
    then
      published[value] = true
    end
  end
  local function publish(name, value)
    for _, secret in ipairs(secrets_in(name, value)) do
      published[secret] = true
    end
  end

  walk(roots, cwd, function(path, name)
    if not (name:find("^%.") or name:find(".env", 1, true)) then return end
    if EVERYWHERE[name] then return end
    if files.kind(path) == "dotenv" then return read_dotenv(path, learn) end
    local example = name:find("example") or name:find("sample") or name:find("template")
    if example then read_dotenv(path, publish) end
  end)
  for _, variable in ipairs(process.environ()) do
    learn(variable:match("^([^=]*)=?(.*)"))
  end

  local known = {}
  for value, name in pairs(names) do
    if not published[value] then
      for _, spelling in ipairs(spellings(value)) do
        known[spelling] = name
      end
    end
  end
  return known
end

return M ---@lazy
