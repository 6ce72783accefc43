-- Whether a credential goes to its own service, in the way that the service expects it.

local set = require("set")

local M = {}

---The words that name a well-known service in a credential's name, each with a part of its hosts' names.
-- stylua: ignore
local SERVICES = {
  anthropic = "anthropic", claude = "anthropic", openai = "open", gh = "github", github = "github",
  gitlab = "gitlab", glab = "gitlab", aws = "aws", bedrock = "aws", azure = "azure|microsoft|windows",
  az = "azure|microsoft|windows", google = "google", gcloud = "google|run", gcp = "google", gemini = "google",
  hf = "huggingface|hf", hugging = "huggingface|hf", npm = "npm", pypi = "pypi", slack = "slack",
  stripe = "stripe", discord = "discord", cloudflare = "cloudflare", vercel = "vercel", netlify = "netlify",
  heroku = "heroku", sentry = "sentry", sendgrid = "sendgrid", twilio = "twilio", telegram = "telegram",
  shopify = "shopify", notion = "notion", linear = "linear", digitalocean = "digitalocean",
  supabase = "supabase", atlassian = "atlassian|bitbucket", figma = "figma",
}
---Words that say nothing of a service.
-- stylua: ignore
local GENERIC = set({
  "api", "key", "token", "secret", "access", "auth", "password", "pass", "client", "value", "of", "json", "web",
  "bearer", "app", "my", "id", "jwt", "refresh", "session", "user", "webhook", "or", "private", "com",
})

---Whether a host belongs to a service: by its domain, or as a company's own gitlab.example.org.
---@param host string or the name of an MCP server
---@param parts string alternatives, with `|` between them
---@return boolean
local function belongs(host, parts)
  local domain = host:match("([^.]+)%.com?%.%a%a$") or host:match("([^.]+)%.[^.]+$") or host
  local first = not host:find("%.com%.") and host:match("^[^.]+") or ""
  for part in parts:gmatch("[^|]+") do
    if domain:lower():find(part, 1, true) or first == part then return true end
  end
  return false
end

---@param sent tool.Sent
---@param name string the credential's kind, its variable or its store
---@return boolean
function M.expect(sent, name)
  if sent.as == "post" or sent.as == "content" or sent.as == "site" then return false end
  for _, host in ipairs(sent.hosts) do
    local is_own, is_known, is_generic = false, false, true
    for word in name:lower():gmatch("%w+") do
      if not GENERIC[word] then
        is_own = is_own or belongs(host, SERVICES[word] or #word > 2 and word or "")
        is_known, is_generic = is_known or SERVICES[word] ~= nil, false
      end
    end
    local is_foreign = is_known and host ~= "\0"
    if
      not (is_own or sent.as == "login" and not is_foreign or sent.as == "field" and is_generic)
    then
      return false
    end
  end
  return true
end

return M
