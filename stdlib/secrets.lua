-- Credentials in text. They are told by a provider's format, by a name such as `PASSWORD=` in front
-- of a random value, or by being the value of such a name in the environment or a dotenv file.

local check = require("base.check")
local files = require("secrets.files")
local heuristics = require("secrets.heuristics")
local Known = require("secrets.known")
local masking = require("runtime.masking")
local on_disk = require("secrets.on_disk")
local team_secrets = require("runtime.team_secrets")

local secrets = {}

---@class secrets.Finding
---@field kind string such as "GitHub token" or "value of DB_PASSWORD"; never the secret itself
---@field from integer its first byte in the string that contains it
---@field to integer
---@field line integer

---@class secrets.Options
---@field names boolean? if false, a name such as `password` before a value does not make it a secret
---@field values boolean? if false, do not search for the values in the environment and the dotenv files
---@field answer boolean? if true, the text came from a secret store, so a value is secret whatever its name
---@field exempt string[]? variable names and texts; a value that appears in one of them is not a secret

local OPTIONS = { names = "boolean", values = "boolean", answer = "boolean", exempt = "table" }

---The credentials in a string, or anywhere in a table.
---@param value any
---@param options secrets.Options?
---@return secrets.Finding[]
function secrets.find(value, options)
  return masking.find(value, check.options(options, OPTIONS, "secrets"))
end

---A copy with each credential replaced by `[masked by luahook: KIND]`, with the same structure.
---@generic T
---@param value T
---@param options secrets.Options?
---@return T masked
---@return secrets.Finding[] findings
function secrets.mask(value, options)
  return masking.mask(value, check.options(options, OPTIONS, "secrets"))
end

---How many masks a string or a table contains.
---@param value any
---@return integer
function secrets.masks(value) return masking.count_masks(value) end

---Whether a file contains secrets, judging only by its name and location.
---@param p string absolute and normalised
---@return secrets.FileKind? kind nil also for an example or a public key
---@return boolean stored whether it is stored with a user's credentials, like everything in ~/.ssh
function secrets.file(p) return files.kind(check.expect(p, "string", "secrets.file: the path")) end

---The kinds of the credentials in a file. It needs no grant. A file that cannot be searched, such
---as a key store, is judged by its name.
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

---Marks more files as secret for `tool.read_only()`, for the rest of the session.
---@param globs string[] as for `path.matches`
function secrets.declare(globs)
  team_secrets.add(check.expect(globs, "table", "secrets.declare: the globs"))
end

return secrets ---@lazy
