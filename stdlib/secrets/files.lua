-- The files that hold secrets, known by their names and places. All here is in lower case.

local file = require("host.file")
local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local tables = require("base.tables")

local M = {}

---@alias secrets.FileKind "dotenv"|"key"|"credentials"

-- stylua: ignore start
local KEY_EXTENSIONS = tables.set({
  "pem", "key", "p12", "pfx", "p8", "ppk", "jks", "keystore", "keychain", "keychain-db", "kdbx",
})
local SSH_KEYS = tables.set({ "rsa", "dsa", "ecdsa", "ed25519" })
local CREDENTIALS = tables.set({
  ".netrc", "_netrc", ".git-credentials", ".pgpass", ".my.cnf", ".vault-token", ".pypirc",
  "credentials.json", ".credentials.json", "application_default_credentials.json", "secrets.toml",
})
local DOTENVS = tables.set({ ".dev.vars", ".flaskenv", ".secrets" })
local COPIES = tables.set({ "bak", "backup", "old", "orig", "save", "local" })
local EXAMPLES = tables.set({ "example", "sample", "template", "dist", "tmpl", "tpl", "schema" })
local VIRTUALENV = tables.set({ "bin", "lib", "lib64", "include", "share", "scripts", "pyvenv.cfg" })

local UNDO = ".local/state/luahook/undo" -- it may hold a copy of any file

---Files and folders below a home folder.
local STORES = {
  ".ssh", ".gnupg", ".aws", ".azure", ".kube", ".oci", ".password-store", ".npmrc",
  ".docker/config.json", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials",
  ".composer/auth.json", ".config/composer/auth.json", ".bundle/config", ".s3cfg", ".boto",
  ".terraform.d/credentials.tfrc.json", ".fly/config.yml", ".cache/huggingface/token",
  ".config/gcloud", ".config/gh/hosts.yml", ".config/glab-cli/config.yml", ".config/sops/age",
  ".config/doctl", ".config/rclone/rclone.conf", ".config/git/credentials", ".local/share/keyrings",
  ".claude/.credentials.json", ".codex/auth.json", ".cursor/auth.json", ".config/cursor/auth.json",
  ".gemini/oauth_creds.json", ".gemini/mcp-oauth-tokens.json", ".gemini/gemini-credentials.json",
  ".copilot/config.json", ".copilot/mcp-oauth-config", ".config/github-copilot",
  ".config/containers/auth.json", ".config/helm/registry", ".config/netlify/config.json", ".config/ngrok",
  ".config/.wrangler/config", ".wrangler/config", ".config/pypoetry/auth.toml", ".config/pnpm/rc",
  ".config/stripe/config.toml", ".config/bitwarden cli", ".local/share/com.vercel.cli/auth.json",
  ".config/google-chrome", ".config/chromium", ".mozilla/firefox", UNDO,
  "library/keychains", "library/cookies", "library/group containers/2bua8c4s2c.com.1password",
  "library/preferences/helm/registry", "library/preferences/netlify/config.json",
  "library/preferences/.wrangler/config", "library/preferences/pnpm/rc", "library/preferences/pypoetry/auth.toml",
  "appdata/roaming/gcloud", "appdata/roaming/github cli/hosts.yml",
}
for _, store in ipairs({
  "sops/age", "doctl", "glab-cli/config.yml", "com.vercel.cli/auth.json", "pypoetry/auth.toml", "ngrok",
  "composer/auth.json", "bitwarden cli", "1password", "turso/settings.json", "claude/claude_desktop_config.json",
  "google/chrome", "chromium", "bravesoftware", "microsoft edge", "firefox/profiles",
  "code/user/globalstorage/state.vscdb", "cursor/user/globalstorage/state.vscdb",
}) do
  table.insert(STORES, "library/application support/" .. store)
end

---What lies among credentials, and is none.
local PUBLIC = {
  "%.pub$", "/known_hosts[^/]*$", "^%.aws/config$", "^%.ssh/config$", "^%.ssh/config%.d", "^%.ssh/conf%.d",
  "^%.ssh/authorized_keys$", "^%.ssh/allowed_signers$",
}

---Folders that are there for one of those files: to search or copy one whole is to read that file.
local HOLDERS = tables.set({ ".docker", ".config/gh", ".config/glab-cli", ".config/rclone", ".config/sops",
  ".local/state/luahook",
  "library/application support/sops", "library/application support/com.vercel.cli" })

---What each variable moves away from its usual place below the home folder.
local MOVED = {
  CLAUDE_CONFIG_DIR = "/.claude", CODEX_HOME = "/.codex", COPILOT_HOME = "/.copilot",
  CURSOR_CONFIG_DIR = "/.cursor", GEMINI_CLI_HOME = "", XDG_CONFIG_HOME = "/.config",
  XDG_STATE_HOME = "/.local/state",
  GNUPGHOME = "/.gnupg", DOCKER_CONFIG = "/.docker", CARGO_HOME = "/.cargo", KUBECONFIG = "/.kube/config",
  GH_CONFIG_DIR = "/.config/gh", CLOUDSDK_CONFIG = "/.config/gcloud", AZURE_CONFIG_DIR = "/.azure",
  AWS_SHARED_CREDENTIALS_FILE = "/.aws/credentials", GOOGLE_APPLICATION_CREDENTIALS = "/.config/gcloud/key",
}

---Anyone's home: on Linux, on a Mac, and Windows' as WSL mounts it.
local HOMES = { "^/home/[^/]+(/.*)", "^/root(/.*)", "^/var/root(/.*)", "/users/[^/]+(/.*)" }

local SYSTEM = tables.set({
  "/etc/shadow", "/etc/gshadow", "/etc/master.passwd", "/etc/ssl/private", "/library/keychains",
  "/run/secrets", "/var/run/secrets",
})
local CERTIFICATES = tables.set({
  "/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/pki/ca-trust", "/etc/pki/tls/certs", "/usr/share/ca-certificates",
})
-- stylua: ignore end

local IS_STORE = tables.set(STORES)
local PLACES = table.concat(STORES, "/") .. table.concat(tables.keys(SYSTEM)) .. "/environ"

---Whether a file's name marks it as an example or a template.
---@param name string
---@return boolean
function M.is_example(name)
  local worded = name:find("example") or name:find("sample") or name:find("template")
  return worded ~= nil or EXAMPLES[name:match("%.([^.]+)$")] == true
end

---@param name string
---@return secrets.FileKind?
local function by_name(name)
  local stem, extension = name:match("^(.+)%.([^.]+)~?$")
  if EXAMPLES[extension] or extension == "pub" then return nil end
  if name:find("^%.env") or extension == "env" or DOTENVS[name] or stem == ".dev.vars" then
    local is_other = M.is_example(name) or extension == "md" or name:find("%.d%.ts$")
    return not is_other and "dotenv" or nil
  end
  if KEY_EXTENSIONS[extension] or SSH_KEYS[name:match("^id_(%w+)")] then return "key" end
  if name:find("^ssh_host_.*_key$") then return "key" end
  local account = extension == "json"
    and (name:find("^service%-account") or name:find("^client_secret"))
  if CREDENTIALS[name] or account then return "credentials" end
  local original = COPIES[extension] and stem or name:match("^(.+)~$")
  return original and #name < 256 and by_name(original) or nil
end

---Whether a path, or a folder above it, is in the set.
---@param p string
---@param set table<string, true>
---@return boolean
local function within(p, set)
  for slash in p:sub(1, 64):gmatch("()/") do
    if set[p:sub(1, slash - 1)] then return true end
  end
  return set[p] == true
end

---@param usual string from a home folder
---@return boolean
local function is_store(usual) return HOLDERS[usual] or within(usual, IS_STORE) end

---The places that stand for a home folder or a part of one, through a variable or a symlink.
---@param home string?
---@return table<string, string> # each with its usual path from the home folder
local function find_aliases(home)
  local aliases = {}
  local function add(place, usual)
    aliases[pathname.fold(place)] = usual
    aliases[pathname.fold(pathname.resolve(place) or place)] = usual
  end
  for variable, usual in pairs(MOVED) do
    local place = pathname.in_variable(variable)
    if place and place ~= home then add(place, usual) end
    aliases[pathname.fold("/$" .. variable)] = usual -- where only the shell knows its value
  end
  if not home then return aliases end
  add(home, "")
  local present = tables.set(file.list(home) or {})
  for _, store in ipairs(STORES) do
    local place = home .. "/" .. store
    if present[store:match("[^/]+")] and filesystem.stat(place) then add(place, "/" .. store) end
  end
  for _, store in ipairs({ "/.ssh", "/.aws", "/.kube" }) do -- their files are often linked singly
    for _, name in ipairs(present[store:sub(2)] and filesystem.list(home .. store) or {}) do
      local place = home .. store .. "/" .. name
      if file.readlink(place) then add(place, store .. "/" .. name) end
    end
  end
  return aliases
end

---What is known of the home folder, and of the folders seen so far.
---@class secrets.Survey
---@field home string?
---@field aliases table<string, string>
---@field folders table<string, string|false>
local survey

---@param p string folded
---@return string|false # its usual path from a home folder if it lies in a store, or "/" in a system's
local function stored_as(p)
  for slash in (p:sub(1, 4096) .. "/"):gmatch("()/") do
    local usual = survey.aliases[
      p:sub(1, slash --[[@as integer]] - 1)
    ]
    usual = usual and (usual .. p:sub(slash --[[@as integer]])):sub(2):lower()
    if usual and is_store(usual) then return usual end
  end
  local lower = p:lower()
  for _, pattern in ipairs(HOMES) do
    local usual = lower:match(pattern)
    if usual and is_store(usual:sub(2)) then return usual:sub(2) end
  end
  return (p:find("^/proc/.*/environ$") or within(lower, SYSTEM)) and "/" or false
end

---As `stored_as`, but quick for many files of one folder.
---@param p string
---@param folder string its own
---@param name string
---@return string|false
local function place_of(p, folder, name)
  local home = os.getenv("HOME")
  if not survey or home ~= survey.home then
    survey = { home = home, aliases = find_aliases(pathname.in_variable("HOME")), folders = {} }
  end
  local usual = survey.folders[folder]
  if usual == nil then
    usual = stored_as(folder)
    if HOLDERS[usual] then usual = false end
    survey.folders[folder] = usual
  end
  if usual then return usual == "/" and usual or usual .. "/" .. name end
  return (PLACES:find(name:lower(), 1, true) or survey.aliases[p]) and stored_as(p) or false
end

---@param p string absolute and normalised
---@return secrets.FileKind? kind nil also for an example, a public key or a system's certificate
---@return boolean stored whether it lies among a user's credentials, secret or not
function M.kind(p)
  p = p:find("^/mnt/%a/") and p:lower() or pathname.fold(p) -- Windows' drives ignore case too
  local folder, name = p:match("^(.*)/(.*)$")
  local usual, kind = place_of(p, folder, name), by_name(name)
  if usual == "/" then return "credentials", false end
  if usual then
    for _, pattern in ipairs(PUBLIC) do
      if usual:find(pattern) and kind ~= "key" then return nil, true end
    end
    if EXAMPLES[name:match("%.([^.]+)$")] then return nil, true end
    return kind or "credentials", true
  end
  if kind then return not within(p, CERTIFICATES) and kind or nil, false end
  local inside = folder:find("/.env", 1, true) and p:match("/%.envs?/([^/]+)")
  local example = inside and (EXAMPLES[name:match("%.([^.]+)$")] or VIRTUALENV[inside:lower()])
  return inside and not example and "dotenv" or nil, false
end

return M ---@lazy
