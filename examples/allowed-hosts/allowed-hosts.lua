-- Keeps the agent's own fetches to some hosts and their subdomains, by whichever tool: WebFetch,
-- curl, wget, git, ssh. A firewall is the real boundary: a program may fetch what it likes.

local tool = require("tool")

local HOSTS = { "github.com", "githubusercontent.com", "pkg.go.dev", "localhost", "127.0.0.1" }

---@param host string
---@return boolean
local function is_allowed(host)
  for _, allowed in ipairs(HOSTS) do
    if ("." .. host):sub(-#allowed - 1) == "." .. allowed then return true end
  end
  return false
end

on("PreToolUse", function()
  local urls, _, unclear = tool.urls()
  for _, url in ipairs(urls) do
    if not is_allowed(url.host) then
      deny(("%s is not among the allowed hosts: %s."):format(url.host, table.concat(HOSTS, ", ")))
    end
  end
  if unclear[1] then ask(("The host of %s cannot be determined."):format(unclear[1])) end
end)
