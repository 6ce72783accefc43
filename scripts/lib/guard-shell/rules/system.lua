-- Rules: the machine itself.

local matches_any = require("guard-shell.matches_any")
local shell = require("shell")

---Names that many of a user's programs go by, the agent and the editor among them.
local SHARED =
  "node|nodejs|node.exe|bun|deno|npm|npx|python|python2*|python3|python3.*|python.exe|java|ruby|\z
  php|dotnet|sh|bash|zsh|fish|ssh|sshd|tmux|screen|claude|codex|gemini|copilot|cursor|code|electron|\z
  chrome|google chrome|firefox|safari|terminal|iterm2|docker|."

---@param text string a name, or a regex with alternatives
---@return string? # the one that is shared
local function shared_name(text)
  for name in text:lower():gsub("%.[*+]", "."):gmatch("[^|()^$\\]+") do
    name = name:gsub("[][]", ""):gsub("(.)%.$", "%1")
    if matches_any(SHARED, name) then return name end
  end
end

---The shared name by which a command picks processes, if it does not narrow them down further.
---@param command shell.Command
---@return string?
local function picks(command)
  local arguments = shell.arguments(command)
  local flags = arguments.flags
  if flags["-P"] or flags["-F"] or flags["-n"] or flags["-v"] or flags["-l"] then return nil end
  for _, operand in ipairs(arguments.operands) do
    if shared_name(operand) then return shared_name(operand) end
  end
  return not arguments.operands[1] and (flags["-u"] or flags["-U"]) and "all of a user's" or nil
end

---The same for what a kill gets from pgrep, pidof, or ps through grep.
---@param word shell.Word
---@return string?
local function listed(word)
  local source, name = word.commands and word.commands[#word.commands], nil
  while source do
    if source.program == "pgrep" or source.program == "pidof" then return picks(source) end
    if source.program == "ps" then return name end
    if source.program == "grep" and not shell.arguments(source).flags["-v"] then
      name = picks(source)
      if not name then return nil end
    end
    source = source.stdin and source.stdin.commands[1]
  end
end

---@param call guard.Call
---@return string?
local function kills_by_name(call)
  if call.command.program ~= "kill" then return picks(call.command) end
  for _, word in ipairs(call.words) do
    if listed(word) then return listed(word) end
  end
end

---@type guard.Family
return {
  rules = {
    {
      id = "system.power",
      level = "ask",
      match = { "shutdown|reboot|poweroff|halt !-c", "systemctl poweroff|reboot|halt", "init 0|6" },
      why = "it shuts down the machine, which loses all unsaved work",
    },
    {
      id = "system.kill-all",
      level = "ask",
      match = "kill",
      when = function(call)
        return #call.command.argv > 2 and call.command.argv[#call.command.argv] == "-1"
      end,
      why = "it ends all of the user's processes",
      instead = "End the process by its id.",
    },
    {
      id = "system.kill-by-name",
      level = "ask",
      match = "pkill|killall|kill|taskkill",
      when = kills_by_name,
      unless = function(call) return call.command.remote == true end,
      why = "it ends every process with that name, including those of other projects and perhaps \z
        the agent itself",
      instead = "End the process by its id, or by a pattern that matches only that process.",
    },
    {
      id = "system.remove-account",
      level = "ask",
      match = {
        "crontab -r",
        "userdel|deluser -r|--remove|--remove-home|--remove-all-files",
        "security delete-keychain|delete-*-password",
      },
      why = "it deletes a user's scheduled jobs, files or passwords",
    },
    {
      id = "system.windows",
      level = "ask",
      match = {
        "pwsh|powershell -c|-C|-e|-E !-F",
        "cmd /c|/C|//c",
        "remove-item|rd|del *",
        "diskpart",
      },
      why = "it runs PowerShell or cmd code, which guard-shell cannot read",
    },
  },
}
