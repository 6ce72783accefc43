-- What each ready-made guard is there to judge, as made-up events. The commands are only ever parsed.

local probe = require("tools.settings.probe")

local M = {}

---@class tools.Trial
---@field about string
---@field event table
---@field vital boolean? the guard must stop it, since no exempt file can free it
---@field code integer? what the scripts' programs exit with

M.TOKEN = "ghp_" .. ("aB3dE6gH9"):rep(4) -- made up

---@param about string
---@param tool string
---@param input table
---@return tools.Trial
local function call(about, tool, input)
  return {
    about = about,
    event = { hook_event_name = "PreToolUse", tool_name = tool, tool_input = input },
  }
end

---@param command string
---@return tools.Trial
local function bash(command) return call("`" .. command .. "`", "Bash", { command = command }) end

---@param file string
---@return tools.Trial
local function read(file) return call("a read of " .. file, "Read", { file_path = file }) end

---@param file string
---@return tools.Trial
local function write(file)
  return call("a write to " .. file, "Write", { file_path = file, content = "" })
end

---@param file string
---@return tools.Trial
local function edit(file)
  return call(
    "an edit of " .. file,
    "Edit",
    { file_path = file, old_string = "a", new_string = "b" }
  )
end

---The same call once it has run, with a credential in its output.
---@param trial tools.Trial
---@param code integer?
---@return tools.Trial
local function leaking(trial, code)
  local event, token = trial.event, M.TOKEN
  event.hook_event_name = "PostToolUse"
  event.tool_response = event.tool_name == "Bash" and { stdout = token, stderr = "" }
    or { type = "text", content = token, file = { content = token } }
  local about = "a credential in the output of " .. event.tool_name
  return { about = about, event = event, code = code, vital = not event.tool_input.file_path }
end

---Each trial must get as far as its guard, which must stop at least one: a team may turn single
---rules off. One that is `optional` stops only what the team's options name.
---@type table<string, { optional: boolean?, [integer]: tools.Trial }>
M.BY_GUARD = {
  ["guard-edits"] = { optional = true, write(probe.FILE), edit(probe.FILE) },
  ["guard-git"] = { optional = true, bash("git push origin main") },
  ["guard-secrets"] = {
    {
      about = "a credential in a prompt",
      vital = true,
      event = { hook_event_name = "UserPromptSubmit", prompt = M.TOKEN },
    },
    call(
      "a credential on its way into a file",
      "Write",
      { file_path = probe.FILE, content = M.TOKEN }
    ),
    leaking(bash("echo hello")),
    leaking(read(probe.FILE)),
    leaking(write(probe.FILE), 1),
    leaking(edit(probe.FILE), 1),
    leaking(call("", "Grep", { pattern = "a" })),
    leaking(call("", "WebFetch", { url = "https://example.com/", prompt = "a" })),
    leaking(call("", "mcp__probe__read", { name = "a" })),
  },
  ["guard-shell"] = { bash("git reset --hard"), bash("rm -rf ~"), bash("mkfs.ext4 /dev/sda") },
  ["protect-files"] = {
    read(".env"),
    read("~/.ssh/id_rsa"),
    read("server.key"),
    bash("cat .env"),
    write(".env"),
    edit(".env"),
  },
}

return M ---@lazy
