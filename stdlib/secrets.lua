-- Credentials in text. They are told by a provider's format, by a name such as `PASSWORD=` in front
-- of a random value, or by being the value of such a name in the environment or a dotenv file.

local check = require("base.check")
local files = require("secrets.files")
local heuristics = require("secrets.heuristics")
local json = require("base.json")
local Known = require("secrets.known")
local on_disk = require("secrets.on_disk")
local pathname = require("base.pathname")
local project = require("runtime.project")
local run = require("runtime.run")
local scanner = require("secrets.scan")
local team_secrets = require("runtime.team_secrets")

local secrets = {}

---@class secrets.Finding
---@field kind string such as "GitHub token" or "value of DB_PASSWORD"; never the secret itself
---@field from integer its first byte in the string that holds it
---@field to integer
---@field line integer

---@class secrets.Options
---@field names boolean? false: a name in front of a value does not count
---@field values boolean? false: the values in the environment and the dotenv files do not count
---@field answer boolean? true: it is a secret store's answer, so a value needs no telling name
---@field exempt string[]? names of variables, and texts: what appears in one of these is no secret

local OPTIONS = { names = "boolean", values = "boolean", answer = "boolean", exempt = "table" }
local MASK, ANY_MASK = "[masked by luahook: %s]", "%[masked by luahook: [%w_ ]+%]"
local SHORTEST = 8 -- no secret is shorter
local SHORT, LONG_WORD = 1024, ("%S"):rep(20)

---@type fun(): secrets.Known
local known = run.once(
  function() return Known.learn(project.roots(), pathname.resolve(project.cwd()) or "/") end
)

---The strings in a value that could hold a secret, keys too.
---@param value any
---@return string[] texts
---@return any[] keys the one that each stands under, or false
local function gather(value)
  local texts, keys, count = {}, {}, 0
  local function descend(holder, depth)
    if depth > 250 then check.misuse("secrets: the value holds a cycle") end
    for key, item in pairs(holder) do
      if type(key) == "string" and #key >= SHORTEST then
        count = count + 1
        texts[count], keys[count] = key, false
      end
      local kind = type(item)
      if kind == "table" then
        descend(item, depth + 1)
      elseif kind == "string" and #item >= SHORTEST then
        count = count + 1
        texts[count], keys[count] = item, key
      end
    end
  end
  descend({ value }, 0)
  return texts, keys
end

---A copy of a value in which what `gather` found is replaced by these texts.
---@param value any
---@param texts string[]
---@return any
local function scatter(value, texts)
  local count = 0
  local function copied(item)
    local kind = type(item)
    if kind == "string" and #item >= SHORTEST then
      count = count + 1
      return texts[count]
    end
    if kind ~= "table" then return item end
    local copy = {}
    for key, inner in pairs(item) do
      local name = type(key) == "string" and copied(key) or key
      copy[name] = copied(inner)
    end
    return json.type(item) == "array" and json.array(copy) or copy
  end
  return copied(value)
end

---Every format has 20 characters without a blank, or is a URL. Most commands have neither, and
---nor do many short outputs.
---@param texts string[]
---@return boolean
local function may_have_format(texts)
  local size = 0
  for _, text in ipairs(texts) do
    size = size + #text
    if size >= SHORT or text:find(LONG_WORD) or text:find("://", 1, true) then return true end
  end
  return false
end

---@param value any
---@param options secrets.Options?
---@return secrets.Finding[] findings
---@return string[] texts
---@return integer[] places for each finding, that of its text
local function scan(value, options)
  options = check.options(options, OPTIONS, "secrets")
  local names, values = options.names ~= false, options.values ~= false
  local texts, keys = gather(value)
  local formats = may_have_format(texts)
  if not (formats or texts[1] and (names or values)) then return {}, texts, {} end
  local findings, places = scanner.find({
    texts = texts,
    formats = formats,
    keys = names and keys or nil,
    known = values and known() or nil,
    is_answer = options.answer,
    exempt = options.exempt,
  })
  return findings, texts, places
end

---The credentials in a string, or anywhere in a table.
---@param value any
---@param options secrets.Options?
---@return secrets.Finding[]
function secrets.find(value, options) return (scan(value, options)) end

---A copy with each credential replaced by `[masked by luahook: KIND]`, in the same shape.
---@generic T
---@param value T
---@param options secrets.Options?
---@return T masked
---@return secrets.Finding[] findings
function secrets.mask(value, options)
  local findings, texts, places = scan(value, options)
  local pieces, at = {}, 1
  for i, finding in ipairs(findings) do
    local text = texts[places[i]]
    pieces[#pieces + 1] = text:sub(at, finding.from - 1) .. MASK:format(finding.kind)
    at = finding.to + 1
    if places[i + 1] ~= places[i] then
      texts[places[i]], pieces, at = table.concat(pieces) .. text:sub(at), {}, 1
    end
  end
  return scatter(value, texts), findings
end

---How many masks a string or a table holds.
---@param value any
---@return integer
function secrets.masks(value)
  local count = 0
  for _, text in ipairs((gather(value))) do
    if text:find("[masked by luahook: ", 1, true) then
      count = count + select(2, text:gsub(ANY_MASK, ""))
    end
  end
  return count
end

---Whether a file holds secrets, by its name and place alone.
---@param p string absolute and normalised
---@return secrets.FileKind? kind nil also for an example or a public key
---@return boolean stored whether it lies among a user's credentials, as all in ~/.ssh does
function secrets.file(p) return files.kind(check.expect(p, "string", "secrets.file: the path")) end

---The kinds of the credentials in a file, which needs no grant. A file that cannot be searched, as
---a key store cannot, is judged by its name.
---@param p string absolute and normalised
---@param options secrets.Options?
---@return string[]
function secrets.in_file(p, options)
  return on_disk.kinds(
    check.expect(p, "string", "secrets.in_file: the path"),
    function(text) return secrets.find(text, options) end
  )
end

---The files in and near the top of a folder that `secrets.file` names as secret. It needs no grant.
---@param folder string absolute and normalised
---@return string[]
function secrets.below(folder)
  return on_disk.below(check.expect(folder, "string", "secrets.below: the folder"))
end

---Whether a shell variable holds a secret: by its value if the hook has it too, or else by its name.
---@param name string
---@return boolean
function secrets.variable(name)
  local value = os.getenv(check.expect(name, "string", "secrets.variable: the name"))
  if value and value ~= "" then
    return Known.holds_secret(name, value) or secrets.find(value, { values = false })[1] ~= nil
  end
  return heuristics.secret_name(name) == "surely" and not name:lower():find("tokens$")
end

---Has more files count as secret for `tool.read_only()`, for the rest of the session.
---@param globs string[] as for `path.matches`
function secrets.declare(globs)
  team_secrets.add(check.expect(globs, "table", "secrets.declare: the globs"))
end

return secrets ---@lazy
