-- What a name or a value looks like: a secret's, or something that anyone might write.

local tables = require("base.tables")

local M = {}

---Words that end the name of a secret.
-- stylua: ignore
local SECRET_ENDINGS = {
  "password", "passwd", "passphrase", "secret", "token", "credential", "apikey", "accesskey",
  "secretkey", "privatekey", "masterkey", "encryptionkey", "signingkey", "accountkey", "authorization",
  "mnemonic", "requirepass", "smtppass", "dbpass",
}
---Words that may: `STRIPE_KEY` holds a secret, and `sortKey` none.
local DOUBTFUL = tables.set({ "key", "pass", "pwd", "pw", "auth", "pat", "salt", "creds" })
---Words that make a name that of something about a secret, when they follow.
-- stylua: ignore
local ABOUT = tables.set({
  "file", "path", "dir", "url", "uri", "endpoint", "host", "domain", "id", "ids", "arn", "name", "ref",
  "type", "kind", "mode", "method", "provider", "header", "prefix", "field", "length", "ttl", "expiry",
  "expires", "expiration", "timeout", "version", "user", "username", "email", "sock", "helper",
  "command", "algorithm", "hash", "digest", "sha", "fingerprint", "pattern", "regex", "chars", "address",
  "index", "count", "backend", "issuer", "audience", "region", "model", "subject", "hasher", "lifetime",
  "policy", "engine", "location", "scope", "scopes", "format", "encoding", "label", "message",
})
---Words that make a key or a token one that is handed out, when they come before.
-- stylua: ignore
local OPEN = tables.set({
  "public", "publishable", "site", "page", "next", "continuation", "pagination", "sync", "cursor",
  "idempotency", "cache", "gpg", "change",
})

local FILE_TYPES =
  tables.set({ "json", "pem", "key", "p8", "p12", "txt", "csv", "pdf", "png", "jpg" })

local ALGORITHMS = tables.set({
  "aes",
  "rsa",
  "sha",
  "ecdsa",
  "ecdh",
  "hmac",
  "gcm",
  "pbkdf",
  "pkcs",
  "secp",
  "tls",
  "utf",
})

---Values from manuals and templates.
-- stylua: ignore
local PLACEHOLDERS = {
  "example", "xxxxxx", "placeholder", "redacted", "change[-_]?me", "dummy", "000000000000",
  "your[-_]", "[-_]here$", "%.%.%.$", "%[masked",
}
---What the passwords of manuals and development setups are made of.
-- stylua: ignore
local STOCK = tables.set({
  "pass", "passwd", "password", "pwd", "pw", "secret", "token", "key", "api", "apikey", "access", "auth",
  "test", "testing", "dev", "development", "local", "localhost", "default", "demo", "sample", "fake",
  "mock", "user", "username", "admin", "root", "guest", "app", "db", "postgres", "mysql", "redis",
  "minio", "my", "your", "some", "super", "very", "top", "not", "a", "so", "real", "the", "for", "only",
  "in", "production", "change", "me", "this", "insecure", "jwt", "session", "x", "oauth", "basic", "foo",
  "bar", "baz",
})

---The words of `camelCase`, `snake_case` or `UPPER_CASE`, in lower case and without the digits.
---@param text string
---@return fun(): string?
local function words(text)
  return text:gsub("(%l)(%u)", "%1 %2"):gsub("(%u)(%u%l)", "%1 %2"):lower():gmatch("%l+")
end

---@param text string
---@return boolean
local function ends_secret(text)
  for _, ending in ipairs(SECRET_ENDINGS) do
    if text:find(ending, 1, true) and text:find(ending .. "s?$") then return true end
  end
  return false
end

---Whether a variable or a field of this name holds a secret.
---@param name string
---@return "surely"|"perhaps"|nil
function M.secret_name(name)
  if name == "PWD" then return nil end
  local found, open, previous
  for word in words(name) do
    if ends_secret(word) or word:find("^keys?$") and ends_secret((previous or "") .. word) then
      found = not (open and (word:find("^key") or word == "token")) and "surely" or found
    elseif DOUBTFUL[word] and not open then
      found = found or (word:find("^p[aw][sd]") and previous and "surely" or "perhaps")
    elseif ABOUT[word] then
      found = nil
    end
    open, previous = open or OPEN[word], word
  end
  return found
end

---@param value string
---@return boolean
function M.placeholder(value)
  local lower = value:lower()
  for _, pattern in ipairs(PLACEHOLDERS) do
    if lower:find(pattern) then return true end
  end
  return false
end

---Whether a value is spelled in words, as an identifier or a phrase is.
---@param value string
---@param share number how much of it they must make up
---@return boolean
function M.wordy(value, share)
  local spoken = 0
  for word in words(value) do
    local _, vowels = word:gsub("[aeiouy]", "")
    local sayable = vowels * 5 >= #word and not word:find(("[^aeiouy]"):rep(5))
    if #word >= 3 and sayable and not (word .. "."):find("[jqz][^aeiouy]") then
      spoken = spoken + #word
    end
  end
  return spoken >= share * select(2, value:gsub("%w", ""))
end

---Whether a value is a name with numbers in it, as "device-ed25519" or "AES_256_GCM_v2" is.
---@param value string
---@return boolean
local function is_identifier(value)
  local count, spoken = 0, false
  for part in value:lower():gsub("[_.:/-]", " "):gmatch("%S+") do
    local word = part:match("^(%l*)%d*%l?%d?$")
    if not word or #part > 14 then return false end
    count = count + 1
    spoken = spoken or #word >= 4 and M.wordy(word, 1) or ALGORITHMS[word]
  end
  return count > 1 and spoken == true and not value:find("%l%u%l?%u")
end

---Whether a value seems to come from a generator.
---@param value string
---@return boolean
function M.random(value)
  if #value < 10 or value:find("%s") or not value:find("%a") then return false end
  if value:find("^0x%x+$") then return #value > 32 end
  local pattern, version = value:find("%[[^]]*%w%-%w[^]]*%]"), value:find("^%p*%d+%.%d+%.%d")
  if pattern or version or value:find("^%d%d%d%d%-%d%d%-%d%d") or is_identifier(value) then
    return false
  end
  if value:find("^%l+%d+$") then return not M.wordy(value:match("%l+"), 1) end
  if value:find("%d") then return not M.wordy(value, 0.65) end
  local mixed = value:find("%l") and value:find("%u")
  return #value >= 16 and not M.wordy(value, mixed and 0.55 or 0.1)
end

---Whether a value has capitals, small letters and digits, as rules for passwords ask.
---@param value string
---@return boolean
function M.composed(value)
  return value:find("%u") ~= nil and value:find("%l") ~= nil and value:find("%d") ~= nil
end

---Whether a value seems made to be a secret, by a generator or by hand.
---@param value string
---@return boolean
function M.made_up(value)
  return M.random(value) or #value >= 12 and M.composed(value) and not value:find("[%s./]")
end

---Whether a text is stock words with nothing between them, as "mysecretpassword" is.
---@param text string
---@return boolean
local function is_stock(text)
  local starts = { true }
  for from = 1, #text do
    for to = from, starts[from] and math.min(#text, from + 10) or 0 do
      starts[to + 1] = starts[to + 1] or STOCK[text:sub(from, to)]
    end
  end
  return starts[#text + 1] == true
end

---Whether a value only appears where a password would: a variable, a row of stars, "admin123".
---@param value string
---@return boolean
function M.stand_in(value)
  local variable = value:find("^%$[{(]") or value:find("^%$[%u_]+%d*$") or value:find("^%$[%l_]+$")
  local template = value:find("^[%%#]?[{[(<].*[]})>]s?$") or value:find("^%%[%a_]+%%?$")
  if variable or template or value:find("^[*x.]+$") or M.placeholder(value) then return true end
  local letters = value:match("^([%a_.-]+)%d?%d?%d?%d?%d?%d?!?$")
  return letters ~= nil and is_stock((letters:lower():gsub("%A", "")))
end

---Whether a value is too short or too common to be distinguished from other text.
---@param value string
---@return boolean
function M.ordinary(value)
  if #value < 8 or M.stand_in(value) then return true end
  if value:find("^%l[%w+]*://") or FILE_TYPES[value:match("^[%w_./-]+%.(%w+)$")] then
    return true
  end
  if value:find("^[~.]*/") then -- a path, unless it is Base64 that begins with a slash
    local piece = value:find("^[%w+/=]+$") and value:match(("[%w+]"):rep(14) .. "[%w+]*")
    return not (piece and M.random(piece))
  end
  if value:find("^[%d.]+%l?%l?$") then return #value < 12 end
  local one_case = value:find("^%u?%l+$") or value:find("^[%u_]+$")
  return one_case ~= nil and #value < 14 and M.wordy(value, 0.5)
end

---Whether a short number is a password all the same: its name says so, and it has no simple pattern.
---@param name string
---@param value string
---@return boolean
function M.numeric_password(name, value)
  if #value < 8 or value:find("%D") or value:find("(%d)%1%1%1") then return false end
  if ("01234567890 9876543210"):find(value, 1, true) then return false end
  local last = name:lower():match("%l*$")
  return (last:find("pass%l*$") or last:find("pwd$") or last:find("secret$")) ~= nil
end

---Whether a host is this machine.
---@param host string
---@return boolean
function M.is_loopback(host)
  local named = ("." .. host):find("%.localhost$") or host == "host.docker.internal"
  return (named or host:find("^127%.[%d.]+$") or host:find("^%[?::1%]?$") or host == "0.0.0.0")
    and true
end

---Whether the password in a URL is a real one. On the developer's own machine, or with a Compose
---service for its host, it must look so.
---@param password string
---@param user string
---@param host string
---@return boolean
function M.real_password(password, user, host)
  local template = password:find("^[$%%{[(#]") and not password:find("^%%%x%x")
  if template or password:find("^[%u_]+$") or M.stand_in(password) then return false end
  if password == user or user == "anonymous" then return false end
  local service = host:find("^[%w_-]+$") and not password:find("%d%D+%d")
  return not (M.is_loopback(host) or service) or M.random(password)
end

return M ---@lazy
