-- Rules: the machine itself.

---@type guard.Family
return {
  rules = {
    {
      id = "system.power",
      level = "ask",
      match = { "shutdown|reboot|poweroff|halt !-c", "systemctl poweroff|reboot|halt", "init 0|6" },
      why = "it stops the machine, and all unsaved work with it",
    },
    {
      id = "system.kill-all",
      level = "ask",
      match = "kill",
      when = function(call)
        return #call.command.argv > 2 and call.command.argv[#call.command.argv] == "-1"
      end,
      why = "it ends every process of the user",
      instead = "End the process by its id.",
    },
    {
      id = "system.remove-account",
      level = "ask",
      match = { "crontab -r", "userdel|deluser -r|--remove|--remove-home|--remove-all-files" },
      why = "it deletes a user's scheduled jobs or files",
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
