-- The ready-made scripts, and the settings lines that each needs. Their events and grants are
-- not listed: probe.lua finds those by running them.

local M = {}

---@class tools.Entry
---@field guard boolean? it decides on calls, so its line must not fail open
---@field shared boolean? it goes into policy.lua, not into a file of its own
---@field flags string[]?
---@field after string[]? the flags, if others, once a tool has run
---@field matcher string?
---@field tools string? those that its PreToolUse line must not leave out
---@field about string? the comment in its own file

M.AFTER_TOOL = { PostToolUse = true, PostToolBatch = true }

---@type table<string, tools.Entry>
M.scripts = {
  ["guard-shell"] = { guard = true, shared = true, tools = "Bash" },
  ["protect-files"] = { guard = true, shared = true, tools = "Bash Read Write Edit" },
  ["guard-secrets"] = {
    guard = true,
    after = { "--on-failure=halt" },
    about = "Keeps credentials out of prompts, files and tool output.",
  },
  format = {
    flags = { "--on-failure=warn", "--timeout=30" },
    matcher = "Write|Edit|MultiEdit",
    about = "Formats a file after each edit. Each formatter needs --allow-run on this hook's line.",
  },
  notify = {
    flags = { "--on-failure=warn" },
    about = "Notifies the terminal when the agent needs input, finishes or fails.",
  },
  ["git-context"] = {
    flags = { "--on-failure=warn" },
    about = "Tells the model the branch, the changes and the recent commits.",
  },
  ["test-gate"] = {
    flags = { "--on-failure=deny", "--timeout=300" },
    about = 'Runs the tests before the agent stops. To name the command, add { command = "make test" }\n'
      .. "-- here, and its program to --allow-run on this hook's line.",
  },
}

---@param name string
---@return string
function M.unknown(name)
  local suggest = require("runtime.suggest")
  return ("no ready-made script %s%s"):format(
    suggest.among(name, M.scripts),
    suggest.hint(name, M.scripts)
  )
end

return M
